//! Columns of one weight, turned so that each sample's bits lie together, and counted in pairs.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use sneath_machine::simd::level;

use crate::line::{self, Line, TILE};

/// The most planes in a panel: 2 KB a sample, so that the samples being counted stay in the cache.
pub(super) const MOST_PLANES: usize = 32 * TILE;

/// So many rows are counted against so many others at once, which loads each once for several pairs.
const ROWS: usize = 2;
const OTHERS: usize = 4;

/// What a pair of samples has added up to.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub(crate) struct PairCount {
    /// Out of [`WHOLE`](super::sites::WHOLE).
    pub differences: u64,
    /// The sites that both have, among those that some sample lacks.
    pub shared: u32,
}

/// What all the columns of a panel have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Weights {
    /// Of one unequal bit.
    pub difference: u64,
    /// Of a column that both samples have. `None` if nobody lacks any, so that each plane can be
    /// counted by itself.
    pub site: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Panel {
    weights: Weights,
    /// Sample after sample. With gaps, a line of first planes is followed by one of second planes.
    lines: Vec<Line>,
    stride: usize,
}

impl Panel {
    /// With gaps, `planes` are the two of each column in turn.
    pub fn new(weights: Weights, planes: &[&[u64]], samples: usize) -> Self {
        let depth = if weights.site.is_some() { 2 } else { 1 };
        let stride = depth * planes.len().div_ceil(depth * TILE);
        let mut lines = vec![Line::default(); samples * stride];
        dispatch!(level(), simd => for line in 0..stride {
            let (start, side) = (line / depth * depth * TILE, line % depth);
            let planes = planes[start + side..].iter().step_by(depth).take(TILE);
            // Past the last column everyone is missing.
            let padding = if side == 1 { u64::MAX } else { 0 };
            for (word, lines) in lines.chunks_mut(64 * stride).enumerate() {
                let mut square = [u64x8::splat(simd, padding); 64];
                for (place, plane) in planes.clone().enumerate() {
                    square[place % 64][place / 64] = plane[word];
                }
                line::transpose(&mut square);
                for (own, bits) in lines.chunks_mut(stride).zip(&square) {
                    own[line] = Line(bits.to_array());
                }
            }
        });
        Self { weights, lines, stride }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.lines[..])
    }

    /// Adds to `counts`, which has a row of `others` for each of `rows`.
    pub fn count(&self, rows: &[usize], others: &[usize], counts: &mut [PairCount]) {
        dispatch!(level(), simd => match self.weights.site {
            None => self.count_all::<_, false>(simd, rows, others, counts),
            Some(_) => self.count_all::<_, true>(simd, rows, others, counts),
        });
    }

    #[inline(always)]
    fn count_all<S: Simd, const GAPS: bool>(
        &self,
        simd: S,
        rows: &[usize],
        others: &[usize],
        counts: &mut [PairCount],
    ) {
        let site = self.weights.site.unwrap_or(0);
        for (column, theirs) in (0..).step_by(OTHERS).zip(others.chunks(OTHERS)) {
            for (ours, counts) in rows.chunks(ROWS).zip(counts.chunks_mut(ROWS * others.len())) {
                let sums = compare::<S, GAPS>(simd, self.lines_of(ours), self.lines_of(theirs));
                for (sums, counts) in sums.iter().zip(counts.chunks_mut(others.len())) {
                    for (&(unequal, shared), count) in sums.iter().zip(&mut counts[column..]) {
                        count.differences += unequal * self.weights.difference;
                        count.shared += shared as u32 * site;
                    }
                }
            }
        }
    }

    /// The last sample is repeated if they are too few.
    #[inline(always)]
    fn lines_of<const N: usize>(&self, samples: &[usize]) -> [&[Line]; N] {
        let mut lines = [&self.lines[..0]; N];
        for (place, lines) in lines.iter_mut().enumerate() {
            *lines =
                &self.lines[samples[place.min(samples.len() - 1)] * self.stride..][..self.stride];
        }
        lines
    }
}

/// The unequal bits of each pair and, with `GAPS`, the columns that both have.
#[inline(always)]
fn compare<S: Simd, const GAPS: bool>(
    simd: S,
    ours: [&[Line]; ROWS],
    theirs: [&[Line]; OTHERS],
) -> [[(u64, u64); OTHERS]; ROWS] {
    let zero = S::u64s::splat(simd, 0);
    let mut sums = [[(zero, zero); OTHERS]; ROWS];
    let depth = 1 + usize::from(GAPS);
    for line in (0..ours[0].len() / depth).map(|step| step * depth) {
        for word in (0..8).step_by(S::u64s::LEN) {
            for other in 0..OTHERS {
                let (x, y) = load(simd, &theirs[other][line..][..depth], word);
                for row in 0..ROWS {
                    let (a, b) = load(simd, &ours[row][line..][..depth], word);
                    let (unequal, shared) = &mut sums[row][other];
                    if GAPS {
                        let known = (a | !b) & (x | !y);
                        *unequal += ((a ^ x) & known).count_ones() + ((b ^ y) & known).count_ones();
                        *shared += known.count_ones();
                    } else {
                        *unequal += (a ^ x).count_ones();
                    }
                }
            }
        }
    }
    let mut totals = [[(0, 0); OTHERS]; ROWS];
    for (total, (unequal, shared)) in totals.as_flattened_mut().iter_mut().zip(sums.as_flattened())
    {
        *total = (unequal.reduce_sum(), if GAPS { shared.reduce_sum() } else { 0 });
    }
    totals
}

/// One register of the first and of the last of `lines`, from `word` on.
#[inline(always)]
fn load<S: Simd>(simd: S, lines: &[Line], word: usize) -> (S::u64s, S::u64s) {
    let [first, last] = [&lines[0].0[word..], &lines[lines.len() - 1].0[word..]];
    (
        S::u64s::from_slice(simd, &first[..S::u64s::LEN]),
        S::u64s::from_slice(simd, &last[..S::u64s::LEN]),
    )
}
