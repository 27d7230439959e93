//! The best of all the moves that take one inner node elsewhere, in O(n).
//!
//! The node joins three subtrees. A move into one of them takes either of the other two along, so
//! both are priced at once, in two lanes. A subtree X on an edge whose sides are U and F makes a
//! tree of length ½[Δ(X,U) + Δ(X,F) − Δ(U,F)] plus a constant, where U has lost X: k edges away,
//! that shifts Δ(U,F) by 2^−k times the difference between the two lanes' averages to F.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x2, f64x4};
use sneath_matrix::Cell;

use super::averages::Averages;
use super::layout::{Fork, Layout, Tip};
use crate::topology::without;

/// Takes the inner node at `place`, with the subtree behind its edge `subtree`, to `target`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Move {
    /// How much shorter the tree gets; negative if it gets longer.
    pub gain: f64,
    pub place: usize,
    pub subtree: usize,
    pub target: usize,
}

/// One thread's working space.
#[derive(Debug, Default)]
pub(super) struct Scanner {
    rows: [Vec<f64>; 3],
    forks: Vec<Fork>,
    walk: Walk,
}

/// The averages from the two movable subtrees to either side of an edge.
#[derive(Debug, Default)]
struct Walk {
    /// By edge.
    ahead: Vec<[f64; 2]>,
    /// A stack for the forks still to come: the two averages, then the weight 2^−k for each.
    behind: Vec<[f64; 4]>,
}

impl Scanner {
    pub fn best_move<C: Cell>(
        &mut self,
        level: Level,
        layout: &Layout,
        averages: &Averages<C>,
        place: usize,
        may_move: [bool; 3],
    ) -> Move {
        let Self { rows: [x, y, z], forks: forks_above, walk } = self;
        walk.ahead.resize(layout.places.len(), [0.0; 2]);
        walk.behind.resize(layout.places.len(), [0.0; 4]);
        let edges = layout.edges_at(place);
        // A copy brings a row into the cache much faster than the scattered reads below would.
        let copy = |side: usize, spare| averages.copy_row(&layout.places[edges[side]], spare);
        let rows = [averages.row(&layout.places[edges[0]], x), copy(1, y), copy(2, z)];
        let mut best = Move { gain: f64::NEG_INFINITY, place, ..Move::default() };
        for (side, edge) in edges.into_iter().enumerate() {
            let movable = without([0, 1, 2], side);
            let free = movable.map(|side| may_move[side]);
            if free == [false; 2] {
                continue;
            }
            let (tips, forks) = if edge == place {
                layout.forks_above(edge, forks_above);
                (layout.tips_above(edge), &forks_above[..])
            } else {
                ([layout.tips(edge), &[]], layout.forks(edge))
            };
            let [p, q] = movable.map(|side| rows[side]);
            tips.into_iter().for_each(|tips| gather(&mut walk.ahead, tips, p, q));
            let between = averages.between(layout, place, edge);
            let (gain, target, lane) = dispatch!(level, simd => walk.best(simd, edge, between, free, forks, &averages.across));
            if gain > best.gain {
                best = Move { gain, place, subtree: edges[movable[lane]], target };
            }
        }
        best
    }
}

fn gather(ahead: &mut [[f64; 2]], tips: &[Tip], p: &[f64], q: &[f64]) {
    for tip in tips {
        ahead[tip.place as usize] = [p[tip.taxon as usize], q[tip.taxon as usize]];
    }
}

impl Walk {
    /// The largest gain among the edges beyond `start`, with its edge and lane. `ahead` must hold
    /// the tips' values, and `between` is the average between the two movable subtrees.
    #[inline(always)]
    fn best<S: Simd>(
        &mut self,
        simd: S,
        start: usize,
        between: f64,
        free: [bool; 2],
        forks: &[Fork],
        across: &[f64],
    ) -> (f64, usize, usize) {
        let (ahead, behind) = (&mut self.ahead[..across.len()], &mut self.behind[..across.len()]);
        for fork in forks.iter().rev() {
            let [edge, a, b] = fork.edges.map(|edge| edge as usize);
            let sum = f64x2::load_array(simd, ahead[a]) + f64x2::load_array(simd, ahead[b]);
            ahead[edge] = (sum * 0.5).to_array();
        }
        behind[0] = [between, between, 0.5, 0.5];
        let mut top = 1;
        let lead = ahead[start][0] - ahead[start][1];
        let staying = [(0, between + lead), (1, between - lead)]
            .map(|(lane, cost)| if free[lane] { cost } else { f64::NEG_INFINITY });
        let staying = f64x2::load_array(simd, staying);
        let staying = staying.combine(staying);
        let mut best = (f64::NEG_INFINITY, start, 0);
        let mut to_beat = f64x4::splat(simd, best.0);
        for fork in forks {
            let [_, a, b] = fork.edges.map(|edge| edge as usize);
            top -= 1;
            let (before, weight) = (f64x4::load_array(simd, behind[top]) * 0.5).split();
            let ahead_a = f64x2::load_array(simd, ahead[a]);
            let ahead_b = f64x2::load_array(simd, ahead[b]);
            let (behind_a, behind_b) = (before + ahead_b * 0.5, before + ahead_a * 0.5);
            behind[top] = behind_b.combine(weight).to_array();
            top += usize::from(fork.goes_on[1]);
            behind[top] = behind_a.combine(weight).to_array();
            top += usize::from(fork.goes_on[0]);

            let ahead = ahead_a.combine(ahead_b);
            let shift = (ahead - ahead.slide_within_blocks::<1>(ahead)) * weight.combine(weight);
            let across = f64x2::splat(simd, across[a]).combine(f64x2::splat(simd, across[b]));
            let gains = staying - (behind_a.combine(behind_b) + ahead - across + shift);
            if gains.simd_gt(to_beat).any_true() {
                for (lane, gain) in gains.to_array().into_iter().enumerate() {
                    if gain > best.0 {
                        best = (gain, [a, b][lane / 2], lane % 2);
                    }
                }
                to_beat = f64x4::splat(simd, best.0);
            }
        }
        (0.5 * best.0, best.1, best.2)
    }
}
