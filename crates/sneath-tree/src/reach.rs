//! The longest or shortest path through each branch, for all branches in O(n).

use crate::{NodeId, Tree};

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
