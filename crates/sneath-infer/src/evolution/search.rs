//! The sweeps: find each node's best move, apply those that go together, and repeat.

use std::borrow::Borrow;

use fearless_simd::Level;
use sneath_error::Result;
use sneath_machine::parallel;
use sneath_matrix::{Cell, Taxa, Triangle};
use sneath_tree::Tree;

use super::averages::Averages;
use super::layout::Layout;
use super::scan::{Move, Party, Scanner, Scene, parties};
use crate::forest::Forest;
use crate::meter::Meter;
use crate::topology::{Regraft, Topology, without};

/// A gain below this share of the tree's length is rounding noise.
const NOISE_SHARE: f64 = 1e-12;

/// How many edges from a move the next sweep looks. Its effect on others halves with each.
const REACH: usize = 2;

/// What a search may do. By default it goes on until no move shortens the tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits<'a> {
    /// The most sweeps. With 0, the tree is only measured.
    pub sweeps: Option<usize>,
    /// By tip. No subtree that holds a pinned tip is moved, so the splits among them stay. Tips past
    /// the end are not pinned.
    pub pinned: &'a [bool],
}

/// A topology with its balanced branch lengths.
#[derive(Clone, Debug)]
pub struct Balanced {
    /// The shape. Tips keep their numbers, but inner nodes may have moved.
    pub topology: Topology,
    /// By node, the length of the branch to each of its neighbours. It may be negative.
    pub lengths: Vec<[f64; 3]>,
}

pub(super) struct Search<C> {
    level: Level,
    topology: Topology,
    layout: Layout,
    averages: Averages<C>,
}

impl<C: Cell> Search<C> {
    pub fn new(
        level: Level,
        distances: impl Borrow<Triangle<C>>,
        topology: Topology,
    ) -> Result<Self> {
        let layout = Layout::new(&topology);
        let averages = Averages::new(distances, &layout)?;
        Ok(Self { level, topology, layout, averages })
    }

    pub fn run(mut self, limits: Limits, meter: Meter) -> Self {
        let slack = NOISE_SHARE * self.length().max(self.scale());
        let everywhere = vec![true; self.layout.places.len()];
        let mut near_changes: Option<Vec<bool>> = None;
        for _ in 0..limits.sweeps.unwrap_or(usize::MAX) {
            let watched = near_changes.take();
            let moves =
                self.sweep(watched.as_ref().unwrap_or(&everywhere), limits.pinned, slack, meter);
            if !moves.is_empty() {
                near_changes = Some(self.nodes_near(&moves));
                self.apply(&moves);
            } else if watched.is_none() {
                break;
            }
        }
        self
    }

    fn length(&self) -> f64 {
        self.layout.edges().map(|edge| self.averages.length(&self.layout, edge)).sum()
    }

    /// The size of the numbers that lengths and gains are differences of.
    fn scale(&self) -> f64 {
        self.averages.across.iter().copied().fold(0.0, f64::max)
    }

    /// The best move of each watched node, where it gains more than `slack`; the best first.
    fn sweep(&self, watched: &[bool], pinned: &[bool], slack: f64, meter: Meter) -> Vec<Move> {
        let Self { level, layout, averages, .. } = self;
        let is_due = |&place: &usize| layout.is_inner(place) && watched[layout.places[place].node];
        let places: Vec<usize> = (0..layout.places.len()).filter(is_due).collect();
        meter.start("rearranging", places.len() as u64);
        let scene = Scene { level: *level, layout, averages, pins: layout.count_below(pinned) };
        let scan = |scanner: &mut Scanner, party: &Party| {
            meter.advance(party.places.len() as u64);
            scanner.best_moves(&scene, party)
        };
        let steps = 3 * layout.places.len();
        let mut moves =
            parallel::map_with(parties(layout, &places).iter(), steps, Scanner::default, scan)
                .concat();
        moves.retain(|found| found.gain > slack);
        moves.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        moves
    }

