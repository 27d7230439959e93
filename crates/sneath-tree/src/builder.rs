//! Assembling a tree from nodes made in any order.

use crate::tree::{Node, Tree, store};

const NONE: u32 = u32::MAX;

/// Collects nodes and branches, then lays them out as a [`Tree`].
///
/// ```
/// let mut builder = sneath_tree::Builder::default();
/// let [a, b, root] = ["A", "B", ""].map(|label| builder.node(label));
/// builder.attach(root, a, Some(1.0));
/// builder.attach(root, b, Some(2.5));
/// assert_eq!(builder.finish(root).to_string(), "(A:1,B:2.5);");
/// ```
#[derive(Debug, Default)]
pub struct Builder {
    drafts: Vec<Draft>,
    text: String,
}

#[derive(Debug)]
struct Draft {
    node: Node,
    last_child: u32,
    previous_sibling: u32,
}

impl Draft {
    fn unattached(node: Node) -> Self {
        Self { node, last_child: NONE, previous_sibling: NONE }
    }
}

impl Builder {
    /// The nodes of `tree`, with their numbers, labels and comments, but no branches.
    pub(crate) fn with_nodes_of(tree: &Tree) -> Self {
        // Room for a new root.
        let mut drafts = Vec::with_capacity(tree.nodes.len() + 1);
        drafts.extend(tree.nodes.iter().cloned().map(Draft::unattached));
        Self { drafts, text: tree.text.clone() }
    }

    /// Makes a node and returns its number, counted from 0. The finished tree renumbers them.
    pub fn node(&mut self, label: &str) -> usize {
        let label = store(&mut self.text, label);
        let node = Node { parent: NONE, end: 0, length: f64::NAN, label, comment: 0..0 };
        self.drafts.push(Draft::unattached(node));
        self.drafts.len() - 1
    }

    /// Gives `node` a comment, brackets included.
    pub fn set_comment(&mut self, node: usize, comment: &str) {
        self.drafts[node].node.comment = store(&mut self.text, comment);
    }

    /// Hangs `child`, which has no parent yet, below `parent` after its other children.
    pub fn attach(&mut self, parent: usize, child: usize, length: Option<f64>) {
        let previous = std::mem::replace(&mut self.drafts[parent].last_child, child as u32);
        self.drafts[child].previous_sibling = previous;
        self.drafts[child].node.length = length.unwrap_or(f64::NAN);
    }

    /// Attaches every node to its parent, children in the order of their first tips, and returns
    /// the root. The tips are the first `tips` nodes, and the root is its own parent.
    pub(crate) fn attach_all(
        &mut self,
        tips: usize,
        parents: &[usize],
        length: impl Fn(usize) -> Option<f64>,
    ) -> usize {
        let mut root = 0;
        for tip in 0..tips {
            let mut node = tip;
            loop {
                let parent = parents[node];
                if parent == node {
                    root = node;
                    break;
                }
                let is_first_child = self.drafts[parent].last_child == NONE;
                self.attach(parent, node, length(node));
                if !is_first_child {
                    break;
                }
                node = parent;
            }
        }
        root
    }

    /// A node, to change what it carries.
    pub(crate) fn node_mut(&mut self, node: usize) -> &mut Node {
        &mut self.drafts[node].node
    }

    /// The tree below `root`.
    pub fn finish(self, root: usize) -> Tree {
        let mut nodes = Vec::with_capacity(self.drafts.len());
        let mut pending = vec![(root as u32, NONE)];
        while let Some((draft, parent)) = pending.pop() {
            let draft = &self.drafts[draft as usize];
            let id = nodes.len() as u32;
            nodes.push(Node { parent, end: id + 1, ..draft.node.clone() });
            let mut child = draft.last_child;
            while child != NONE {
                pending.push((child, id));
                child = self.drafts[child as usize].previous_sibling;
            }
        }
        for id in (1..nodes.len()).rev() {
            let (parent, end) = (nodes[id].parent as usize, nodes[id].end);
            nodes[parent].end = nodes[parent].end.max(end);
        }
        Tree { nodes, text: self.text }
    }
}
