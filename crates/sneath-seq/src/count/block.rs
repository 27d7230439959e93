//! The counts of a block of rows against all samples.
//!
//! Each row starts from the counts of the consensus and applies the terms of its variants. Lists
//! are applied at once. Bitmaps are queued, then added a tile at a time for all rows together, so
//! that a tile is fetched once for the block.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::adder::{self, BATCH, ROUND};
use super::index::{EMPTY_LINE, Index, Set, Term, Variant};
use crate::line::{GROUP, TILE, ones};

/// Bitmaps queued for each row before they are added: few enough for the lines that they name
/// to stay in the cache.
const QUEUED: usize = 1000;

/// Counts wrap around on their way to the true value.
#[derive(Debug, Default)]
pub(crate) struct Block {
    tallies: usize,
    /// The samples, rounded up to whole tiles.
    width: usize,
    /// A stretch of `width` for each row and tally.
    counts: Vec<u32>,
    /// What is still to be added to the whole of each stretch.
    constants: Vec<u32>,
    /// The bitmaps still to be added to each stretch, and those to be subtracted.
    queues: Vec<[Vec<u32>; 2]>,
    queued: usize,
}

impl Block {
    /// Each tally of the row at `place` against every sample of `columns`.
    pub fn row(&self, place: usize, columns: &Range<usize>) -> Vec<&[u32]> {
        let stretches = self.counts.chunks(self.width).skip(place * self.tallies);
        stretches.take(self.tallies).map(|stretch| &stretch[columns.clone()]).collect()
    }

    pub(super) fn counts(&self) -> &[u32] {
        &self.counts[..self.constants.len() * self.width]
    }

