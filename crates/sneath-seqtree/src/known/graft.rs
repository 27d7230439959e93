//! Putting the new samples on the given tree, which keeps all that it had.
//!
//! In the finished shape, the branches with given tips on both sides form *runs* from one old fork
//! to the next, and the new clades hang from those. A run is an old branch, or several in a row, as
//! at a root, or an arbitrary part of a polytomy.

use foldhash::HashMap;
use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_tree::{Builder, NodeId, Tree};

use super::Known;
use crate::Refusal;
use crate::fitted::Fitted;
use crate::shape::Shape;

/// Old lengths that are this many times shorter or longer than the fitted are in other units.
const OTHER_UNITS: f64 = 20.0;

/// The given tips behind a branch, as their least rank and their number. No two clades of one tree
/// agree in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Clade(u32, u32);

impl Clade {
    const EMPTY: Self = Self(u32::MAX, 0);

    fn of_tip(rank: Option<usize>) -> Self {
        rank.map_or(Self::EMPTY, |rank| Self(rank as u32, 1))
    }

    fn with(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1 + other.1)
    }
}

/// A new clade: its fork in the shape, and its own top node.
#[derive(Clone, Copy, Debug)]
struct Scion {
    fork: usize,
    top: usize,
}

/// What is added to the given tree.
#[derive(Default)]
struct Additions {
    /// On the branch above an old node, so far from the top of that branch.
    on_branches: Vec<(NodeId, f64, Scion)>,
    at_forks: Vec<(NodeId, Scion)>,
    /// The branch in the shape that an old branch takes its support from.
    supports: Vec<usize>,
    /// The lengths of the runs that were fitted: as they were given, and as they were found.
    totals: (f64, f64),
}

