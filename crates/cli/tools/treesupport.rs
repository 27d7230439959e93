//! `treesupport`: replicate trees to supports or a consensus.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_tree::compare::View;
use sneath_tree::consensus::{Anchor, Rule};
use sneath_tree::support::{Method, Reference};
use sneath_tree::{Reader, Source, Tree, map_trees};

use crate::Tool;
use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;
use crate::tip_list::unsuited;
use crate::tree_output::TreeOutput;
use crate::values::non_negative;

/// Put bootstrap supports on a tree, or make a consensus of many trees
///
/// The first tree is the reference and the others are replicates, as `seqdist --bootstrap N | nj`
/// writes them. A branch's support is the share of replicates that part the tips in the same way,
/// wherever their roots are. A branch of length 0 is no evidence in a replicate and earns nothing
/// in the reference, so the arbitrary splits among identical sequences get no support. A tree
/// with a weight, such as [&W 0.25], counts by it.
#[derive(Debug, clap::Parser)]
pub struct Treesupport {
    /// Take the reference from FILE; all input trees are then replicates
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,

    /// Give transfer supports, which suit large trees
    ///
    /// A replicate that lacks a split still gives it credit, the more the fewer tips would have to
    /// move. A few unstable tips then do not erase the support of deep branches.
    #[arg(long)]
    tbe: bool,

    /// Write a consensus: strict, majority, greedy or 50 to 100
    #[arg(long, value_name = "RULE", conflicts_with_all = ["tree", "tbe"])]
    #[arg(long_help = CONSENSUS_HELP, value_parser = rule)]
    consensus: Option<Rule>,

    /// Count clades, so that the place of the root matters
    ///
    /// For rooted trees, as from upgma, reroot or BEAST. A consensus is then rooted too.
    #[arg(long, conflicts_with = "tbe")]
    rooted: bool,

    /// Count branches up to LENGTH as having length 0
    ///
    /// For trees from programs that write a least length instead of 0, such as 1e-6.
    #[arg(long, value_name = "LENGTH", default_value = "0", value_parser = non_negative)]
    #[arg(allow_negative_numbers = true)]
    zero: f64,

    /// Round supports to N decimals
    #[arg(long, value_name = "N", default_value = "2")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=10))]
    precision: u8,

    #[command(flatten)]
    layout: TreeOutput,

    #[command(flatten)]
    common: Common,
}

const CONSENSUS_HELP: &str = "Write a consensus: strict, majority, greedy or 50 to 100\n\n\
    strict keeps the splits that are in every tree, and majority those in more than half. greedy \
    goes on to add each rarer split that fits, the most frequent first. A number keeps those of \
    the majority that are in at least that percentage of the trees. The first tree counts like \
    any other. A branch has its mean length in the trees that hold it.";

fn rule(text: &str) -> Result<Rule, &'static str> {
    match (text.to_lowercase().as_str(), non_negative(text.trim_end_matches('%'))) {
        ("strict", _) | (_, Ok(100.0)) => Ok(Rule::Strict),
        ("majority", _) => Ok(Rule::Majority),
        ("greedy", _) => Ok(Rule::Greedy),
        (_, Ok(percent @ 50.0..100.0)) => Ok(Rule::Percent(percent)),
        _ => Err("expected strict, majority, greedy or a percentage from 50 to 100"),
    }
}

impl Tool for Treesupport {
    const NAME: &str = "treesupport";

    const MANUAL: Manual = Manual {
        input: "Trees in Newick or Nexus, all with the same tips. They are read as a stream, so \
                there may be any number.",
        output: "One Newick tree whose inner labels are supports, in percent: the reference, with \
                 its root, lengths and comments as they were, or the consensus, unrooted unless --rooted.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            (
                "Bootstrap a tree and root it",
                "seqdist --bootstrap 100 rrna.fasta | nj | treesupport | reroot",
            ),
            (
                "Put transfer supports on a tree that you have",
                "tail -n +2 replicates.nwk | treesupport --tbe --tree rrna.nwk",
            ),
            ("Make a majority-rule consensus", "treesupport --consensus majority replicates.nwk"),
            (
                "Keep the clades that 95% of some rooted trees share",
                "reroot -g Methanococcus replicates.nwk | treesupport --rooted --consensus 95",
            ),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        let mut sources = self.common.data_sets(Reader::sources);
        let first = match &self.tree {
            Some(path) => only_tree(path)?,
            None => sources.next().expect("an input gives a tree or an error")?,
        };
        let any_is_rooted = AtomicBool::new(false);
        let inspect = |tree: &Tree| {
            any_is_rooted.fetch_or(tree.children(Tree::ROOT).count() != 3, Relaxed);
        };
        let tree = match self.consensus {
            Some(rule) => self.consensus(rule, first, sources, inspect)?,
            None => self.supports(&first, sources, inspect)?,
        };
        if self.rooted && !any_is_rooted.into_inner() {
            reporter.warn("the trees seem unrooted, with three branches at the top; see reroot");
        }
        out.write_all(&self.layout.text(tree))?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Treesupport {
    fn supports(
        &self,
        first: &Source,
        replicates: impl Iterator<Item = Result<Source>> + Send,
        inspect: impl Fn(&Tree) + Sync,
    ) -> Result<Tree> {
        let tree = first.parse()?;
        if self.tree.is_none() && tree.weight() != 1.0 {
            let error =
                unsuited("the first tree has a weight, so it is a replicate, not a reference");
            return Err(
                first.locate(error.help("give the reference with --tree, or use --consensus"))
            );
        }
        let method = match (self.tbe, self.rooted) {
            (true, _) => Method::Transfer,
            (_, true) => Method::Clades,
            _ => Method::Felsenstein,
        };
        let reference =
            Reference::new(tree, method, self.zero).map_err(|error| first.locate(error))?;
        let mut tally = reference.tally();
        let score = |tree| {
            inspect(&tree);
            reference.score(&tree)
        };
        map_trees(replicates, score, |score| {
            tally.add(&score);
            Ok(())
        })?;
        if tally.replicates() == 0 {
            let error = Error::new("no replicate follows the reference tree").in_file(first.file());
            return Err(error.help("`seqdist --bootstrap 100 | nj` writes both"));
        }
        require_weight(tally.weight())?;
        Ok(reference.labelled(&tally, self.precision))
    }

    fn consensus(
        &self,
        rule: Rule,
        first: Source,
        others: impl Iterator<Item = Result<Source>> + Send,
        inspect: impl Fn(&Tree) + Sync,
    ) -> Result<Tree> {
        let view = if self.rooted { View::Rooted } else { View::Unrooted };
        let anchor = Anchor::with_view(first.parse()?, view);
        let mut clades = match rule {
            Rule::Strict => anchor.clades_of_first(self.zero),
            _ => anchor.clades(self.zero),
        };
        let align = |tree| {
            inspect(&tree);
            anchor.align(tree)
        };
        map_trees(std::iter::once(Ok(first)).chain(others), align, |aligned| {
            clades.add(&aligned);
            Ok(())
        })?;
        require_weight(clades.weight())?;
        Ok(clades.consensus(rule, self.precision))
    }
}

fn require_weight(total: f64) -> Result<()> {
    if total > 0.0 { Ok(()) } else { Err(Error::new("every tree has the weight 0")) }
}

fn only_tree(path: &Path) -> Result<Source> {
    let mut sources = Reader::sources(Input::open(path)?);
    let first = sources.next().expect("an input gives a tree or an error")?;
    let Some(second) = sources.next().transpose()? else { return Ok(first) };
    second.parse()?;
    Err(second.locate(Error::new("--tree takes one reference, but this file holds more")))
}
