//! Which branches are evidence for their splits, and which were placed arbitrarily.
//!
//! A branch of no length is arbitrary. So is one that parts two tips with no distance between
//! them, since identical sequences are joined in the same order in every replicate.

use crate::{NodeId, Tree};

pub(super) struct Evidence {
    zero: f64,
    /// For each node, whether its branch lies on a path of no length between two tips.
    parts_twins: Vec<bool>,
}

impl Evidence {
    /// Lengths of at most `zero` count as none. It takes O(n).
    pub fn new(tree: &Tree, zero: f64) -> Self {
        Self { zero, parts_twins: tree.between_identical_tips(zero) }
    }

    /// Whether the branch above `node`, whose whole length is `length`, counts.
    pub fn counts(&self, node: NodeId, length: Option<f64>) -> bool {
        !self.parts_twins[node] && length.is_none_or(|length| length.abs() > self.zero)
    }
}
