//! Assembling a tree from nodes made in any order.

use sneath_error::{Error, ErrorKind, Result};
use sneath_io::limits::checked_name;

use crate::NodeId;
use crate::label::Label;
use crate::tree::{Node, Traits, Tree, check_text, store};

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
    traits: Traits,
    /// The first misuse, which finishing reports.
    fault: Option<Error>,
}

#[derive(Debug)]
struct Draft {
    node: Node,
    last_child: u32,
    previous_sibling: u32,
}

impl Draft {
    fn unattached(node: Node) -> Self {
        Self { node: Node { parent: NONE, ..node }, last_child: NONE, previous_sibling: NONE }
    }
}

impl Builder {
    /// The nodes of `tree`, with their numbers, labels and comments, but no branches.
    pub(crate) fn with_nodes_of(tree: &Tree) -> Self {
        // Room for a new root.
        let mut drafts = Vec::with_capacity(tree.nodes.len() + 1);
        drafts.extend(tree.nodes.iter().cloned().map(Draft::unattached));
        Self { drafts, text: tree.text.clone(), traits: tree.traits, fault: None }
    }

    /// Makes a node and returns its number, counted from 0. The finished tree renumbers them.
    pub fn node(&mut self, label: &str) -> usize {
        let label = self.store(label);
        let node = Node { parent: NONE, end: 0, length: f64::NAN, label, comment: 0..0 };
        self.drafts.push(Draft::unattached(node));
        self.drafts.len() - 1
    }

    /// Gives `node` a comment, brackets included.
    pub fn set_comment(&mut self, node: usize, comment: &str) {
        if self.has(node) {
            self.drafts[node].node.comment = self.store(comment);
        }
    }

    /// Hangs `child`, which has no parent yet, below `parent` after its other children.
    #[inline]
    pub fn attach(&mut self, parent: usize, child: usize, length: Option<f64>) {
        if !self.has(parent.max(child)) {
            return;
        }
        if std::mem::replace(&mut self.drafts[child].node.parent, parent as u32) != NONE {
            self.fault.get_or_insert_with(|| misuse(format!("node {child} is attached twice")));
            return;
        }
        let previous = std::mem::replace(&mut self.drafts[parent].last_child, child as u32);
        self.drafts[child].previous_sibling = previous;
        self.drafts[child].node.length = length.unwrap_or(f64::NAN);
    }

    /// Makes the branch above `node` stand for those above `sources` in `tree`, whose nodes these
    /// are. It takes the first support and the first comment among them, and `node` keeps its
    /// name. A tip's branch neither gives nor takes.
    pub(crate) fn carry(
        &mut self,
        tree: &Tree,
        node: NodeId,
        sources: impl IntoIterator<Item = NodeId>,
    ) {
        if tree.is_tip(node) {
            return;
        }
        let (own, mut support, mut comment) = (tree.inner_label(node), "", 0..0);
        for source in sources.into_iter().filter(|&source| !tree.is_tip(source)) {
            if support.is_empty() {
                support = tree.inner_label(source).support;
            }
            if comment.is_empty() {
                comment = tree.nodes[source].comment.clone();
            }
        }
        self.drafts[node].node.comment = comment;
        if support != own.support {
            self.set_label(node, Label { support, ..own });
        }
    }

    /// Replaces the label of an inner node.
    pub(crate) fn set_label(&mut self, node: usize, label: Label) {
        self.drafts[node].node.label = store(&mut self.text, &label.to_string());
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

    /// The tree below `root`, or an error if a node is unknown or attached twice, the branches form
    /// a circle, the text is over 1 GB, or the tips' names are unfit or not all different.
    pub fn try_finish(self, root: usize) -> Result<Tree> {
        let tree = self.lay_out(root)?;
        tree.names().try_for_each(|name| checked_name(name.as_bytes()).map(drop))?;
        match tree.repeated_name() {
            Some(name) => Err(misuse(format!("duplicate name '{name}'"))),
            None => Ok(tree),
        }
    }

    /// The tree below `root`, for callers whose names are known to be fit.
    ///
    /// # Panics
    ///
    /// On the other faults that [`try_finish`](Self::try_finish) returns.
    pub fn finish(self, root: usize) -> Tree {
        self.lay_out(root).unwrap_or_else(|error| panic!("{error}"))
    }

    #[inline]
    fn has(&mut self, node: usize) -> bool {
        if node >= self.drafts.len() {
            self.fault.get_or_insert_with(|| misuse(format!("there is no node {node}")));
        }
        node < self.drafts.len()
    }

    fn store(&mut self, piece: &str) -> std::ops::Range<u32> {
        match check_text(self.text.len() + piece.len()) {
            Err(error) if !piece.is_empty() => {
                self.fault.get_or_insert(error);
                0..0
            }
            _ => store(&mut self.text, piece),
        }
    }

    fn lay_out(mut self, root: usize) -> Result<Tree> {
        self.has(root);
        self.fault.map_or(Ok(()), Err)?;
        let mut nodes = Vec::with_capacity(self.drafts.len());
        let mut pending = vec![(root as u32, NONE)];
        while let Some((draft, parent)) = pending.pop() {
            if nodes.len() == self.drafts.len() {
                return Err(misuse("the branches form a circle".to_owned()));
            }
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
        Ok(Tree { nodes, text: self.text, traits: self.traits })
    }
}

#[cold]
fn misuse(message: String) -> Error {
    Error::new(message).because(ErrorKind::Request)
}