    /// Applies as many of `moves` as shorten the tree together.
    ///
    /// Moves whose ends are apart still shift each other's gains a little. If that spoils the batch,
    /// its better half is tried, down to the best move alone, whose gain is exact.
    fn apply(&mut self, moves: &[Move]) {
        let (before, wanted) = (self.topology.clone(), self.length() - 0.5 * moves[0].gain);
        let mut batch = self.apply_independent(moves);
        loop {
            self.layout = Layout::new(&self.topology);
            self.averages.update(&self.layout);
            if batch.len() == 1 || self.length() < wanted {
                return;
            }
            self.topology.clone_from(&before);
            batch.truncate(batch.len() / 2);
            batch.iter().for_each(|&regraft| self.topology.apply(regraft));
        }
    }

    /// Applies to the topology each of `moves` that relinks no node that an earlier one did, and
    /// returns those. What lies between the two ends of a move has next to no effect on its gain.
    fn apply_independent(&mut self, moves: &[Move]) -> Vec<Regraft> {
        let layout = &self.layout;
        let node = |place: usize| layout.places[place].node;
        let (mut claimed, mut batch) = (vec![false; layout.places.len()], Vec::new());
        for found in moves {
            let regraft = Regraft {
                node: node(found.place),
                subtree: node(layout.other_end(found.subtree, found.place)),
                target: [found.target, layout.places[found.target].parent].map(node),
            };
            let relinked = self.relinked(found);
            // An earlier move may have carried the target into the subtree that is to go there.
            if relinked.iter().all(|&node| !claimed[node])
                && self.topology.can_apply(regraft, found.subtree != found.place)
            {
                relinked.iter().for_each(|&node| claimed[node] = true);
                self.topology.apply(regraft);
                batch.push(regraft);
            }
        }
        batch
    }

    /// The nodes whose neighbours a move changes.
    fn relinked(&self, found: &Move) -> [usize; 5] {
        let layout = &self.layout;
        let left = without(layout.edges_at(found.place), found.subtree);
        let [a, b] = left.map(|edge| layout.other_end(edge, found.place));
        let places = [found.place, a, b, found.target, layout.places[found.target].parent];
        places.map(|place| layout.places[place].node)
    }

    /// Marks the nodes within [`REACH`] of any of `moves`.
    fn nodes_near(&self, moves: &[Move]) -> Vec<bool> {
        let mut near = vec![false; self.layout.places.len()];
        let mut frontier: Vec<usize> =
            moves.iter().flat_map(|found| self.relinked(found)).collect();
        for _ in 0..=REACH {
            frontier.retain(|&node| !std::mem::replace(&mut near[node], true));
            frontier = frontier.iter().flat_map(|&node| self.topology.around(node)).collect();
        }
        near
    }

    pub fn into_balanced(self) -> Balanced {
        let Self { topology, layout, averages, .. } = self;
        let mut lengths = vec![[0.0; 3]; layout.places.len()];
        for edge in layout.edges() {
            let [below, above] =
                [edge, layout.places[edge].parent].map(|end| layout.places[end].node);
            let length = averages.length(&layout, edge);
            for (node, other) in [(below, above), (above, below)] {
                let sides = lengths[node].iter_mut().zip(topology.around(node));
                sides.filter(|(_, next)| *next == other).for_each(|(side, _)| *side = length);
            }
        }
        Balanced { topology, lengths }
    }

    pub fn into_tree(self, taxa: &Taxa) -> Tree {
        let layout = &self.layout;
        let mut forest = Forest::new(taxa.ranks());
        let mut made = vec![0; layout.places.len()];
        let branch = |made: &[usize], edge| (made[edge], self.averages.length(layout, edge));
        for edge in layout.edges().rev() {
            made[edge] = layout.places[edge].taxon.unwrap_or_else(|| {
                let [_, a, b] = layout.edges_at(edge);
                forest.join([branch(&made, a), branch(&made, b)])
            });
        }
        forest.join(layout.edges_at(Layout::ROOT).map(|edge| branch(&made, edge)));
        let scale = self.scale();
        forest.into_tree(taxa, |_| scale)
    }
}
