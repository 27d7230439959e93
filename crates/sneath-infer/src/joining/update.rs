//! The pass that makes a new node's distances and brings every `r` up to date.
//!
//! Half of the cells it reads lie in columns, one cache miss each. That is the main cost of
//! joining, so everything else that needs the new distances is done here too.

use fearless_simd::{f64x8, i64x8, prelude::*};
use itertools::izip;
use sneath_matrix::Cell;

use super::reduction::Reduction;
use super::sums::Quantum;
use crate::slots::{BLOCK, Lane, Strip, load, vectors, vectors_mut};

/// The `r` of a vacant slot, which makes each of its `q` infinite.
pub(super) const VACANT: f64 = f64::NEG_INFINITY;

/// One join, as each block must apply it.
pub(super) struct Update {
    /// The slots of the joined nodes.
    pub joined: [usize; 2],
    /// The one of them that the new node takes.
    pub new: usize,
    pub reduction: Reduction,
    pub quantum: Quantum,
    pub mean_factor: f64,
}

/// What is kept for each slot of a block from one join to the next.
pub(super) struct Row<'a, C> {
    pub strip: Strip<'a, C>,
    pub sums: &'a mut Lane<i64>,
    pub means: &'a mut Lane<f64>,
    pub fresh: &'a mut Fresh,
}

/// What the last join did to one block.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Fresh {
    /// `d(u, k)` for the new node `u`.
    pub distances: Lane<f64>,
    /// Their sum, in quanta.
    pub sum: i64,
    /// The least `d(u, k) − r(k)`.
    pub nearest: f64,
    /// The greatest rise of any `r(k)`.
    pub rise: f64,
}

impl Fresh {
    pub const NONE: Self = Self { distances: [0.0; BLOCK], sum: 0, nearest: 0.0, rise: 0.0 };
}

impl Update {
    #[inline(always)]
    pub fn apply<S: Simd, C: Cell>(&self, simd: S, blocks: &mut [Row<'_, C>]) {
        let mut old = [[0.0; BLOCK]; 2];
        for block in blocks {
            block.strip.read(self.joined[0], &mut old[0]);
            block.strip.read(self.joined[1], &mut old[1]);
            self.combine(simd, &old, block);
            block.strip.write(self.new, &block.fresh.distances);
        }
    }

    #[inline(always)]
    fn combine<S: Simd, C: Cell>(&self, simd: S, old: &[Lane<f64>; 2], block: &mut Row<'_, C>) {
        let Self { reduction: Reduction { weights, offset, .. }, quantum, mean_factor, .. } = *self;
        let (vacant, zero) = (f64x8::splat(simd, VACANT), i64x8::splat(simd, 0));
        let (mut total, mut nearest, mut rise) = (zero, -vacant, vacant);
        for (to_a, to_b, to_new, sums, means) in izip!(
            vectors(&old[0]),
            vectors(&old[1]),
            vectors_mut(&mut block.fresh.distances),
            vectors_mut(block.sums),
            vectors_mut(block.means),
        ) {
            let (to_a, to_b, old_mean) = (load(simd, to_a), load(simd, to_b), load(simd, means));
            let exact = to_a * weights[0] + to_b * weights[1] - offset;
            // The sums must hold what the cells will.
            for (stored, exact) in to_new.iter_mut().zip(exact.to_array()) {
                *stored = C::nearest(exact).into();
            }
            let distance = load(simd, to_new);
            let count = quantum.counts(distance);
            let change = count - quantum.counts(to_a) - quantum.counts(to_b);
            let sum = i64x8::load_array_ref(simd, sums) + change;
            let occupied = old_mean.simd_gt(vacant);
            let mean = occupied.select(sum.to_float::<f64x8<S>>() * mean_factor, vacant);
            sum.store_array(sums);
            mean.store_array(means);
            total += occupied.select(count, zero);
            nearest = nearest.min(distance - mean);
            rise = rise.max(occupied.select(mean - old_mean, vacant));
        }
        block.fresh.sum = total.reduce_sum();
        block.fresh.nearest = nearest.reduce_min();
        block.fresh.rise = rise.reduce_max();
    }
}
