//! Writing trees, and naming them in tables.

use sneath_error::printable;
use sneath_tree::{Source, Tree, newick};

use crate::common::Common;

/// The order in which a tree's clades are written.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct TreeOutput {
    /// Write the smaller clades of each node first
    #[arg(long, display_order = 90)]
    ladderize: bool,
}

impl TreeOutput {
    /// `tree` in that order.
    pub fn ordered(&self, tree: Tree) -> Tree {
        if self.ladderize { tree.ladderized() } else { tree }
    }

    /// `tree` in that order, as a line of Newick.
    pub fn text(&self, tree: Tree) -> Vec<u8> {
        let mut text = Vec::new();
        newick::write(&mut text, &self.ordered(tree));
        text
    }
}

/// What a table calls a tree: its number or, among several inputs, `FILE`, `FILE:2` and so on.
pub fn tree_name(common: &Common, source: &Source) -> String {
    let file = printable(source.file(), &[]);
    match (common.files.len(), source.number()) {
        (0 | 1, number) => number.to_string(),
        (_, 1) => file,
        (_, number) => format!("{file}:{number}"),
    }
}
