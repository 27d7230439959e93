//! Optional changes to a finished tree's lengths and shape.

use itertools::Itertools;
use sneath_tree::Tree;

/// Makes negative branch lengths zero. Between two sisters the other is shortened as much, which
/// keeps the distance between them (Kuhner and Felsenstein 1994).
pub fn zero_negative_lengths(tree: &mut Tree) {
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
}

/// Removes the inner branches of length zero, leaving polytomies.
pub fn collapse(tree: &Tree) -> Tree {
    let mut builder = sneath_tree::Builder::default();
    // Each node's copy, or that of the nearest ancestor that is kept.
    let mut copies = vec![builder.node(tree.label(Tree::ROOT))];
    for node in tree.nodes().skip(1) {
        let parent = copies[tree.parent(node).unwrap_or(Tree::ROOT)];
        if tree.length(node) == Some(0.0) && !tree.is_tip(node) {
            copies.push(parent);
        } else {
            copies.push(builder.node(tree.label(node)));
            builder.attach(parent, copies[node], tree.length(node));
        }
    }
    builder.finish(copies[Tree::ROOT])
}
