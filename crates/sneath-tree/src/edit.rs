//! Pruning and reordering, in linear time.

use foldhash::HashSet;
use itertools::Itertools;

use crate::tree::joined;
use crate::{Builder, NodeId, Tree};

impl Tree {
    /// The tree of the tips whose names `keep` accepts; `None` if it accepts none.
    ///
    /// Paths keep their lengths. Where a node is left with one child their branches become one,
    /// with the label and comment of the lower, or failing that of the upper.
    ///
    /// ```
    /// let tree: sneath_tree::Tree = "((A:1,B:2)90:3,C:4,D:5);".parse()?;
    /// assert_eq!(tree.pruned(|name| name != "B").unwrap().to_string(), "(A:4,C:4,D:5);");
    /// # Ok::<(), sneath_error::Error>(())
    /// ```
    pub fn pruned(&self, keep: impl Fn(&str) -> bool) -> Option<Self> {
        // Only none, one or more matter. A kept tip counts as a fork: neither is spliced out.
        let mut kept_children = vec![0_u8; self.nodes.len()];
        for node in self.nodes().rev() {
            if self.is_tip(node) && keep(self.label(node)) {
                kept_children[node] = 2;
            }
            if let Some(parent) = self.parent(node).filter(|_| kept_children[node] > 0) {
                kept_children[parent] = kept_children[parent].saturating_add(1);
            }
        }
        let is_fork = |node: NodeId| kept_children[node] > 1;
        let root = self.nodes().find(|&node| is_fork(node))?;
        let mut builder = Builder::with_nodes_of(self);
        builder.node_mut(root).length = self.nodes[Self::ROOT].length;
        for node in self.subtree(root).skip(1).filter(|&node| is_fork(node)) {
            let (mut top, mut length) = (node, self.length(node));
            for above in self.ancestors(node).take_while(|&above| !is_fork(above)) {
                (top, length) = (above, joined(length, self.length(above)));
                if !self.is_tip(node) {
                    builder.node_mut(node).inherit(&self.nodes[above]);
                }
            }
            builder.attach(self.nodes[top].parent as usize, node, length);
        }
        Some(builder.finish(root))
    }

    /// The tree of the tips that `other` has too; `None` if there are none.
    pub fn shared_with(&self, other: &Self) -> Option<Self> {
        let names: HashSet<&str> = other.names().collect();
        self.pruned(|name| names.contains(name))
    }

    /// The same tree with the smaller clades of each node first; equal ones keep their order.
    pub fn ladderized(&self) -> Self {
        let runs = self.tip_runs();
        let mut builder = Builder::with_nodes_of(self);
        for node in self.nodes() {
            for child in self.children(node).sorted_by_key(|&child| runs[child].len()) {
                builder.attach(node, child, self.length(child));
            }
        }
        builder.finish(Self::ROOT)
    }

    /// The same tree with no node of one child.
    pub(crate) fn simplified(self) -> Self {
        if self.nodes().any(|node| self.is_unary(node)) {
            self.pruned(|_| true).expect("every tree has a tip")
        } else {
            self
        }
    }
}
