//! Reading and writing one slot's distances from several threads at once.
//!
//! In a triangle, the distances of slot `x` are a row (to slots below `x`) and then a column (to
//! slots above it). Threads that each take some blocks of them touch different cells, but those
//! cells interleave, so no borrow of slices can express the split.
//!
//! The rule that keeps it sound: the strip of a block touches the cell of `x` and `k` only if
//! `x` is vacant, `k` is in the block, and `k` is below `x` or occupied. So the cell of `i > j`
//! belongs to the block of `j` if `i` is vacant, and to the block of `i` if not: never to both.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use sneath_machine::prefetch;
use sneath_matrix::{Cell, Triangle};

use super::{BLOCK, LANES, Lane, Occupancy, is_occupied};

/// The distances between the slots of one block and any vacant slot.
pub(crate) struct Strip<'a, C> {
    cells: *mut C,
    occupied: &'a [Occupancy],
    size: usize,
    block: usize,
    borrow: PhantomData<&'a mut [C]>,
}

// SAFETY: no two strips of one borrow reach the same cell (see the module's rule).
unsafe impl<C: Send> Send for Strip<'_, C> {}

impl<'a, C: Cell> Strip<'a, C> {
    /// One strip for each block. No slot from `size` on may be occupied.
    pub(super) fn all(
        cells: &'a mut [C],
        occupied: &'a [Occupancy],
        size: usize,
    ) -> impl ExactSizeIterator<Item = Self> {
        assert!(Triangle::<C>::row_start(size) <= cells.len());
        let cells = cells.as_mut_ptr();
        (0..occupied.len()).map(move |block| Self {
            cells,
            occupied,
            size,
            block,
            borrow: PhantomData,
        })
    }

    /// Copies the distances from `slot` into `out`. Those to vacant slots are arbitrary.
    #[inline(always)]
    pub fn read(&mut self, slot: usize, out: &mut Lane<f64>) {
        for (distance, cell) in out.iter_mut().zip(self.row(slot)) {
            *distance = (*cell).into();
        }
        self.for_column(slot, |at, cell| out[at] = (*cell).into());
    }

    /// Stores the distances from `slot`.
    #[inline(always)]
    pub fn write(&mut self, slot: usize, distances: &Lane<f64>) {
        for (cell, &distance) in self.row(slot).iter_mut().zip(distances) {
            *cell = C::nearest(distance);
        }
        self.for_column(slot, |at, cell| *cell = C::nearest(distances[at]));
    }

    /// The cells for the block's slots below `slot`.
    #[inline(always)]
    fn row(&mut self, slot: usize) -> &mut [C] {
        assert!(slot < self.size && !is_occupied(self.occupied, slot));
        let start = slot.min(self.block * BLOCK);
        let offset = Triangle::<C>::row_start(slot) + start;
        // SAFETY: this is part of row `slot`, which lies in the cells, and it is ours by the rule.
        unsafe { std::slice::from_raw_parts_mut(self.cells.add(offset), BLOCK.min(slot - start)) }
    }

    /// Visits the cells for the block's occupied slots above `slot`, with their places in it.
    #[inline(always)]
    fn for_column(&mut self, slot: usize, mut visit: impl FnMut(usize, &mut C)) {
        assert!(!is_occupied(self.occupied, slot));
        for first in (0..BLOCK).step_by(64) {
            for row in self.occupied_above(slot, first, 64) {
                let offset = Triangle::<C>::row_start(row) + slot;
                // SAFETY: `slot < row < size`, so the cell exists, and it is ours by the rule.
                visit(row % BLOCK, unsafe { &mut *self.cells.add(offset) });
            }
        }
    }

    /// Starts to fetch the distances from `slot`. A fetch that has to wait for its page's address
    /// is often dropped, so each is asked for twice.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        for _ in 0..2 {
            (0..BLOCK / LANES)
                .for_each(|vector| self.for_addresses(slot, vector, prefetch::for_reading));
        }
    }

    /// Visits the cache lines that hold one vector of a lane of distances from `slot`.
    #[inline(always)]
    pub fn for_addresses(&self, slot: usize, vector: usize, visit: impl Fn(*const C)) {
        let first = self.block * BLOCK + vector * LANES;
        if first < slot {
            visit(self.cells.wrapping_add(Triangle::<C>::row_start(slot) + first));
        }
        for row in self.occupied_above(slot, vector * LANES, LANES) {
            visit(self.cells.wrapping_add(Triangle::<C>::row_start(row) + slot));
        }
    }

    /// The occupied slots above `slot`, of the `count` from place `first` of the block on.
    #[inline(always)]
    fn occupied_above(
        &self,
        slot: usize,
        first: usize,
        count: usize,
    ) -> impl Iterator<Item = usize> + use<C> {
        let occupied =
            self.occupied[self.block][first / 64] >> (first % 64) & u64::MAX >> (64 - count);
        let first = self.block * BLOCK + first;
        let mut above = occupied & u64::MAX.unbounded_shl(slot.saturating_sub(first) as u32);
        std::iter::from_fn(move || {
            let row = (above != 0).then(|| first + above.trailing_zeros() as usize);
            above &= above.wrapping_sub(1);
            row
        })
    }
}
