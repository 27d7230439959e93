//! The merges of a clustering, and the trees they make.

use sneath_matrix::{Farris, Taxa};
use sneath_tree::Tree;

use crate::forest::Forest;

/// Lengths are rounded to the same decimals all over the tree, but never to fewer than a tree this
/// many times as high as their node would have. That leaves them seven digits of its height.
const FINEST: f64 = 1e6;

/// Two clusters becoming one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// The first taxon by name of one cluster, and of the merged one.
    pub a: usize,
    /// The first taxon by name of the other.
    pub b: usize,
    /// How far apart the clusters were: twice the height of their node.
    pub distance: f64,
}

/// A complete clustering of some taxa.
#[derive(Clone, Debug)]
pub struct Dendrogram {
    taxa: Taxa,
    merges: Vec<Merge>,
}

impl Dendrogram {
    pub(super) fn new(taxa: Taxa, mut merges: Vec<Merge>) -> Self {
        // Stable, so that a merge stays after those at the same distance that it builds on.
        merges.sort_by(|one, other| one.distance.total_cmp(&other.distance));
        Self { taxa, merges }
    }

    /// The taxa, numbered as in the matrix.
    pub fn taxa(&self) -> &Taxa {
        &self.taxa
    }

    /// The merges, the closest first.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The rooted tree, with every tip at height 0.
    pub fn tree(&self) -> Tree {
        // No larger distance goes into a height, so a node far below the root has digits to spare.
        let largest =
            |node: usize| self.top().min(FINEST * self.merges[node - self.taxa.len()].distance);
        self.grow(&self.merges, |_| 0.0).0.into_tree(&self.taxa, largest)
    }

    /// The unrooted tree of the matrix that `farris` transformed into the one clustered here.
    pub fn additive_tree(&self, farris: &Farris) -> Tree {
        // Raising a tip by its stretch takes that off its branch.
        let Some((earlier, [below, root])) = self.merges.split_last_chunk() else {
            return self
                .grow(&self.merges, |taxon| farris.stretch(taxon))
                .0
                .into_tree(&self.taxa, |_| self.top());
        };
        let (mut forest, tops) = self.grow(earlier, |taxon| farris.stretch(taxon));
        // Suppressing the root hangs its other child from the node below it, by both branches.
        let beyond = tops[if root.a == below.a { root.b } else { root.a }];
        let height = below.distance / 2.0;
        let (a, b) = (tops[below.a].branch(height), tops[below.b].branch(height));
        forest.join([a, b, beyond.branch(root.distance - height)]);
        forest.into_tree(&self.taxa, |_| self.top())
    }

    fn top(&self) -> f64 {
        self.merges.last().map_or(0.0, |root| root.distance)
    }

    /// The forest after `merges`, and the top of the cluster that each taxon is first in.
    fn grow(&self, merges: &[Merge], tip_height: impl Fn(usize) -> f64) -> (Forest, Vec<Top>) {
        let mut forest = Forest::new(self.taxa.ranks());
        let mut tops: Vec<_> =
            (0..self.taxa.len()).map(|node| Top { node, height: tip_height(node) }).collect();
        for merge in merges {
            let height = merge.distance / 2.0;
            let node = forest.join([merge.a, merge.b].map(|taxon| tops[taxon].branch(height)));
            tops[merge.a] = Top { node, height };
        }
        (forest, tops)
    }
}

#[derive(Clone, Copy)]
struct Top {
    node: usize,
    height: f64,
}

impl Top {
    fn branch(self, parent_height: f64) -> (usize, f64) {
        (self.node, parent_height - self.height)
    }
}