    /// Starts each row, in `columns`, as a copy of one of `rows`.
    pub(super) fn start<'a>(
        &mut self,
        rows: impl ExactSizeIterator<Item = &'a [u32]>,
        (tallies, width): (usize, usize),
        columns: &Range<usize>,
    ) {
        let stretches = rows.len() * tallies;
        (self.tallies, self.width) = (tallies, width);
        self.counts.resize(self.counts.len().max(stretches * width), 0);
        self.constants.resize(stretches, 0);
        self.queues.resize_with(stretches, Default::default);
        for (ours, theirs) in self.counts.chunks_mut(width).zip(rows.flat_map(|r| r.chunks(width)))
        {
            ours[columns.clone()].copy_from_slice(&theirs[columns.clone()]);
        }
    }

    /// Makes the only row that of the consensus.
    #[inline(always)]
    pub(super) fn add_consensus<S: Simd>(&mut self, simd: S, index: &Index, weights: &[u32]) {
        let columns = 0..self.width;
        for variant in &index.consensus {
            self.apply(index, variant, weights, 0, 1);
            self.add_if_due(simd, index, &columns);
        }
        self.finish(simd, index, &columns);
        let sites = &mut self.counts[(self.tallies - 1) * self.width..][..self.width];
        index.gaps.iter().for_each(|gaps| gaps.add_known(sites));
    }

    /// Turns rows of the consensus into `rows`, which are in rising order.
    #[inline(always)]
    pub(super) fn add_variants<S: Simd>(
        &mut self,
        simd: S,
        index: &Index,
        weights: &[u32],
        rows: &[usize],
        columns: &Range<usize>,
    ) {
        for (place, &row) in rows.iter().enumerate() {
            for &variant in &index.rare_of[row] {
                self.apply(index, &index.rare[variant as usize], weights, place, 1);
            }
        }
        self.add_gaps(index, rows, columns.end);
        let runs = runs(rows);
        for variant in &index.common {
            let Set::Bitmap(line) = variant.carriers else { continue };
            for &(place, first, length) in &runs {
                let group = index.tiles[first / TILE][line as usize].group(simd, first / GROUP);
                let carriers = group >> (first % GROUP) & u64::MAX >> (GROUP - length);
                if carriers != 0 {
                    self.apply(index, variant, weights, place, carriers);
                }
            }
            self.add_if_due(simd, index, columns);
        }
        self.finish(simd, index, columns);
    }

    #[inline(always)]
    fn add_gaps(&mut self, index: &Index, rows: &[usize], end: usize) {
        let mut by_row = vec![Vec::new(); rows.len()];
        for gaps in &index.gaps {
            gaps.of_rows(rows).for_each(|(place, lacking)| by_row[place].push((gaps, lacking)));
        }
        for (place, bands) in by_row.into_iter().enumerate() {
            let stretch = (place + 1) * self.tallies - 1;
            for (gaps, lacking) in bands {
                gaps.add_overlaps(lacking, end, &mut self.counts[stretch * self.width..]);
                self.constants[stretch] =
                    self.constants[stretch].wrapping_sub(lacking.count_ones());
            }
        }
    }

    /// Applies a variant to the rows at `first` plus each set bit of `rows`. With no `weights`
    /// each column counts once.
    #[inline(always)]
    fn apply(
        &mut self,
        index: &Index,
        variant: &Variant,
        weights: &[u32],
        first: usize,
        rows: u64,
    ) {
        let weight = weights.get(variant.column as usize).map_or(1, |&weight| weight as i32);
        if weight == 0 {
            return;
        }
        for &Term { set, tally, times } in index.terms_of(variant) {
            let times = weight * i32::from(times);
            let tallies = self.tallies;
            let stretches = || ones(rows).map(|row| (first + row) * tallies + usize::from(tally));
            match set {
                Set::Everyone => stretches().for_each(|stretch| {
                    self.constants[stretch] = self.constants[stretch].wrapping_add_signed(times);
                }),
                Set::List(start, end) => stretches().for_each(|stretch| {
                    let counts = &mut self.counts[stretch * self.width..];
                    for &sample in &index.members[start as usize..end as usize] {
                        counts[sample as usize] =
                            counts[sample as usize].wrapping_add_signed(times);
                    }
                }),
                Set::Bitmap(line) => {
                    for _ in 0..times.abs() {
                        let sign = usize::from(times < 0);
                        stretches().for_each(|stretch| self.queues[stretch][sign].push(line));
                        self.queued += rows.count_ones() as usize;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn add_if_due<S: Simd>(&mut self, simd: S, index: &Index, columns: &Range<usize>) {
        if self.queued * self.tallies >= QUEUED * self.queues.len() {
            self.add_queued(simd, index, columns);
        }
    }

    #[inline(always)]
    fn add_queued<S: Simd>(&mut self, simd: S, index: &Index, columns: &Range<usize>) {
        for queue in self.queues.as_flattened_mut() {
            queue.resize(queue.len().next_multiple_of(ROUND), EMPTY_LINE);
        }
        for tile in columns.start / TILE..columns.end.div_ceil(TILE) {
            for (stretch, [plus, minus]) in self.counts.chunks_mut(self.width).zip(&self.queues) {
                let counts = &mut stretch[tile * TILE..][..TILE];
                for (queue, negate) in [(plus, 0), (minus, u32::MAX)] {
                    for batch in queue.as_chunks().0.chunks(BATCH) {
                        let found = adder::count(simd, &index.tiles[tile], batch);
                        for (count, &found) in counts.iter_mut().zip(&found) {
                            *count = (*count ^ negate).wrapping_add(found.into()) ^ negate;
                        }
                    }
                }
            }
        }
        self.queues.as_flattened_mut().iter_mut().for_each(Vec::clear);
        self.queued = 0;
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, index: &Index, columns: &Range<usize>) {
        self.add_queued(simd, index, columns);
        for (stretch, constant) in self.counts.chunks_mut(self.width).zip(&mut self.constants) {
            let constant = std::mem::take(constant);
            for count in &mut stretch[columns.clone()] {
                *count = count.wrapping_add(constant);
            }
        }
    }
}

/// The runs of consecutive rows within one group: place in `rows`, first row and length.
fn runs(rows: &[usize]) -> Vec<(usize, usize, usize)> {
    let mut end = 0;
    let describe = |run: &[usize]| {
        end += run.len();
        (end - run.len(), run[0], run.len())
    };
    rows.chunk_by(|row, next| row + 1 == *next && next % GROUP != 0).map(describe).collect()
}
