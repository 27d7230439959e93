//! Finding the pairs of least `q`, by scanning only the segments whose bounds allow one.

use fearless_simd::prelude::*;
use sneath_matrix::Cell;

use super::bounds::{Bounds, Criterion};
use crate::slots::{BLOCK, Places};

/// One thread's search of some blocks.
pub(super) struct Search {
    /// No pair has a lower `q`, among those seen.
    best: f64,
    /// Covers ties, and the rounding of bounds.
    margin: f64,
    /// Each segment that was within the margin of the best when it was scanned.
    pub hits: Vec<Hit>,
}

pub(super) struct Hit {
    /// The least of its pairs.
    pub q: f64,
    row: usize,
    segment: usize,
    /// Those of the segment's columns that are within the margin of its least `q`.
    columns: Places,
}

impl Hit {
    /// The pairs that may have the least `q` or tie with it.
    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.columns.iter().map(|at| [self.row, self.segment * BLOCK + at])
    }
}

impl Search {
    /// `best` is the `q` of any pair, or infinity.
    pub fn new(best: f64, margin: f64) -> Self {
        Self { best, margin, hits: Vec::new() }
    }

    /// The `q` above which nothing matters. It is finite, so vacant slots never do.
    #[inline(always)]
    fn limit(&self) -> f64 {
        (self.best + self.margin).min(f64::MAX)
    }

    /// Takes the most promising block first, and in it the most promising row, so that a good
    /// pair soon rules out most of the rest.
    #[inline(always)]
    pub fn run<S: Simd, C: Cell>(
        &mut self,
        simd: S,
        criterion: &Criterion<'_, C>,
        blocks: &mut [&mut Bounds],
    ) {
        let mut promising = Vec::with_capacity(blocks.len());
        for block in blocks {
            let bound = block.open(simd, criterion);
            if bound <= self.limit() {
                promising.push((bound, block));
            }
        }
        promising.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        for (bound, block) in promising {
            if bound > self.limit() {
                break;
            }
            for limit in [bound, f64::INFINITY] {
                for at in Places::within(simd, &block.pending, limit.min(self.limit())).iter() {
                    self.rescan(simd, criterion, block, at);
                }
            }
        }
    }

    #[inline(always)]
    fn rescan<S: Simd, C: Cell>(
        &mut self,
        simd: S,
        criterion: &Criterion<'_, C>,
        block: &mut Bounds,
        at: usize,
    ) {
        if std::mem::replace(&mut block.pending[at], f64::INFINITY) > self.limit() {
            return;
        }
        let row = block.block * BLOCK + at;
        let (mean, mut of_row) = (criterion.mean(row), f64::INFINITY);
        for (segment, bounds) in block.segments.iter_mut().enumerate() {
            if bounds[at] - criterion.drift - mean <= self.limit() {
                let nearest = criterion.scan(simd, row, segment);
                bounds[at] = nearest + criterion.drift;
                let q = nearest - mean;
                if q <= self.limit() {
                    self.best = self.best.min(q);
                    let columns = criterion.within(simd, row, segment, nearest + self.margin);
                    let mut hit = Hit { q, row, segment, columns };
                    // Not the `q` above, which rounds differently if the two change places.
                    hit.q =
                        hit.pairs().map(|[i, j]| criterion.q(i, j)).fold(f64::INFINITY, f64::min);
                    self.hits.push(hit);
                }
            }
            of_row = of_row.min(bounds[at]);
        }
        block.rows[at] = of_row;
    }
}
