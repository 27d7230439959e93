//! `reroot`: trees to the same trees with another root.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use sneath_error::Result;
use sneath_io::Progress;
use sneath_tree::{Reader, Tree, map_trees, root};

use crate::Tool;
use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;
use crate::tip_list::TipList;
use crate::tree_output::TreeOutput;

/// Root trees on an outgroup or by their branch lengths, or unroot them
///
/// The old root is forgotten, and so is any node with one child. Paths between tips keep their
/// lengths. Supports and comments stay with their branch or tip, and both halves of the branch
/// that the root cuts carry them. The name of an inner node stays on that node. A root that is
/// already right stays where it is.
#[derive(Debug, clap::Parser)]
#[command(group = clap::ArgGroup::new("method"))]
#[command(group = clap::ArgGroup::new("named").args(["outgroup", "outgroup_file"]))]
pub struct Reroot {
    /// Root halfway along the branch to these tips
    ///
    /// They must be one side of a branch of the unrooted tree, wherever its root is drawn, or
    /// whole subtrees of one polytomy, which then get a branch of length 0. May be repeated.
    #[arg(short = 'g', long, value_name = "A,B,...", group = "method")]
    outgroup: Vec<String>,

    /// As --outgroup, with one name a line in FILE
    #[arg(long, value_name = "FILE", group = "method")]
    outgroup_file: Option<PathBuf>,

    /// Root halfway along the longest path (default)
    #[arg(long, group = "method")]
    midpoint: bool,

    /// Root where the tips' depths vary least
    ///
    /// One long branch misleads this less than it does the midpoint.
    #[arg(long, group = "method")]
    minvar: bool,

    /// Root by minimal ancestor deviation
    ///
    /// Makes the two tips of every pair as nearly equidistant from their common ancestor as can
    /// be. Its time is quadratic in the tips; every other method's is linear.
    #[arg(long, group = "method")]
    mad: bool,

    /// Remove a two-way root
    #[arg(long, group = "method")]
    unroot: bool,

    /// Write one tree for each branch, rooted halfway along it
    #[arg(long, group = "method")]
    all: bool,

    /// Skip outgroup names that a tree lacks
    ///
    /// A tree that lacks them all is still refused.
    #[arg(long, requires = "named")]
    ignore_missing: bool,

    /// Remove the outgroup after rooting
    #[arg(long, requires = "named")]
    drop_outgroup: bool,

    #[command(flatten)]
    layout: TreeOutput,

    #[command(flatten)]
    common: Common,
}

impl Tool for Reroot {
    const NAME: &str = "reroot";

    const MANUAL: Manual = Manual {
        input: "Trees in Newick or Nexus. --midpoint, --minvar and --mad need a length on every \
                branch; lengths may be negative.",
        output: "Newick, one tree a line, in the order read.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            ("Root at the midpoint", "nj rrna.phy | reroot"),
            (
                "Root on an archaeon, then drop it",
                "reroot -g Methanococcus --drop-outgroup rrna.nwk",
            ),
            ("Root with no outgroup and no strict clock", "reroot --mad --ladderize rrna.nwk"),
            ("Show the five rootings of four taxa", "nj four.tsv | reroot --all"),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        if self.all {
            // The rootings of one tree are quadratic in its size, so they are not held.
            for tree in self.common.data_sets(Reader::new) {
                root::everywhere(tree?)
                    .try_for_each(|tree| out.write_all(&self.layout.text(tree)))?;
            }
            return Ok(ExitCode::SUCCESS);
        }
        let listed = self.outgroup_file.as_deref().map(TipList::read).transpose()?;
        map_trees(
            self.common.data_sets(Reader::sources),
            |tree| Ok(self.layout.text(self.rooted(tree, listed.as_ref(), &reporter.progress)?)),
            |text| Ok(out.write_all(&text)?),
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Reroot {
    fn rooted(&self, tree: Tree, listed: Option<&TipList>, progress: &Progress) -> Result<Tree> {
        if let Some(listed) = listed {
            self.rooted_on(tree, listed)
        } else if !self.outgroup.is_empty() {
            let typed = TipList::typed("the outgroup", &self.outgroup, &tree)?;
            self.rooted_on(tree, &typed)
        } else if self.unroot {
            Ok(root::unrooted(tree))
        } else if self.minvar {
            root::minvar(tree)
        } else if self.mad {
            root::mad(tree, progress)
        } else {
            root::midpoint(tree)
        }
    }

    fn rooted_on(&self, tree: Tree, outgroup: &TipList) -> Result<Tree> {
        outgroup.find_some(&tree, self.ignore_missing)?;
        let is_outgroup = |name: &str| outgroup.names.index_of(name).is_some();
        let rooted = root::outgroup(tree, is_outgroup)?;
        if !self.drop_outgroup {
            return Ok(rooted);
        }
        Ok(rooted.pruned(|name| !is_outgroup(name)).expect("rooting leaves an ingroup"))
    }
}
