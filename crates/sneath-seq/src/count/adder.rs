//! Adding up sets of samples: for each sample, in how many of the sets is it?
//!
//! The counts are kept as bit planes and updated by carry-save adders (Harley and Seal), which
//! takes five logical operations for each set and vector of samples, and no population count.

use std::ops::Range;

use fearless_simd::prelude::*;
use sneath_machine::prefetch;

use crate::line::{self, GROUP, Line, TILE};

/// The sets that one round adds.
pub(super) const ROUND: usize = 16;
/// The most rounds whose counts fit in a byte.
const BATCH: usize = 15;
/// How many rounds early a line is fetched.
pub(super) const AHEAD: usize = 2;

/// The numbers of the lines to add, checked once so that the inner loop need not.
pub(super) struct Schedule<'a> {
    rounds: &'a [[u32; ROUND]],
    highest: u32,
}

impl<'a> Schedule<'a> {
    /// The last [`AHEAD`] rounds of `lines` are only fetched.
    #[inline(always)]
    pub fn new(lines: &'a [u32]) -> Self {
        Self { rounds: lines.as_chunks().0, highest: lines.iter().fold(0, |a, &b| a.max(b)) }
    }

    /// Adds to the sum of each sample of a tile, or subtracts from it, the number of lines in
    /// `rounds` that hold the sample.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        tile: &[Line],
        rounds: Range<usize>,
        subtract: bool,
        sums: &mut [u32; TILE],
    ) {
        sums.iter().step_by(ROUND).for_each(|sum| prefetch::for_reading(sum));
        let mut counts = [0; TILE];
        for start in rounds.clone().step_by(BATCH) {
            // A line is taken one register at a time, so that the planes stay in registers too.
            for word in (0..8).step_by(S::u64s::LEN) {
                let mut planes = self.count(simd, tile, start..rounds.end.min(start + BATCH), word);
                line::transpose(&mut planes);
                for (group, bytes) in planes.into_iter().enumerate() {
                    let bytes: S::u8s = bytes.bitcast();
                    bytes.store_slice(&mut counts[group * GROUP + 8 * word..][..S::u8s::LEN]);
                }
            }
            let pairs = sums.iter_mut().zip(&counts);
            if subtract {
                pairs.for_each(|(sum, &count)| *sum = sum.wrapping_sub(count.into()));
            } else {
                pairs.for_each(|(sum, &count)| *sum = sum.wrapping_add(count.into()));
            }
        }
    }

    /// The bit planes of the counts, for the register that starts at `word` of each line.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn count<S: Simd>(
        &self,
        simd: S,
        tile: &[Line],
        batch: Range<usize>,
        word: usize,
    ) -> [S::u64s; 8] {
        assert!((self.highest as usize) < tile.len());
        let mut planes = [S::u64s::splat(simd, 0); 8];
        for (round, later) in self.rounds[batch.clone()]
            .iter()
            .zip(&self.rounds[batch.start + AHEAD..batch.end + AHEAD])
        {
            if word == 0 {
                // The lines lie too far apart for the processor to foresee.
                later.iter().for_each(|&line| {
                    prefetch::for_reading(tile.as_ptr().wrapping_add(line as usize))
                });
            }
            let mut carries = [planes[0]; 4];
            for (quarter, chosen) in round.as_chunks::<4>().0.iter().enumerate() {
                let mut sets = carries;
                for (set, &line) in sets.iter_mut().zip(chosen) {
                    // SAFETY: no line of the schedule is above `highest`, which is within the tile.
                    let line = unsafe { tile.get_unchecked(line as usize) };
                    *set = S::u64s::from_slice(simd, &line.0[word..][..S::u64s::LEN]);
                }
                carries[quarter] = add_four::<S>(&mut planes, 0, sets);
            }
            let mut carry = add_four::<S>(&mut planes, 2, carries);
            for plane in &mut planes[4..] {
                (*plane, carry) = (*plane ^ carry, *plane & carry);
            }
        }
        planes
    }
}

/// Adds four bits to each of plane `low`, and returns the carries out of the plane above it.
#[inline(always)]
fn add_four<S: Simd>(planes: &mut [S::u64s; 8], low: usize, [a, b, c, d]: [S::u64s; 4]) -> S::u64s {
    let first = add_two::<S>(&mut planes[low], a, b);
    let second = add_two::<S>(&mut planes[low], c, d);
    add_two::<S>(&mut planes[low + 1], first, second)
}

#[inline(always)]
fn add_two<S: Simd>(plane: &mut S::u64s, a: S::u64s, b: S::u64s) -> S::u64s {
    let odd = a ^ b;
    let carry = (a & b) | (odd & *plane);
    *plane ^= odd;
    carry
}
