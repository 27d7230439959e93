//! Lower bounds on `q` that stay true from join to join.
//!
//! A distance between surviving nodes never changes, and no `r` rises by more than the `drift`:
//! the running total of the greatest rise at each join. So if part of row `i` was scanned with
//! `b = min(d(i, j) − r(j)) + drift`, then ever after `q(i, j) ≥ b − drift − r(i)` on that part.
//! This holds for distances of any sign and for any reduction.
//!
//! Each row has one bound for each block of its columns, a segment, and the least of these.

use fearless_simd::{f64x8, prelude::*};
use itertools::izip;
use sneath_matrix::{Cell, Triangle};

use super::block::Block;
use crate::slots::{BLOCK, Gap, LANES, Lane, Places, load, vectors, vectors_mut};

const UNBOUNDED: Lane<f64> = [f64::INFINITY; BLOCK];

/// The matrix as a search sees it.
pub(super) struct Criterion<'a, C> {
    pub distances: &'a Triangle<C>,
    pub blocks: &'a [Block],
    pub drift: f64,
}

impl<C: Cell> Criterion<'_, C> {
    #[inline(always)]
    pub fn mean(&self, slot: usize) -> f64 {
        self.blocks[slot / BLOCK].means[slot % BLOCK]
    }

    /// Written so that it rounds alike whichever node comes first.
    #[inline(always)]
    pub fn q(&self, i: usize, j: usize) -> f64 {
        self.distances.get(i, j) - (self.mean(i) + self.mean(j))
    }

    /// The columns of `row` in `segment`.
    #[inline(always)]
    fn columns(row: usize, segment: usize) -> std::ops::Range<usize> {
        segment * BLOCK..row.min((segment + 1) * BLOCK)
    }

    /// The least `d(row, j) − r(j)` in `segment`.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, row: usize, segment: usize) -> f64 {
        let cells = &self.distances.row(row)[Self::columns(row, segment)];
        let (means, (whole, rest)) = (&self.blocks[segment].means, cells.as_chunks::<LANES>());
        let mut least = f64x8::splat(simd, f64::INFINITY);
        for (cells, means) in whole.iter().zip(vectors(means)) {
            least = least.min(load(simd, cells) - load(simd, means));
        }
        let rest = rest.iter().zip(&means[whole.len() * LANES..]);
        rest.map(|(&cell, mean)| cell.into() - mean).fold(least.reduce_min(), f64::min)
    }

    /// The columns of `segment` where `d(row, j) − r(j)` is at most `limit`.
    #[inline(always)]
    pub fn within<S: Simd>(&self, simd: S, row: usize, segment: usize, limit: f64) -> Places {
        let cells = &self.distances.row(row)[Self::columns(row, segment)];
        let (means, (whole, rest)) = (vectors(&self.blocks[segment].means), cells.as_chunks());
        let mut bytes = [0; BLOCK / LANES];
        for (byte, cells, means) in izip!(&mut bytes, whole, means) {
            *byte = (load(simd, cells) - load(simd, means)).simd_le(limit).to_bitmask() as u8;
        }
        for (at, &cell) in rest.iter().enumerate() {
            bytes[whole.len()] |= u8::from(cell.into() - means[whole.len()][at] <= limit) << at;
        }
        Places::of_vectors(bytes)
    }
}

/// The bounds of the rows of one block.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct Bounds {
    pub rows: Lane<f64>,
    /// The bound on `q` of each row that the current search has yet to look at.
    pub pending: Lane<f64>,
    /// By segment, then by row, so that a new node's column is one array.
    pub segments: Vec<Lane<f64>>,
    pub block: usize,
    _gap: Gap,
}

impl Bounds {
    pub fn new(block: usize) -> Self {
        Self {
            rows: UNBOUNDED,
            pending: UNBOUNDED,
            segments: vec![UNBOUNDED; block + 1],
            block,
            _gap: Gap::new(),
        }
    }

    /// Scans every row of the block that is one of the first `size`.
    #[inline(always)]
    pub fn fill<S: Simd, C: Cell>(&mut self, simd: S, criterion: &Criterion<'_, C>, size: usize) {
        for (at, row) in (self.block * BLOCK..size).take(BLOCK).enumerate() {
            for (segment, bounds) in self.segments.iter_mut().enumerate() {
                bounds[at] = criterion.scan(simd, row, segment) + criterion.drift;
                self.rows[at] = self.rows[at].min(bounds[at]);
            }
        }
    }

    /// Covers the pairs of the newest node, which is in `slot`.
    #[inline(always)]
    pub fn cover_newest<S: Simd, C: Cell>(
        &mut self,
        simd: S,
        criterion: &Criterion<'_, C>,
        slot: usize,
    ) {
        let Criterion { blocks, drift, .. } = *criterion;
        self.cover_column(
            simd,
            slot / BLOCK,
            &blocks[self.block].to_newest,
            drift - criterion.mean(slot),
        );
        if self.block == slot / BLOCK {
            self.cover_row(slot % BLOCK, blocks.iter().map(|block| block.newest.nearest + drift));
        }
    }

    /// Covers a new node's column, which lies in `segment`; `shift` is the drift less its `r`.
    #[inline(always)]
    fn cover_column<S: Simd>(
        &mut self,
        simd: S,
        segment: usize,
        distances: &Lane<f64>,
        shift: f64,
    ) {
        let Some(segment) = self.segments.get_mut(segment) else { return };
        let bounds = izip!(vectors(distances), vectors_mut(segment), vectors_mut(&mut self.rows));
        for (distances, of_segment, of_row) in bounds {
            let bound = load(simd, distances) + shift;
            bound.min(load(simd, of_segment)).store_array(of_segment);
            bound.min(load(simd, of_row)).store_array(of_row);
        }
    }

    /// Replaces the bounds of the row at `at` with one for each segment.
    fn cover_row(&mut self, at: usize, bounds: impl Iterator<Item = f64>) {
        self.rows[at] = f64::INFINITY;
        for (segment, bound) in self.segments.iter_mut().zip(bounds) {
            segment[at] = bound;
            self.rows[at] = self.rows[at].min(bound);
        }
    }

    /// Makes every row pending, and returns the least bound on `q` among them.
    #[inline(always)]
    pub fn open<S: Simd, C: Cell>(&mut self, simd: S, criterion: &Criterion<'_, C>) -> f64 {
        let mut least = f64x8::splat(simd, f64::INFINITY);
        let means = vectors(&criterion.blocks[self.block].means);
        for (pending, rows, means) in
            izip!(vectors_mut(&mut self.pending), vectors(&self.rows), means)
        {
            let bound = load(simd, rows) - criterion.drift - load(simd, means);
            bound.store_array(pending);
            least = least.min(bound);
        }
        least.reduce_min()
    }
}
