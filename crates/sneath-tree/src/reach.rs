//! The longest or shortest path through each branch, for all branches in O(n).

use crate::{NodeId, Tree};

/// Rounding leaves less than this share of lengths that should cancel, even from 4-byte distances.
const UNCANCELLED: f64 = 1e-3;

impl Tree {
    /// For each node, whether the branch above it lies between two tips that are at most `zero`
    /// apart. Where distances are not quite additive, neighbour joining strings identical sequences
    /// out along such branches, whose lengths cancel.
    pub fn between_identical_tips(&self, zero: f64) -> Vec<bool> {
        let negated = |node| match self.length(node) {
            Some(length) if length < 0.0 => -length * (1.0 + UNCANCELLED),
            length => -length.unwrap_or(f64::INFINITY),
        };
        farthest_tips(self, negated).iter().map(|[down, up]| -(down + up) <= zero).collect()
    }
}

/// For each node, its greatest distance to a tip below it and to any other tip, where the branch
/// above a node is `length(node)` long. Negated lengths give the least distances, negated.
pub(crate) fn farthest_tips(tree: &Tree, length: impl Fn(NodeId) -> f64) -> Vec<[f64; 2]> {
    // The two longest descents from each node, through different children.
    let start = |node| [if tree.is_tip(node) { 0.0 } else { f64::MIN }, f64::MIN];
    let mut down: Vec<[f64; 2]> = tree.nodes().map(start).collect();
    for (node, parent) in tree.branches().rev() {
        let (descent, [best, second]) = (down[node][0] + length(node), down[parent]);
        down[parent] = [best.max(descent), second.max(best.min(descent))];
    }
    let mut reach: Vec<[f64; 2]> = down.iter().map(|&[best, _]| [best, f64::MIN]).collect();
    for (node, parent) in tree.branches() {
        let [best, second] = down[parent];
        let sideways = if down[node][0] + length(node) == best { second } else { best };
        reach[node][1] = reach[parent][1].max(sideways) + length(node);
    }
    reach
}
