//! The best of all the moves that take an inner node elsewhere, in O(n).
//!
//! The node joins three subtrees, and a move into one of them takes either of the other two along.
//! Nodes that lie in one small clade all see the rest of the tree alike. So each walks the clade on
//! its own, and then they walk the rest together, in the lanes of one vector.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use itertools::izip;
use sneath_matrix::Cell;

use super::averages::Averages;
use super::layout::{Fork, Layout};
use super::walk::{Arrival, Found, Lanes, Walk};
use crate::slots::LANES;
use crate::topology::without;

/// The nodes that one vector has room for.
const PARTY: usize = LANES / 2;

/// What a subtree that may not move is taken to cost where it is.
const UNBEATABLE: f64 = f64::NEG_INFINITY;

/// Takes the inner node at `place`, with the subtree behind its edge `subtree`, to `target`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    /// How much shorter the tree gets; negative if it gets longer.
    pub gain: f64,
    pub place: usize,
    pub subtree: usize,
    pub target: usize,
}

/// Inner nodes that walk together.
#[derive(Debug)]
pub(super) struct Party<'a> {
    pub places: &'a [usize],
    /// The top of the least clade that holds them.
    top: usize,
}

/// Groups `places`, which are in order, wherever that saves steps.
pub(super) fn parties<'a>(layout: &Layout, mut places: &'a [usize]) -> Vec<Party<'a>> {
    let mut parties = Vec::new();
    while let Some(&first) = places.first() {
        let (mut top, mut size) = (first, 1);
        while let Some(&next) = places.get(size).filter(|_| size < PARTY) {
            let wider = layout.common_top(top, next);
            // A party walks the whole tree once, and its clade again for each further node.
            if size * layout.size(wider) - (size - 1) * layout.size(top) > layout.places.len() {
                break;
            }
            (top, size) = (wider, size + 1);
        }
        parties.extend(places.split_off(..size).map(|places| Party { places, top }));
    }
    parties
}

/// The tree as one sweep sees it.
pub(super) struct Scene<'a, C> {
    pub level: Level,
    pub layout: &'a Layout,
    pub averages: &'a Averages<C>,
    /// By place, how many pinned tips are below.
    pub pins: Vec<usize>,
}

/// One thread's working space.
#[derive(Debug, Default)]
pub(super) struct Scanner {
    spares: [Vec<f64>; LANES],
    outside: Vec<Fork>,
    inside: Vec<Fork>,
    walk: Walk,
}

impl Scanner {
    /// The best move of each node of a party.
    pub fn best_moves<C: Cell>(&mut self, scene: &Scene<C>, party: &Party) -> Vec<Move> {
        self.walk.ahead.resize(scene.layout.places.len(), Default::default());
        self.walk.stack.resize(scene.layout.places.len() / 2 + 1, Arrival::default());
        dispatch!(scene.level, simd => self.scan(simd, scene, party))
    }

    #[inline(always)]
    fn scan<S: Simd, C: Cell>(&mut self, simd: S, scene: &Scene<C>, party: &Party) -> Vec<Move> {
        let Self { spares, outside, inside, walk } = self;
        let Scene { layout, averages, .. } = *scene;
        let node = |place: usize| layout.places[place].node;
        let mut rows: [&[f64]; LANES] = [&[]; LANES];
        for (lane, row, spare) in izip!(0.., &mut rows, spares) {
            let place = party.places[lane / 2 % party.places.len()];
            *row = averages.row(node(layout.edges_at(place)[1 + lane % 2]), spare);
        }
        walk.load(simd, rows, &averages.places);
        layout.forks_above(party.top, Layout::ROOT, outside);
        walk.look_ahead(simd, outside);

        let mut moves = Vec::with_capacity(PARTY);
        let (mut at_top, mut staying) = (Arrival::default(), [UNBEATABLE; LANES]);
        for (own, &place) in (0..).step_by(2).zip(party.places) {
            let mut best = Move { gain: f64::NEG_INFINITY, place, subtree: place, target: place };
            let edges = layout.edges_at(place);
            // The way up comes first, while `ahead` still has what was loaded.
            for edge in edges {
                let movable = without(edges, edge);
                let forks = if edge == place {
                    layout.forks_above(edge, party.top, inside);
                    &inside[..]
                } else {
                    let [p, q] = movable.map(|edge| averages.by_taxon(node(edge)));
                    for tip in layout.tips(edge) {
                        let lanes = &mut walk.ahead[tip.place as usize].0;
                        (lanes[own], lanes[own + 1]) = (p(tip.taxon), q(tip.taxon));
                    }
                    layout.forks(edge)
                };
                walk.look_ahead(simd, forks);
                let costs = scene.set_out(walk, place, edge, own);
                best.improve(&walk.best(simd, forks, costs, &averages.across), own, movable);
                if edge == place {
                    // The edge above the clade is the one whose fork the walk has yet to take.
                    for lane in own..own + 2 {
                        at_top.behind[lane] = walk.stack[0].behind[lane];
                        at_top.weight[lane] = walk.stack[0].weight[lane];
                        staying[lane] = costs[lane];
                    }
                }
            }
            moves.push(best);
        }

        walk.stack[0] = at_top;
        let found = walk.best(simd, outside, staying, &averages.across);
        for (own, best) in (0..).step_by(2).zip(&mut moves) {
            let [_, a, b] = layout.edges_at(best.place);
            best.improve(&found, own, [a, b]);
        }
        moves
    }
}

impl<C: Cell> Scene<'_, C> {
    /// Starts `walk` from `place` along `edge`, for the other two subtrees, which have the lanes
    /// from `own` on. Returns what they cost where they are.
    #[inline(always)]
    fn set_out(&self, walk: &mut Walk, place: usize, edge: usize, own: usize) -> Lanes {
        let between = self.averages.between(self.layout, place, edge);
        walk.stack[0] = Arrival { behind: [between; LANES], weight: [0.5; LANES] };
        let lead = walk.ahead[edge].0[own] - walk.ahead[edge].0[own + 1];
        let mut costs = [UNBEATABLE; LANES];
        let movable = without(self.layout.edges_at(place), edge);
        for (cost, subtree, lead) in izip!(&mut costs[own..], movable, [lead, -lead]) {
            let none_behind = if subtree == place { self.pins[Layout::ROOT] } else { 0 };
            if self.pins[subtree] == none_behind {
                *cost = between + lead;
            }
        }
        costs
    }
}

impl Move {
    /// Takes what the `subtrees` in the lanes from `own` on have found, if it is better.
    #[inline(always)]
    fn improve(&mut self, found: &Found, own: usize, subtrees: [usize; 2]) {
        for (subtree, gain, &target) in izip!(subtrees, &found.gains[own..], &found.targets[own..])
        {
            if 0.5 * gain > self.gain {
                *self = Self { gain: 0.5 * gain, subtree, target: target as usize, ..*self };
            }
        }
    }
}
