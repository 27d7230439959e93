//! Pruning, collapsing and reordering.

use foldhash::HashSet;
use itertools::Itertools;

use crate::annotation::without_supports;
use crate::tree::joined;
use crate::{Builder, NodeId, Tree};

impl Tree {
    /// The tree of the tips whose names `keep` accepts; `None` if it accepts none.
    ///
    /// Paths keep their lengths. Where a node is left with one child their branches become one,
    /// with the support and comment of the lower, or failing that of the upper.
    ///
    /// ```
    /// let tree: sneath_tree::Tree = "((A:1,B:2)90:3,C:4,D:5);".parse()?;
    /// assert_eq!(tree.pruned(|name| name != "B").unwrap().to_string(), "(A:4,C:4,D:5);");
    /// # Ok::<(), sneath_error::Error>(())
    /// ```
    pub fn pruned(&self, keep: impl Fn(&str) -> bool) -> Option<Self> {
        self.pruned_to(|tip| keep(self.label(tip)))
    }

    /// As [`pruned`](Self::pruned), for tips that are known by their numbers.
    pub fn pruned_to(&self, keep: impl Fn(NodeId) -> bool) -> Option<Self> {
        // Only none, one or more matter. A kept tip counts as a fork: neither is spliced out.
        let mut kept_children = vec![0_u8; self.nodes.len()];
        for node in self.nodes().rev() {
            if self.is_tip(node) && keep(node) {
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
        // On a root, a support such as `[91]` would be read as the tree's weight.
        if let Some(rest) = without_supports(self.comment(root)).filter(|_| root != Self::ROOT) {
            builder.set_comment(root, &rest);
        }
        for node in self.subtree(root).skip(1).filter(|&node| is_fork(node)) {
            let (mut top, mut length) = (node, self.length(node));
            for above in self.ancestors(node).take_while(|&above| !is_fork(above)) {
                (top, length) = (above, joined(length, self.length(above)));
            }
            if top != node {
                let chain = self.ancestors(node).take_while(|&above| above >= top);
                builder.carry(self, node, std::iter::once(node).chain(chain));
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

    /// The lowest node with all of `nodes` in its subtree; `None` if there are none.
    pub fn common_ancestor(&self, nodes: impl IntoIterator<Item = NodeId>) -> Option<NodeId> {
        let (first, last) = nodes.into_iter().minmax().into_option()?;
        let mut upwards = std::iter::once(first).chain(self.ancestors(first));
        upwards.find(|&node| self.subtree(node).contains(&last))
    }

    /// The tree without the inner branches above the nodes that `is_weak` accepts, which leaves
    /// polytomies. A lost length is added to the branches below, so every node keeps its depth.
    pub fn collapsed(&self, is_weak: impl Fn(NodeId) -> bool) -> Self {
        let mut builder = Builder::with_nodes_of(self);
        // For each node: the one that its children now hang from, and how far above it that is.
        let mut hosts = Vec::with_capacity(self.nodes.len());
        hosts.push((Self::ROOT, 0.0));
        for (node, parent) in self.branches() {
            let (host, climb) = hosts[parent];
            let length = self.length(node).and_then(|own| joined(Some(own), Some(climb)));
            if !self.is_tip(node) && is_weak(node) {
                hosts.push((host, length.unwrap_or(climb)));
            } else {
                hosts.push((node, 0.0));
                builder.attach(host, node, length);
            }
        }
        builder.finish(Self::ROOT)
    }

    /// The same tree with the smaller clades of each node first; equal ones keep their order.
    pub fn ladderized(&self) -> Self {
        let runs = self.tip_runs();
        let (mut builder, mut children) = (Builder::with_nodes_of(self), Vec::new());
        for node in self.nodes() {
            children.extend(self.children(node));
            children.sort_by_key(|&child| runs[child].len());
            children.drain(..).for_each(|child| builder.attach(node, child, self.length(child)));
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
