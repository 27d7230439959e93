//! `treesupport`: replicate trees to supports or a consensus.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_tree::consensus::{Anchor, Rule};
use sneath_tree::support::{Method, Reference};
use sneath_tree::{Reader, Source, Tree, map_trees, newick};

use crate::Tool;
use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;
use crate::values::non_negative;

/// Put bootstrap supports on a tree, or make a consensus of many trees
///
/// The first tree is the reference and the others are replicates, as `seqdist --bootstrap N | nj`
/// writes them. A branch's support is the share of replicates that part the tips in the same way,
/// wherever their roots are. A branch of length 0 is no evidence in a replicate and earns nothing
/// in the reference, so the arbitrary splits among identical sequences get no support.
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

    /// Write the strict, majority or greedy consensus of all the trees
    #[arg(long, value_name = "RULE", conflicts_with_all = ["tree", "tbe"])]
    #[arg(ignore_case = true, long_help = CONSENSUS_HELP, hide_possible_values = true)]
    consensus: Option<Consensus>,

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
    common: Common,
}

const CONSENSUS_HELP: &str = "Write the strict, majority or greedy consensus of all the trees\n\n\
    strict keeps the splits that are in every tree, and majority those in more than half. greedy \
    goes on to add each rarer split that fits, the most frequent first. The first tree counts \
    like any other. A branch has its mean length in the trees that hold it.";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Consensus {
    Strict,
    Majority,
    Greedy,
}

impl Tool for Treesupport {
    const NAME: &str = "treesupport";

    const MANUAL: Manual = Manual {
        input: "Trees in Newick or Nexus, all with the same tips. They are read as a stream, so \
                there may be any number.",
        output: "One Newick tree whose inner labels are supports, in percent: the reference, with \
                 its root and lengths as they were, or the unrooted consensus.",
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
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, _: &Reporter) -> Result<ExitCode> {
        let mut sources = self.common.data_sets(Reader::sources);
        let first = match &self.tree {
            Some(path) => only_tree(path)?,
            None => sources.next().expect("an input gives a tree or an error")?,
        };
        let tree = match self.consensus {
            Some(rule) => self.consensus(rule, first, sources)?,
            None => self.supports(&first, sources)?,
        };
        let mut text = Vec::new();
        newick::write(&mut text, &tree);
        out.write_all(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Treesupport {
    fn supports(
        &self,
        first: &Source,
        replicates: impl Iterator<Item = Result<Source>> + Send,
    ) -> Result<Tree> {
        let method = if self.tbe { Method::Transfer } else { Method::Felsenstein };
        let reference = Reference::new(first.parse()?, method, self.zero);
        let reference = reference.map_err(|error| first.locate(error))?;
        let mut tally = reference.tally();
        let add = |score| {
            tally.add(&score);
            Ok(())
        };
        map_trees(replicates, |tree| reference.score(&tree), add)?;
        if tally.replicates() == 0 {
            let error = Error::new("no replicate follows the reference tree").in_file(first.file());
            return Err(error.help("`seqdist --bootstrap 100 | nj` writes both"));
        }
        Ok(reference.labelled(&tally, self.precision))
    }

    fn consensus(
        &self,
        rule: Consensus,
        first: Source,
        others: impl Iterator<Item = Result<Source>> + Send,
    ) -> Result<Tree> {
        let anchor = Anchor::new(first.parse()?);
        let mut clades = anchor.clades(self.zero);
        let add = |aligned| {
            clades.add(&aligned);
            Ok(())
        };
        map_trees(std::iter::once(Ok(first)).chain(others), |tree| anchor.align(tree), add)?;
        let rule = match rule {
            Consensus::Strict => Rule::Strict,
            Consensus::Majority => Rule::Majority,
            Consensus::Greedy => Rule::Greedy,
        };
        Ok(clades.consensus(rule, self.precision))
    }
}

fn only_tree(path: &Path) -> Result<Source> {
    let mut sources = Reader::sources(Input::open(path)?);
    let first = sources.next().expect("an input gives a tree or an error")?;
    let Some(second) = sources.next().transpose()? else { return Ok(first) };
    second.parse()?;
    Err(second.locate(Error::new("--tree takes one reference, but this file holds more")))
}
