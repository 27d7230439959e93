//! A count for each sample of a tile, as bit planes: line `p` holds bit `p` of all 512, so that one
//! vector instruction takes a step for them all.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::line::Line;

/// The planes that counts up to `most` need.
#[inline(always)]
pub(super) const fn planes_for(most: usize) -> usize {
    (usize::BITS - most.leading_zeros()) as usize
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, line: &Line) -> u64x8<S> {
    u64x8::load_array_ref(simd, &line.0)
}

/// The count of one sample.
#[inline(always)]
pub(super) fn of(counts: &[Line], sample: usize) -> usize {
    let (word, bit) = Line::place(sample);
    counts.iter().rev().fold(0, |count, line| 2 * count + (line.0[word] >> bit & 1) as usize)
}

/// Adds 1 to the counts of `samples`.
#[inline(always)]
pub(super) fn add_one<S: Simd>(counts: &mut [Line], samples: u64x8<S>) {
    let mut carry = samples;
    for line in counts {
        let bits = load(samples.simd, line);
        line.0 = (bits ^ carry).to_array();
        carry &= bits;
    }
}

/// Takes 1 from the counts of `samples`.
#[inline(always)]
pub(super) fn subtract_one<S: Simd>(counts: &mut [Line], samples: u64x8<S>) {
    let mut borrow = samples;
    for line in counts {
        let bits = load(samples.simd, line);
        line.0 = (bits ^ borrow).to_array();
        borrow &= !bits;
    }
}

/// Sets `sums` to the sums of two counts.
#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, terms: [&[Line]; 2], sums: &mut [Line]) {
    let zero = u64x8::splat(simd, 0);
    let mut carry = zero;
    for (plane, sum) in sums.iter_mut().enumerate() {
        let a = terms[0].get(plane).map_or(zero, |line| load(simd, line));
        let b = terms[1].get(plane).map_or(zero, |line| load(simd, line));
        sum.0 = (a ^ b ^ carry).to_array();
        carry = (a & b) | (carry & (a ^ b));
    }
}

/// Those of `samples` whose count is at most `limit`.
#[inline(always)]
pub(super) fn at_most<S: Simd>(counts: &[Line], samples: u64x8<S>, limit: usize) -> u64x8<S> {
    if limit >> counts.len() != 0 {
        return samples;
    }
    // From the lowest bit up, a bit that is not the limit's overrules all below it.
    let mut is_over = u64x8::splat(samples.simd, 0);
    for (plane, line) in counts.iter().enumerate() {
        let (bits, unset) = (load(samples.simd, line), (limit as u64 >> plane & 1).wrapping_sub(1));
        is_over = (bits & is_over) | ((bits | is_over) & unset);
    }
    samples & !is_over
}

/// The least count among `samples`, which must be some, and those that have it.
#[inline(always)]
pub(super) fn least<S: Simd>(counts: &[Line], mut samples: u64x8<S>) -> (usize, u64x8<S>) {
    let mut count = 0;
    for line in counts.iter().rev() {
        let unset = samples & !load(samples.simd, line);
        count = 2 * count + usize::from(is_empty(unset));
        samples = if is_empty(unset) { samples } else { unset };
    }
    (count, samples)
}

#[inline(always)]
pub(super) fn is_empty<S: Simd>(samples: u64x8<S>) -> bool {
    samples.simd_eq(0).all_true()
}