impl Known<'_> {
    /// The given tree with the new samples. If it has no lengths, it gets the fitted ones.
    pub fn graft(&self, fitted: &Fitted) -> Result<Tree> {
        let tree = self.tree;
        let mut lengths = tree.nodes().map(|node| tree.length(node)).collect_vec();
        let mut added = self.additions(fitted, &mut lengths);
        let (given, found) = added.totals;
        if given.min(found) > 0.0 && given.max(found) > OTHER_UNITS * given.min(found) {
            let message = format!(
                "the tree's lengths are not in the units of these distances: branches that it gives \
                 {given:.3e} in all measure {found:.3e}"
            );
            return Err(Error::new(message).because(Refusal::OtherUnits));
        }
        let mut builder = Builder::default();
        for node in tree.nodes() {
            match tree.label(node) {
                "" => builder.node(&fitted.support(added.supports[node])),
                label => builder.node(label),
            };
            builder.set_comment(node, tree.comment(node));
        }
        added.on_branches.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut on_branches = added.on_branches.into_iter().peekable();
        for (node, mut parent) in tree.branches() {
            let mut passed = None;
            while let Some((_, offset, scion)) = on_branches.next_if(|next| next.0 == node) {
                if passed != Some(offset) {
                    // Seen from the old root, the branch above the fork is one of its other two.
                    let toward_root = match tree.subtree(node).contains(&self.first()) {
                        true => fitted.shape.sibling(scion.top).unwrap_or(scion.fork),
                        false => scion.fork,
                    };
                    let fork = builder.node(&fitted.support(toward_root));
                    builder.attach(parent, fork, Some(offset - passed.unwrap_or(0.0)));
                    (parent, passed) = (fork, Some(offset));
                }
                added.at_forks.push((parent, scion));
            }
            let passed = passed.unwrap_or(0.0);
            builder.attach(parent, node, lengths[node].map(|length| length - passed));
        }
        for (parent, Scion { fork, top }) in added.at_forks {
            fitted.copy(&mut builder, parent, fork, [top]);
        }
        let mut grafted = builder.finish(Tree::ROOT);
        grafted.set_length(Tree::ROOT, tree.length(Tree::ROOT));
        Ok(grafted)
    }

    /// Fills in the `lengths` that are absent.
    fn additions(&self, fitted: &Fitted, lengths: &mut [Option<f64>]) -> Additions {
        let (shape, mut added) = (fitted.shape, Additions::default());
        added.supports = vec![Shape::ROOT; lengths.len()];
        let (old, far_ends) = self.clades();
        let clades = clades(shape, fitted.roster.given);
        let mut run = Vec::new();
        let mut pending = vec![(Shape::CROWN, self.first(), 0.0)];
        while let Some((start, near_end, inherited)) = pending.pop() {
            let (mut end, mut total, mut scions) = (start, fitted.lengths[start], Vec::new());
            while let Some(children) = shape.children(end)
                && let Some(side) = children.iter().position(|&child| clades[child] == Clade::EMPTY)
            {
                scions.push((total, Scion { fork: end, top: children[side] }));
                end = children[1 - side];
                total += fitted.lengths[end];
            }
            let far_end = far_ends.get(&clades[end]).copied();
            // A part of a polytomy is no branch, so it hands its length on to those beyond it.
            let (fork, handed) = far_end.map_or((near_end, inherited + total), |fork| (fork, 0.0));
            let children = shape.children(end).into_iter().flatten();
            pending.extend(children.map(|child| (child, fork, handed)));
            // The old branches of the run from its near end, each as the node at its far end.
            let inward = std::iter::successors(far_end, |&node| Some(self.toward[node]));
            run.clear();
            run.extend(inward.take_while(|&node| old[node] == clades[end]));
            run.reverse();
            let branch = |node: NodeId| node.max(self.toward[node]);
            for &node in &run {
                lengths[branch(node)].get_or_insert((inherited + total) / run.len() as f64);
                let is_inverted = branch(node) != node;
                added.supports[branch(node)] = if is_inverted { start } else { end };
            }
            let length = |node: NodeId| lengths[branch(node)].unwrap_or(0.0).max(0.0);
            let old_total: f64 = run.iter().map(|&node| length(node)).sum();
            if total.is_finite() && !run.is_empty() {
                added.totals = (added.totals.0 + old_total, added.totals.1 + total);
            }
            for (along, scion) in scions {
                if old_total == 0.0 {
                    let fork = if start == Shape::CROWN { run[0] } else { near_end };
                    added.at_forks.push((fork, scion));
                    continue;
                }
                let mut left =
                    match shape.rank(scion.top).and_then(|rank| fitted.roster.original(rank)) {
                        // Copies belong at their original, whatever length it was given.
                        Some(original) => {
                            if original == 0 {
                                0.0
                            } else {
                                old_total
                            }
                        }
                        None if total > 0.0 => along / total * old_total,
                        None => 0.0,
                    };
                let mut branches = run.iter().copied().peekable();
                while let Some(node) = branches.next() {
                    if left <= length(node) || branches.peek().is_none() {
                        let along = left.min(length(node));
                        let offset =
                            if branch(node) == node { along } else { length(node) - along };
                        added.on_branches.push((branch(node), offset, scion));
                        break;
                    }
                    left -= length(node);
                }
            }
        }
        added
    }

    /// The clade behind each old node, and the fork or tip at which each clade begins.
    fn clades(&self) -> (Vec<Clade>, HashMap<Clade, NodeId>) {
        let mut clades = vec![Clade::EMPTY; self.ranks.len()];
        let mut far_ends = HashMap::with_capacity_and_hasher(clades.len(), Default::default());
        for &node in &self.inward {
            let own = Clade::of_tip(self.ranks[node]);
            clades[node] = self.behind(node).fold(own, |clade, next| clade.with(clades[next]));
            far_ends.entry(clades[node]).or_insert(node);
        }
        (clades, far_ends)
    }

    /// The tip of rank 0.
    fn first(&self) -> NodeId {
        self.inward.last().map_or(Tree::ROOT, |&last| self.toward[last])
    }
}

/// The clade of given tips below each node of `shape`.
fn clades(shape: &Shape, given: usize) -> Vec<Clade> {
    let mut clades = vec![Clade::EMPTY; shape.size()];
    for node in shape.branches().rev() {
        clades[node] = match shape.children(node) {
            Some([left, right]) => clades[left].with(clades[right]),
            None => Clade::of_tip(shape.rank(node).filter(|&rank| rank < given)),
        };
    }
    clades
}
