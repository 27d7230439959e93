//! Which branches are evidence for their splits, and which were placed arbitrarily.
//!
//! A branch of no length is arbitrary. So is one that parts two tips with no distance between
//! them: where distances are not quite additive, neighbour joining strings identical sequences
//! out along short branches whose lengths cancel, in the same order in every replicate.

use crate::reach::farthest_tips;
use crate::{NodeId, Tree};

/// Lengths written to 12 digits cancel to within this share of the longest.
const ROUNDING: f64 = 1e-10;

pub(super) struct Evidence {
    zero: f64,
    /// For each node, whether its branch lies on a path of no length between two tips.
    parts_twins: Vec<bool>,
}

impl Evidence {
    /// Lengths of at most `zero` count as none. It takes O(n).
    pub fn new(tree: &Tree, zero: f64) -> Self {
        let negated = farthest_tips(tree, |node| -tree.length(node).unwrap_or(f64::INFINITY));
        let longest = tree.nodes().filter_map(|node| tree.length(node)).fold(0.0, f64::max);
        let limit = zero + ROUNDING * longest;
        Self { zero, parts_twins: negated.iter().map(|[down, up]| -(down + up) <= limit).collect() }
    }

    /// Whether the branch above `node`, whose whole length is `length`, counts.
    pub fn counts(&self, node: NodeId, length: Option<f64>) -> bool {
        !self.parts_twins[node] && length.is_none_or(|length| length.abs() > self.zero)
    }
}
