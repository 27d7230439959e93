//! `reroot`: trees to the same trees with another root.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_io::Progress;
use sneath_io::{Input, table};
use sneath_tree::{Reader, Tree, map_trees, newick, root};

use crate::Tool;
use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;

/// Root trees on an outgroup or by their branch lengths, or unroot them
///
/// The old root is forgotten, and so is any node with one child. Paths between tips keep their
/// lengths. Supports and comments stay with their branch or tip, and both halves of the branch
/// that the root cuts carry them. A root that is already right stays where it is.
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

    /// Write the smaller clades of each node first
    #[arg(long)]
    ladderize: bool,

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
                root::everywhere(tree?).try_for_each(|tree| out.write_all(&self.text(tree)))?;
            }
            return Ok(ExitCode::SUCCESS);
        }
        let listed = self.outgroup_file.as_deref().map(read_names).transpose()?.unwrap_or_default();
        map_trees(
            self.common.data_sets(Reader::sources),
            |tree| Ok(self.text(self.rooted(tree, &listed, &reporter.progress)?)),
            |text| Ok(out.write_all(&text)?),
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Reroot {
    fn rooted(&self, tree: Tree, listed: &[String], progress: &Progress) -> Result<Tree> {
        if self.outgroup_file.is_some() || !self.outgroup.is_empty() {
            self.rooted_on_outgroup(tree, listed)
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

    fn rooted_on_outgroup(&self, tree: Tree, listed: &[String]) -> Result<Tree> {
        let typed = self.outgroup.iter().flat_map(|value| names_in(value, &tree));
        let names = typed.chain(listed.iter().map(String::as_str)).collect_vec();
        let outgroup: HashSet<&str> = names.iter().copied().collect();
        let found: HashSet<&str> = tree.names().filter(|name| outgroup.contains(name)).collect();
        if let Some(absent) = names.iter().find(|name| !found.contains(*name))
            && (found.is_empty() || !self.ignore_missing)
        {
            return Err(no_such_tip(absent, &tree, !found.is_empty()));
        }
        let rooted = root::outgroup(tree, |name| outgroup.contains(name))?;
        if !self.drop_outgroup {
            return Ok(rooted);
        }
        Ok(rooted.pruned(|name| !outgroup.contains(name)).expect("rooting leaves an ingroup"))
    }

    fn text(&self, tree: Tree) -> Vec<u8> {
        let mut text = Vec::new();
        newick::write(&mut text, &if self.ladderize { tree.ladderized() } else { tree });
        text
    }
}

/// Commas part the names, unless the whole of `value` is a tip.
fn names_in<'a>(value: &'a str, tree: &Tree) -> Vec<&'a str> {
    if tree.names().any(|name| name == value) {
        return vec![value];
    }
    value.split(',').map(str::trim).filter(|name| !name.is_empty()).collect()
}

fn no_such_tip(absent: &str, tree: &Tree, others_found: bool) -> Error {
    let error = Error::new(format!("the outgroup '{absent}' is not in the tree"));
    let loosely = |name: &str| name.to_lowercase().replace('_', " ");
    let wanted = loosely(absent);
    match tree.names().find(|name| loosely(name) == wanted) {
        Some(name) => error.help(format!("did you mean '{name}'?")),
        None if others_found => error.help("--ignore-missing roots on the names that are there"),
        None => error,
    }
}

fn read_names(path: &Path) -> Result<Vec<String>> {
    let names = table::read_names(Input::open(path)?)?;
    if names.is_empty() {
        return Err(Error::new("the outgroup file holds no name").in_file(&path.to_string_lossy()));
    }
    Ok(names)
}
