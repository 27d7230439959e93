//! Moving a tree's root.
//!
//! Every method first forgets the old root and any node of one child. Paths between tips keep
//! their lengths, and a support or comment stays with its split: both halves of the branch that
//! the root cuts carry it. A node's name stays on its node. A root that is already right stays put,
//! so rooting twice changes nothing.
//!
//! ```
//! let tree = "((A:1,B:2)90:1,(C:1,D:3)90:2);".parse()?;
//! let rooted = sneath_tree::root::outgroup(tree, |name| name == "A")?;
//! assert_eq!(rooted.to_string(), "(A:0.5,(B:2,(C:1,D:3)90:3):0.5);");
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod mad;
mod optimal;
mod outgroup;
#[cfg(test)]
mod tests;

pub use mad::mad;
pub use optimal::{midpoint, minvar};
pub use outgroup::outgroup;

use crate::label::Label;
use crate::tree::joined;
use crate::{Builder, NodeId, Tree};

/// The first child of the root.
const FIRST: NodeId = 1;

/// The tree with a root of three or more children, if it has that many tips.
pub fn unrooted(tree: Tree) -> Tree {
    let tree = tree.simplified();
    let Some(twin) = tree.twin().filter(|_| tree.nodes().len() > 3) else { return tree };
    let (dissolved, kept) = if tree.is_tip(FIRST) { (twin, FIRST) } else { (FIRST, twin) };
    let mut builder = Builder::with_nodes_of(&tree);
    for (node, parent) in tree.branches().filter(|&(node, _)| node != dissolved) {
        let extra = tree.length(dissolved).filter(|_| node == kept);
        let parent = if parent == dissolved { Tree::ROOT } else { parent };
        builder.attach(parent, node, joined(tree.length(node), extra));
    }
    builder.carry(&tree, kept, [kept, dissolved]);
    // The old root is gone, and the dissolved node stands in its place.
    let name = tree.node_name(dissolved);
    builder.set_label(Tree::ROOT, Label { name, ..tree.inner_label(Tree::ROOT) });
    builder.finish(Tree::ROOT)
}

/// The tree rooted halfway along each of its branches in turn. A lone tip gives itself.
pub fn everywhere(tree: Tree) -> impl Iterator<Item = Tree> {
    let unrooted = Unrooted::new(tree);
    let branches: Vec<NodeId> = unrooted.branches().collect();
    let lone_tip = branches.is_empty().then(|| unrooted.tree.clone());
    branches.into_iter().map(move |node| unrooted.rooted_halfway(node)).chain(lone_tip)
}

/// A tree in which each branch of the unrooted tree is the branch above exactly one node.
///
/// Under a two-way root the first child holds the whole branch, and its twin has length 0.
struct Unrooted {
    tree: Tree,
    twin: Option<NodeId>,
    /// The lengths that the first child and its twin had.
    old_halves: [Option<f64>; 2],
}

impl Unrooted {
    fn new(tree: Tree) -> Self {
        let mut tree = tree.simplified();
        let (twin, mut old_halves) = (tree.twin(), [None; 2]);
        if let Some(twin) = twin {
            old_halves = [tree.length(FIRST), tree.length(twin)];
            let whole = joined(old_halves[0], old_halves[1]);
            tree.set_length(FIRST, whole);
            tree.set_length(twin, whole.map(|_| 0.0));
        }
        Self { tree, twin, old_halves }
    }

    /// The node below each branch; the old root's branch is first.
    fn branches(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.tree.nodes().skip(1).filter(|&node| Some(node) != self.twin)
    }

    fn holds_old_root(&self, node: NodeId) -> bool {
        node == FIRST && self.twin.is_some()
    }

    fn rooted_halfway(&self, node: NodeId) -> Tree {
        let node = if Some(node) == self.twin { FIRST } else { node };
        self.rooted(node, [self.tree.length(node).map(|length| length / 2.0); 2])
    }

    /// Cuts the branch above `node` into the lengths `below` and `above` the new root.
    fn rooted(&self, node: NodeId, [below, above]: [Option<f64>; 2]) -> Tree {
        let tree = &self.tree;
        if let Some(twin) = self.twin.filter(|_| node == FIRST) {
            let mut tree = tree.clone();
            tree.set_length(FIRST, below);
            tree.set_length(twin, above);
            return tree;
        }
        let is_on_path = |other: NodeId| tree.subtree(other).contains(&node);
        let mut builder = Builder::with_nodes_of(tree);
        let is_old_half = |parent: NodeId| parent == Tree::ROOT && self.twin.is_some();
        for (child, parent) in tree.branches() {
            if !is_on_path(child) && !is_old_half(parent) {
                builder.attach(parent, child, tree.length(child));
            }
        }
        let root = builder.node("");
        builder.node_mut(root).comment = tree.nodes[Tree::ROOT].comment.clone();
        builder.attach(root, node, below);
        // The branches from here to the old root turn round, and hand on what they carry.
        let (mut parent, mut carrier, mut length) = (root, node, above);
        for mut next in tree.ancestors(node) {
            if let (Tree::ROOT, Some(twin)) = (next, self.twin) {
                next = if carrier == twin { FIRST } else { twin };
                length = tree.length(FIRST);
                builder.carry(tree, next, [next, carrier]);
            } else {
                builder.carry(tree, next, [carrier]);
            }
            builder.attach(parent, next, length);
            (parent, carrier, length) = (next, next, tree.length(next));
        }
        builder.finish(root)
    }
}
