//! The subtrees made so far, on their way to one tree.

use sneath_io::number::denoise;
use sneath_matrix::Taxa;
use sneath_tree::{Builder, Tree};

/// Starts with one node for each taxon, numbered as the taxa are; each join adds the next number.
///
/// A subtree is known by the first of its names in byte order. Ties are broken and children are
/// written in that order, which is why the order of a matrix's rows never shows in its tree.
#[derive(Debug)]
pub(crate) struct Forest {
    builder: Builder,
    ranks: Vec<u32>,
    scale: f64,
}

impl Forest {
    /// `largest_distance` tells how much of a computed length is rounding noise.
    pub fn new(taxa: &Taxa, largest_distance: f64) -> Self {
        let mut builder = Builder::default();
        for name in taxa.iter() {
            builder.node(name);
        }
        Self { builder, ranks: taxa.ranks(), scale: 4.0 * largest_distance }
    }

    /// The place, among all names, of the first name below `node`.
    #[inline]
    pub fn rank(&self, node: usize) -> u32 {
        self.ranks[node]
    }

    /// Hangs each `(node, branch length)` below a new node, and returns that.
    pub fn join<const N: usize>(&mut self, mut children: [(usize, f64); N]) -> usize {
        children.sort_unstable_by_key(|&(child, _)| self.ranks[child]);
        let parent = self.builder.node("");
        for (child, length) in children {
            self.builder.attach(parent, child, Some(denoise(length, self.scale)));
        }
        self.ranks.push(self.ranks[children[0].0]);
        parent
    }

    /// The tree below the newest node.
    pub fn into_tree(self) -> Tree {
        self.builder.finish(self.ranks.len() - 1)
    }
}
