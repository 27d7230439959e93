//! The gain of moving subtrees to each edge that a walk passes.
//!
//! A subtree X on an edge whose sides are U and F makes a tree of length
//! ½[Δ(X,U) + Δ(X,F) − Δ(U,F)] plus a constant, where U has lost X. If X had the sister S and is k
//! edges away, that loss shifts Δ(U,F) by 2^−k·[Δ(S,F) − Δ(X,F)]. So sisters are priced side by side,
//! in a pair of lanes, and a vector holds the pairs of several nodes.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::layout::Fork;
use crate::slots::LANES;

/// A number for each subtree that is being priced.
pub(super) type Lanes = [f64; LANES];

/// Keeps a vector within one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Line(pub Lanes);

/// What the subtrees bring to an edge.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Arrival {
    /// Δ(X,U).
    pub behind: Lanes,
    /// 2^−k.
    pub weight: Lanes,
}

/// The best that each subtree has met.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    /// Twice what the tree would lose in length.
    pub gains: Lanes,
    /// Edges, as floats to share vectors with the gains.
    pub targets: Lanes,
}

#[derive(Debug, Default)]
pub(super) struct Walk {
    /// By edge, Δ(X,F).
    pub ahead: Vec<Line>,
    /// The edges whose forks are still to come, the next last. The walk starts from the first.
    pub stack: Vec<Arrival>,
}

impl Walk {
    /// Sets `ahead` for the columns of `rows`, one row a lane, at the `places` of their tips.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, rows: [&[f64]; LANES], places: &[u32]) {
        let rows = rows.map(|row| &row.as_chunks::<LANES>().0[..places.len() / LANES]);
        for (index, places) in places.as_chunks::<LANES>().0.iter().enumerate() {
            let mut square = [f64x8::splat(simd, 0.0); LANES];
            for (vector, row) in square.iter_mut().zip(rows) {
                *vector = f64x8::load_array_ref(simd, &row[index]);
            }
            // Three perfect shuffles of 64 numbers transpose them.
            for _ in 0..3 {
                let before = square;
                for half in 0..LANES / 2 {
                    let (upper, lower) = (before[half], before[half + LANES / 2]);
                    (square[2 * half], square[2 * half + 1]) = upper.interleave(lower);
                }
            }
            for (vector, &place) in square.iter().zip(places) {
                vector.store_array(&mut self.ahead[place as usize].0);
            }
        }
    }

    /// Sets `ahead` for the edge of each fork, given that of those where the walk ends.
    #[inline(always)]
    pub fn look_ahead<S: Simd>(&mut self, simd: S, forks: &[Fork]) {
        let ahead = &mut self.ahead[..];
        for fork in forks.iter().rev() {
            let [edge, a, b] = fork.edges;
            let sum = f64x8::load_array(simd, ahead[a as usize].0)
                + f64x8::load_array(simd, ahead[b as usize].0);
            (sum * 0.5).store_array(&mut ahead[edge as usize].0);
        }
    }

    /// The best edges beyond `forks`. `staying` is the bracket above for where each subtree is now.
    #[inline(always)]
    pub fn best<S: Simd>(
        &mut self,
        simd: S,
        forks: &[Fork],
        staying: Lanes,
        across: &[f64],
    ) -> Found {
        let (ahead, stack) = (&self.ahead[..across.len()], &mut self.stack[..]);
        let staying = f64x8::load_array(simd, staying);
        let (mut best, mut targets) =
            (f64x8::splat(simd, f64::NEG_INFINITY), f64x8::splat(simd, 0.0));
        let mut top = 1;
        for fork in forks {
            top -= 1;
            let before = f64x8::load_array(simd, stack[top].behind);
            let weight = f64x8::load_array(simd, stack[top].weight) * 0.5;
            let [_, a, b] = fork.edges;
            let ahead_a = f64x8::load_array(simd, ahead[a as usize].0);
            let ahead_b = f64x8::load_array(simd, ahead[b as usize].0);
            for (edge, goes_on, ahead, aside) in
                [(b, fork.goes_on[1], ahead_b, ahead_a), (a, fork.goes_on[0], ahead_a, ahead_b)]
            {
                let behind = (before + aside) * 0.5;
                stack[top] = Arrival { behind: behind.to_array(), weight: weight.to_array() };
                top += usize::from(goes_on);
                let shift = (ahead - ahead.slide_within_blocks::<1>(ahead)) * weight;
                let gains = staying - (behind + ahead - across[edge as usize] + shift);
                let is_better = gains.simd_gt(best);
                targets = is_better.select(f64x8::splat(simd, edge.into()), targets);
                best = is_better.select(gains, best);
            }
        }
        Found { gains: best.to_array(), targets: targets.to_array() }
    }
}
