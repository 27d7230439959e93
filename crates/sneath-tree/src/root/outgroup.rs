//! Rooting on an outgroup, in O(n).

use std::ops::Range;

use itertools::Itertools;
use sneath_error::{Error, Result};

use super::Unrooted;
use crate::{Builder, NodeId, Tree};

/// Roots halfway along the branch that parts the tips that `is_outgroup` accepts from the rest.
///
/// An outgroup made of whole subtrees of one polytomy gets a new branch of length 0. Any other that
/// no branch parts is refused, naming the fewest tips that stand in the way.
pub fn outgroup(tree: Tree, is_outgroup: impl Fn(&str) -> bool) -> Result<Tree> {
    root_on(tree, &is_outgroup)
}

fn root_on(tree: Tree, is_outgroup: &dyn Fn(&str) -> bool) -> Result<Tree> {
    let unrooted = Unrooted::new(tree);
    let tree = &unrooted.tree;
    let census = Census::new(tree, is_outgroup);
    match census.below[Tree::ROOT] {
        Tips { outgroup: 0, .. } => return Err(Error::new("no tip is in the outgroup")),
        Tips { ingroup: 0, .. } => {
            return Err(Error::new("the outgroup holds every tip, which leaves no ingroup"));
        }
        _ => {}
    }
    let forks = tree.nodes().filter(|&node| !tree.is_tip(node));
    let fork = forks.min_by_key(|&fork| census.intruders(fork)).expect("two tips have a fork");
    if census.intruders(fork) > 0 {
        return Err(census.not_monophyletic(fork));
    }
    let (outward, inward): (Vec<_>, Vec<_>) =
        census.sides(fork).partition(|(_, tips)| tips.outgroup > 0);
    if let ([(branch, _)], _) | (_, [(branch, _)]) = (&outward[..], &inward[..]) {
        return Ok(unrooted.rooted_halfway(*branch));
    }
    let children = if outward.iter().any(|&(branch, _)| branch == fork) { inward } else { outward };
    let children = children.into_iter().map(|(child, _)| child).collect_vec();
    root_on(gathered(tree, fork, &children), is_outgroup)
}

/// The tree with `children` of `fork`, which are in order, moved below a new node of no length.
fn gathered(tree: &Tree, fork: NodeId, children: &[NodeId]) -> Tree {
    let mut builder = Builder::with_nodes_of(tree);
    let group = builder.node("");
    builder.attach(fork, group, tree.length(children[0]).map(|_| 0.0));
    for (node, parent) in tree.branches() {
        let is_moved = parent == fork && children.binary_search(&node).is_ok();
        builder.attach(if is_moved { group } else { parent }, node, tree.length(node));
    }
    builder.finish(Tree::ROOT)
}

#[derive(Clone, Copy, Default)]
struct Tips {
    outgroup: u32,
    ingroup: u32,
}

struct Census<'a> {
    tree: &'a Tree,
    below: Vec<Tips>,
}

impl<'a> Census<'a> {
    fn new(tree: &'a Tree, is_outgroup: impl Fn(&str) -> bool) -> Self {
        let mut below = vec![Tips::default(); tree.nodes().len()];
        for tip in tree.tips() {
            let outgroup = u32::from(is_outgroup(tree.label(tip)));
            below[tip] = Tips { outgroup, ingroup: 1 - outgroup };
        }
        for (node, parent) in tree.branches().rev() {
            below[parent].outgroup += below[node].outgroup;
            below[parent].ingroup += below[node].ingroup;
        }
        Self { tree, below }
    }

    /// Each branch at `fork`, by the node below it, with the tips beyond it.
    fn sides(&self, fork: NodeId) -> impl Iterator<Item = (NodeId, Tips)> {
        let (all, inside) = (self.below[Tree::ROOT], self.below[fork]);
        let outside = Tips {
            outgroup: all.outgroup - inside.outgroup,
            ingroup: all.ingroup - inside.ingroup,
        };
        let upward = self.tree.parent(fork).map(|_| (fork, outside));
        self.tree.children(fork).map(|child| (child, self.below[child])).chain(upward)
    }

    /// How many ingroup tips share a side of `fork` with the outgroup.
    fn intruders(&self, fork: NodeId) -> u32 {
        self.sides(fork).filter(|(_, tips)| tips.outgroup > 0).map(|(_, tips)| tips.ingroup).sum()
    }

    fn not_monophyletic(&self, fork: NodeId) -> Error {
        const SHOWN: usize = 10;
        let tree = self.tree;
        let beyond = |branch: NodeId| -> [Range<NodeId>; 2] {
            let subtree = tree.subtree(branch);
            if branch == fork { [0..fork, subtree.end..tree.nodes().end] } else { [subtree, 0..0] }
        };
        let mixed = self.sides(fork).filter(|(_, tips)| tips.outgroup > 0);
        let nodes = mixed.flat_map(|(branch, _)| beyond(branch)).flatten();
        let intruders = nodes.filter(|&node| tree.is_tip(node) && self.below[node].ingroup > 0);
        let mut names =
            intruders.take(SHOWN).map(|tip| format!("'{}'", tree.label(tip))).join(", ");
        if let more @ 1.. = (self.intruders(fork) as usize).saturating_sub(SHOWN) {
            names += &format!(" and {more} more");
        }
        Error::new(format!("the outgroup is not monophyletic: among it stand {names}"))
            .help("add them to the outgroup, or name fewer taxa")
    }
}
