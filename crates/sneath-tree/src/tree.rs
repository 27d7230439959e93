//! The tree: an arena of nodes in preorder.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use itertools::Itertools;
use sneath_error::{Error, ErrorKind, Result};
use sneath_io::number;
use sneath_matrix::Taxa;

use crate::Fault;
use crate::weight::Weight;

/// No sum or square of lengths below this overflows.
pub(crate) const MAX_LENGTH: f64 = 1e100;

/// The most text in one tree. Its places are 32-bit, and edits need room to add to it.
pub(crate) const MAX_TEXT_BYTES: usize = 1_000_000_000;

/// A node's place in its tree's preorder.
pub type NodeId = usize;

/// A rooted view of a tree. An unrooted tree is held with a root of three or more children.
///
/// Nodes are numbered in preorder: the root is 0, and a subtree is a run of numbers. So a forward
/// loop visits parents first, a backward loop children first, and nothing needs recursion.
/// A node's length, its comment and its support belong to the branch above it.
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) nodes: Vec<Node>,
    pub(crate) text: String,
    pub(crate) traits: Traits,
}

/// What is true of a whole tree, and stays so when it is rebuilt.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    pub weight: Option<Weight>,
    /// The inner labels number the nodes, and are no supports.
    pub has_numbered_nodes: bool,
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

    /// The nodes above `node`, from its parent to the root.
    #[inline]
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        std::iter::successors(self.parent(node), |&above| self.parent(above))
    }

    /// Whether `node` has exactly one child.
    #[inline]
    pub(crate) fn is_unary(&self, node: NodeId) -> bool {
        !self.is_tip(node) && self.nodes[node + 1].end == self.nodes[node].end
    }

    /// The lowest node with every tip below it: the root, unless that has a single child.
    pub(crate) fn crown(&self) -> NodeId {
        self.nodes().take_while(|&node| self.is_unary(node)).count()
    }

    /// The second child of a two-way crown. Unrooted, its branch and the first child's are one.
    pub(crate) fn twin(&self) -> Option<NodeId> {
        self.children(self.crown()).collect_tuple().map(|(_, second)| second)
    }

    /// The other child of a two-way crown, if `node` is one.
    pub(crate) fn other_half(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.parent(node).filter(|&p| self.subtree(p).end == self.nodes.len())?;
        let (first, second) = self.children(parent).collect_tuple()?;
        let is_crown = (0..parent).rev().all(|above| self.is_unary(above));
        is_crown.then_some(if node == first { second } else { first })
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

    /// A name that two tips share. Sorted hashes clear the ordinary tree without a table's cache
    /// miss for each tip.
    pub(crate) fn repeated_name(&self) -> Option<&str> {
        let hashes = self.names().map(|name| FixedState::default().hash_one(name));
        let suspect = hashes.sorted_unstable().tuple_windows().any(|(a, b)| a == b);
        suspect.then(|| self.names().duplicates().next()).flatten()
    }

    /// The tips below each node, as a run of their numbers in written order.
    pub fn tip_runs(&self) -> Vec<Range<u32>> {
        let mut runs = vec![0..0; self.nodes.len()];
        let mut tips = 0;
        for (node, run) in runs.iter_mut().enumerate() {
            run.start = tips;
            tips += u32::from(self.is_tip(node));
        }
        for node in self.nodes() {
            runs[node].end = runs.get(self.subtree(node).end).map_or(tips, |next| next.start);
        }
        runs
    }

    /// Each node's distance from the root, whose own length is ignored. A branch that parts tips
    /// and has no length is an error.
    pub fn depths(&self) -> Result<Vec<f64>> {
        self.require_lengths()?;
        let mut depths = vec![0.0; self.nodes.len()];
        for (node, parent) in self.branches() {
            depths[node] = depths[parent] + self.length(node).unwrap_or(0.0);
        }
        Ok(depths)
    }

    /// Refuses, by name, a branch that parts tips and has no length.
    pub fn require_lengths(&self) -> Result<()> {
        match self.nodes().skip(self.crown() + 1).find(|&node| self.length(node).is_none()) {
            Some(node) => Err(Error::new(format!("{} has no length", self.describe_branch(node)))
                .because(Fault::NoLength)),
            None => Ok(()),
        }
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

    /// A tip's name, or what is written at an inner node: its [support](Self::support), its
    /// [name](Self::node_name) or nothing.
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

    /// Replaces the label of `node`, unchecked; [`renamed`](Self::renamed) checks.
    ///
    /// # Panics
    ///
    /// If all the labels that the tree was ever given come to 4 GiB.
    pub fn set_label(&mut self, node: NodeId, label: &str) {
        self.nodes[node].label = store(&mut self.text, label);
    }

    #[inline]
    pub(crate) fn slice(&self, span: &Range<u32>) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }
}

/// Refuses a tree with so many `bytes` of text, if they are too many.
pub(crate) fn check_text(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT_BYTES {
        return Err(
            Error::new("this tree's text is over 1 GB, the limit").because(ErrorKind::Limit)
        );
    }
    Ok(())
}

/// Appends `piece` to a tree's text and returns where it lies.
pub(crate) fn store(text: &mut String, piece: &str) -> Range<u32> {
    let offset = |text: &String| u32::try_from(text.len()).expect("a tree's text is under 4 GiB");
    let start = offset(text);
    text.push_str(piece);
    start..offset(text)
}

/// The length of two branches end to end; absent only if both are.
pub(crate) fn joined(first: Option<f64>, second: Option<f64>) -> Option<f64> {
    match (first, second) {
        (Some(a), Some(b)) if a * b < 0.0 => Some(number::denoise(a + b, a)),
        (Some(a), Some(b)) => Some(a + b),
        _ => first.or(second),
    }
}
