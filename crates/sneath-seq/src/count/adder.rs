//! Adding up sets of samples: for each sample, in how many of the sets is it?
//!
//! The counts are kept as bit planes and updated by carry-save adders (Harley and Seal), which
//! takes five logical operations for each set and vector of samples, and no population count.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use crate::line::{self, GROUP, Line, TILE};

/// The sets that one round adds.
pub(super) const ROUND: usize = 16;
/// The most rounds whose counts fit in a byte.
pub(super) const BATCH: usize = 15;

/// Counts, for each sample of a tile, the `chosen` lines that hold it. At most [`BATCH`] rounds.
#[inline(always)]
pub(super) fn count<S: Simd>(simd: S, lines: &[Line], chosen: &[[u32; ROUND]]) -> [u8; TILE] {
    let mut planes = [u64x8::splat(simd, 0); 8];
    let [ones, twos, fours, eights, higher @ ..] = &mut planes;
    for round in chosen {
        let first = add_eight(simd, lines, &round[..8], ones, twos, fours);
        let second = add_eight(simd, lines, &round[8..], ones, twos, fours);
        let mut carry = add_two(eights, first, second);
        for plane in &mut *higher {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
    }
    line::transpose(&mut planes);
    let mut counts = [0; TILE];
    for (counts, group) in counts.chunks_exact_mut(GROUP).zip(planes) {
        group.bitcast::<u8x64<S>>().store_slice(counts);
    }
    counts
}

/// Adds two bits to each of `plane`, and returns the carries.
#[inline(always)]
fn add_two<S: Simd>(plane: &mut u64x8<S>, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
    let odd = a ^ b;
    let carry = (a & b) | (odd & *plane);
    *plane ^= odd;
    carry
}

#[inline(always)]
fn add_four<S: Simd>(
    simd: S,
    lines: &[Line],
    chosen: &[u32],
    ones: &mut u64x8<S>,
    twos: &mut u64x8<S>,
) -> u64x8<S> {
    let line = |place: usize| &lines[chosen[place] as usize];
    let first = add_two(ones, line(0).load(simd), line(1).load(simd));
    let second = add_two(ones, line(2).load(simd), line(3).load(simd));
    add_two(twos, first, second)
}

#[inline(always)]
fn add_eight<S: Simd>(
    simd: S,
    lines: &[Line],
    chosen: &[u32],
    ones: &mut u64x8<S>,
    twos: &mut u64x8<S>,
    fours: &mut u64x8<S>,
) -> u64x8<S> {
    let first = add_four(simd, lines, &chosen[..4], ones, twos);
    let second = add_four(simd, lines, &chosen[4..], ones, twos);
    add_two(fours, first, second)
}
