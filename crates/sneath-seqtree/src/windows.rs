//! Cutting a tree into small connected regions that can be worked on apart.

use crate::roster::Roster;
use crate::shape::Shape;

/// A flaw counts against a tip as much as being so many branches further away.
const BRANCHES_PER_FLAW: u32 = 4;

/// A division of a tree's forks into windows, each known by its top node.
///
/// A window's *leaves* are what hangs from its forks: tips, the tops of other windows, subtrees too
/// small to open, and the rest of the tree above. Rearranging a window changes no other.
pub(crate) struct Windows<'a> {
    pub shape: &'a Shape,
    /// The windows that have something to do.
    pub tops: Vec<usize>,
    /// Subtrees with at most so many tips stay closed.
    scale: usize,
    is_top: Vec<bool>,
    /// Whether a subtree holds a tip of the given tree, and so may not move.
    pinned: Vec<bool>,
    nearest_below: Vec<Nearest>,
    nearest_above: Vec<Nearest>,
}

/// The branches to a tip, then its rank, so that the least is the best to stand for its side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Nearest(u32, u32);

impl Nearest {
    fn of_either(one: Self, other: Self) -> Self {
        let Self(branches, rank) = one.min(other);
        Self(branches + 1, rank)
    }
}

impl<'a> Windows<'a> {
    /// Windows of `leaves` leaves or up to twice as many, and one for what is left at the root.
    /// Ranks below `pinned` keep their splits, so windows with nothing else are left out.
    pub fn new(
        shape: &'a Shape,
        roster: &Roster,
        pinned: usize,
        scale: usize,
        leaves: usize,
    ) -> Self {
        let size = shape.size();
        let mut windows = Self {
            shape,
            tops: Vec::new(),
            scale,
            is_top: vec![false; size],
            pinned: vec![false; size],
            nearest_below: vec![Nearest::default(); size],
            nearest_above: vec![Nearest::default(); size],
        };
        windows.find_nearest(roster);
        windows.pinned[Shape::ROOT] = pinned > 0;
        // For each node, its leaves that are in no window yet, and whether one of them may move.
        let mut open = vec![(1_u32, false); size];
        for node in shape.branches().rev() {
            let children = shape.children(node);
            windows.pinned[node] = match children {
                Some([left, right]) => windows.pinned[left] || windows.pinned[right],
                None => shape.rank(node).is_some_and(|rank| rank < pinned),
            };
            open[node].1 = !windows.pinned[node];
            let Some([left, right]) = children.filter(|_| shape.tips_below(node) > scale) else {
                continue;
            };
            let (count, moves) = (open[left].0 + open[right].0, open[left].1 || open[right].1);
            if count as usize >= leaves || node == Shape::CROWN {
                windows.is_top[node] = true;
                windows.tops.extend(moves.then_some(node));
            } else {
                open[node] = (count, moves);
            }
        }
        windows
    }

    fn find_nearest(&mut self, roster: &Roster) {
        let Self { shape, nearest_below: below, nearest_above: above, .. } = self;
        for node in (0..shape.size()).rev() {
            below[node] = match (shape.rank(node), shape.children(node)) {
                (_, Some([left, right])) => Nearest::of_either(below[left], below[right]),
                (rank, None) => {
                    let rank = rank.unwrap_or_default();
                    Nearest(u32::from(roster.flaws[rank]) * BRANCHES_PER_FLAW, rank as u32)
                }
            };
        }
        for node in shape.branches() {
            above[node] = match shape.sibling(node) {
                Some(sibling) => Nearest::of_either(above[shape.parent(node)], below[sibling]),
                None => below[Shape::ROOT],
            };
        }
    }

    /// Whether `node`, a child of one of a window's forks, is a fork of that window too.
    pub fn continues(&self, node: usize) -> bool {
        !self.is_top[node] && self.shape.tips_below(node) > self.scale
    }

    pub fn is_pinned(&self, node: usize) -> bool {
        self.pinned[node]
    }

    /// The rank of the tip that best stands for all behind `node`, seen from its neighbour `from`.
    pub fn nearest_behind(&self, from: usize, node: usize) -> usize {
        (if from < node { self.nearest_below[node] } else { self.nearest_above[from] }).1 as usize
    }

    /// For each node, the top of the window that it is a fork or a leaf of.
    pub fn tops_by_node(&self) -> Vec<u32> {
        let mut tops = vec![Shape::CROWN as u32; self.shape.size()];
        for node in self.shape.branches().skip(1) {
            tops[node] =
                if self.is_top[node] { node as u32 } else { tops[self.shape.parent(node)] };
        }
        tops
    }
}
