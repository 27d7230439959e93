//! Optional changes to a finished tree's lengths and shape.

use itertools::Itertools;
use sneath_tree::Tree;

/// Makes negative branch lengths zero. Between two sisters the other is shortened as much, which
/// keeps the distance between them (Kuhner and Felsenstein 1994).
///
/// Tips that were no distance apart stay so: where a negative branch cancelled others between
/// them, those become zero too, or they would pass for real branches and earn support.
pub fn zero_negative_lengths(tree: &mut Tree) {
    let is_cancelled = tree.between_identical_tips(0.0);
    for node in tree.nodes() {
        let length = |child| tree.length(child).unwrap_or(0.0);
        let children = tree.children(node).map(|child| (child, length(child))).collect_vec();
        if children.iter().all(|&(_, length)| length >= 0.0) {
            continue;
        }
        let ceiling = match children[..] {
            [(_, one), (_, other)] => (one + other).max(0.0),
            _ => f64::INFINITY,
        };
        for (child, length) in children {
            tree.set_length(child, Some(length.clamp(0.0, ceiling)));
        }
    }
    for node in tree.nodes().filter(|&node| is_cancelled[node]) {
        tree.set_length(node, Some(0.0));
    }
}

/// Removes the inner branches of length zero, leaving polytomies.
pub fn collapse(tree: &Tree) -> Tree {
    tree.collapsed(|node| tree.length(node) == Some(0.0))
}
