//! The subtrees made so far, on their way to one tree.

use sneath_io::number::denoise;
use sneath_matrix::Taxa;
use sneath_tree::{Builder, Tree};

use crate::Topology;

/// Starts with one node for each taxon, numbered as the taxa are; each join adds the next number.
///
/// A subtree is known by the least rank of its taxa, which is the place of a name in byte order.
/// Ties are broken and children are written in that order, which is why the order of a matrix's
/// rows never shows in its tree.
#[derive(Debug)]
pub(crate) struct Forest {
    ranks: Vec<u32>,
    branches: Vec<Branch>,
}

#[derive(Debug)]
struct Branch {
    parent: usize,
    child: usize,
    length: f64,
}

impl Forest {
    pub fn new(ranks: Vec<u32>) -> Self {
        Self { branches: Vec::with_capacity(2 * ranks.len()), ranks }
    }

    /// The least rank below `node`.
    #[inline]
    pub fn rank(&self, node: usize) -> u32 {
        self.ranks[node]
    }

    /// Hangs each `(node, branch length)` below a new node, and returns that.
    pub fn join<const N: usize>(&mut self, mut children: [(usize, f64); N]) -> usize {
        children.sort_unstable_by_key(|&(child, _)| self.ranks[child]);
        let parent = self.ranks.len();
        self.branches.extend(children.map(|(child, length)| Branch { parent, child, length }));
        self.ranks.push(self.ranks[children[0].0]);
        parent
    }

    /// The tree below the newest node. `largest(node)` is the largest distance that went into the
    /// branches below a node, which tells how much of their lengths is rounding noise.
    pub fn into_tree(self, taxa: &Taxa, largest: impl Fn(usize) -> f64) -> Tree {
        let mut builder = Builder::default();
        for name in taxa.iter().chain(std::iter::repeat("")).take(self.ranks.len()) {
            builder.node(name);
        }
        for Branch { parent, child, length } in self.branches {
            builder.attach(parent, child, Some(denoise(length, 4.0 * largest(parent))));
        }
        builder.finish(self.ranks.len() - 1)
    }

    /// The shape of a forest that ended in a join of three. Each node has its parent first.
    pub fn into_topology(self) -> Topology {
        let mut neighbours = vec![[0; 3]; self.ranks.len()];
        // Backwards, a node meets its parent before its children.
        for family in self.branches.chunk_by(|one, next| one.parent == next.parent).rev() {
            for (side, branch) in (3 - family.len()..).zip(family) {
                neighbours[branch.parent][side] = branch.child as u32;
                neighbours[branch.child] = [branch.parent as u32; 3];
            }
        }
        Topology(neighbours)
    }
}
