//! The pass that makes a new node's distances and brings every `r` up to date.
//!
//! Half of the cells it reads lie in columns, one cache miss each. That is the main cost of
//! joining, so everything else that needs the new distances is done here too.

use fearless_simd::{f64x8, i64x8, prelude::*};
use itertools::izip;
use sneath_machine::prefetch;
use sneath_matrix::Cell;

use super::block::{Block, VACANT};
use super::reduction::Reduction;
use super::sums::Quantum;
use crate::slots::{BLOCK, LANES, Lane, Strip, load, vectors, vectors_mut};

/// A fetch that has to wait for its page's address is often dropped, so each is asked for again
/// this many vectors later.
const ASK_AGAIN_AFTER: usize = 4;

/// One join, as each block must apply it.
pub(super) struct Update {
    /// The slots of the joined nodes. The new node takes the higher, whose column is shorter.
    pub joined: [usize; 2],
    pub reduction: Reduction,
    pub quantum: Quantum,
    pub mean_factor: f64,
    /// How many slots there are, vacant ones included.
    pub slots: usize,
}

type Work<'a, C> = (Strip<'a, C>, &'a mut Block);

impl Update {
    #[inline(always)]
    pub fn new_slot(&self) -> usize {
        self.joined[0].max(self.joined[1])
    }

    #[inline(always)]
    pub fn apply<S: Simd, C: Cell>(&self, simd: S, mut blocks: &mut [Work<'_, C>]) {
        let mut old = [[0.0; BLOCK]; 2];
        // A single block is in the cache already.
        if self.slots > BLOCK {
            for vector in 0..BLOCK / LANES {
                self.prefetch(blocks, vector);
            }
        }
        while let Some((strip, block)) = blocks.split_off_first_mut() {
            strip.read(self.joined[0], &mut old[0]);
            strip.read(self.joined[1], &mut old[1]);
            self.combine(simd, &old, block, blocks);
            strip.write(self.new_slot(), &block.to_newest);
        }
    }

    /// Starts to fetch what one vector of the first of `blocks` needs.
    #[inline(always)]
    fn prefetch<C: Cell>(&self, blocks: &[Work<'_, C>], vector: usize) {
        let Some((strip, block)) = blocks.first() else { return };
        let lower = self.joined[0].min(self.joined[1]);
        for vector in [Some(vector), vector.checked_sub(ASK_AGAIN_AFTER)].into_iter().flatten() {
            strip.for_addresses(lower, vector, prefetch::for_reading);
            strip.for_addresses(self.new_slot(), vector, prefetch::for_writing);
        }
        // Other threads have read these.
        prefetch::for_writing(&block.means[vector * LANES]);
        prefetch::for_writing(&block.newest);
    }

    #[inline(always)]
    fn combine<S: Simd, C: Cell>(
        &self,
        simd: S,
        old: &[Lane<f64>; 2],
        block: &mut Block,
        next: &[Work<'_, C>],
    ) {
        let Self { reduction: Reduction { weights, offset, .. }, quantum, mean_factor, .. } = *self;
        let (vacant, zero) = (f64x8::splat(simd, VACANT), i64x8::splat(simd, 0));
        let (mut total, mut nearest, mut rise) = (zero, -vacant, vacant);
        for (vector, to_a, to_b, to_new, sums, means) in izip!(
            0..self.slots.div_ceil(LANES),
            vectors(&old[0]),
            vectors(&old[1]),
            vectors_mut(&mut block.to_newest),
            vectors_mut(&mut block.sums),
            vectors_mut(&mut block.means),
        ) {
            // The arithmetic is free while the next block's cells are on their way.
            self.prefetch(next, vector);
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
        block.newest.sum = total.reduce_sum();
        block.newest.nearest = nearest.reduce_min();
        block.newest.rise = rise.reduce_max();
    }
}
