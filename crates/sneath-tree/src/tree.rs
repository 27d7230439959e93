//! The tree: an arena of nodes in preorder.

use std::ops::Range;

use sneath_io::{Error, Result};
use sneath_matrix::Taxa;

/// A node's place in its tree's preorder.
pub type NodeId = usize;

/// A rooted view of a tree. An unrooted tree is held with a root of three or more children.
///
/// Nodes are numbered in preorder: the root is 0, and a subtree is a run of numbers. So a forward
/// loop visits parents first, a backward loop children first, and nothing needs recursion.
/// A node's length, its comment and, for an inner node, its label belong to the branch above it.
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) nodes: Vec<Node>,
    pub(crate) text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub parent: u32,
    /// One past the last node of the subtree.
    pub end: u32,
    /// NaN if there is none.
    pub length: f64,
    pub label: Range<u32>,
    pub comment: Range<u32>,
}

impl Node {
    /// Node number `id`, with nothing below it yet.
    pub fn tip(id: NodeId, parent: NodeId) -> Self {
        let (parent, end) = (parent as u32, id as u32 + 1);
        Self { parent, end, length: f64::NAN, label: 0..0, comment: 0..0 }
    }
}

impl Tree {
    /// The root of every tree.
    pub const ROOT: NodeId = 0;

    /// Every node, parents before children.
    #[inline]
    pub fn nodes(&self) -> Range<NodeId> {
        0..self.nodes.len()
    }

    /// `node` and everything below it.
    #[inline]
    pub fn subtree(&self, node: NodeId) -> Range<NodeId> {
        node..self.nodes[node].end as usize
    }

    /// The node above `node`; `None` for the root.
    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != Self::ROOT).then(|| self.nodes[node].parent as usize)
    }

    /// The nodes directly below `node`, in written order.
    #[inline]
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let inside = move |child: NodeId| (child < self.subtree(node).end).then_some(child);
        std::iter::successors(inside(node + 1), move |&child| inside(self.subtree(child).end))
    }

    /// Whether `node` has no children.
    #[inline]
    pub fn is_tip(&self, node: NodeId) -> bool {
        self.subtree(node).len() == 1
    }

    /// The tips in written order.
    pub fn tips(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.nodes().filter(|&node| self.is_tip(node))
    }

    /// The tips' names in written order.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.tips().map(|tip| self.label(tip))
    }

    /// The tips' names, numbered in written order.
    pub fn taxa(&self) -> Result<Taxa> {
        Taxa::from_names(self.names())
    }

    /// For each node, and for the end of the nodes, how many tips come before it. So the tips of
    /// a subtree are a run of numbers too.
    pub(crate) fn tips_before(&self) -> Vec<u32> {
        let mut counts = Vec::with_capacity(self.nodes.len() + 1);
        counts.push(0);
        for node in self.nodes() {
            counts.push(counts[node] + u32::from(self.is_tip(node)));
        }
        counts
    }

    /// Each node's distance from the root. Every branch must have a length; the root's is ignored.
    pub fn depths(&self) -> Result<Vec<f64>> {
        let mut depths = vec![0.0; self.nodes.len()];
        for (node, parent) in self.branches() {
            let length = self.length(node).ok_or_else(|| {
                Error::new(format!("{} has no length", self.describe_branch(node)))
            })?;
            depths[node] = depths[parent] + length;
        }
        Ok(depths)
    }

    /// Every node but the root, with its parent; parents before children.
    #[inline]
    pub fn branches(&self) -> impl DoubleEndedIterator<Item = (NodeId, NodeId)> + Clone {
        (1..self.nodes.len()).map(|node| (node, self.nodes[node].parent as usize))
    }

    /// Words for the branch above `node`, for messages.
    pub(crate) fn describe_branch(&self, node: NodeId) -> String {
        let mut names = self.subtree(node).filter(|&n| self.is_tip(n)).map(|tip| self.label(tip));
        let first = names.next().unwrap_or_default();
        match names.next_back() {
            None => format!("the branch to '{first}'"),
            Some(last) => format!("the branch to the clade from '{first}' to '{last}'"),
        }
    }

    /// The length of the branch above `node`.
    #[inline]
    pub fn length(&self, node: NodeId) -> Option<f64> {
        Some(self.nodes[node].length).filter(|length| !length.is_nan())
    }

    /// A tip's name or an inner branch's support; empty if there is none.
    #[inline]
    pub fn label(&self, node: NodeId) -> &str {
        self.slice(&self.nodes[node].label)
    }

    /// The node's comments with their brackets; empty if there are none.
    #[inline]
    pub fn comment(&self, node: NodeId) -> &str {
        self.slice(&self.nodes[node].comment)
    }

    /// Sets or removes the length of the branch above `node`.
    pub fn set_length(&mut self, node: NodeId, length: Option<f64>) {
        self.nodes[node].length = length.unwrap_or(f64::NAN);
    }

    /// Replaces the label of `node`.
    pub fn set_label(&mut self, node: NodeId, label: &str) {
        self.nodes[node].label = store(&mut self.text, label);
    }

    #[inline]
    fn slice(&self, span: &Range<u32>) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }
}

/// Appends `piece` to a tree's text and returns where it lies.
pub(crate) fn store(text: &mut String, piece: &str) -> Range<u32> {
    let offset = |text: &String| u32::try_from(text.len()).expect("a tree's text is under 4 GiB");
    let start = offset(text);
    text.push_str(piece);
    start..offset(text)
}
