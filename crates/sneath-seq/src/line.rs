//! Sets of samples as bits, one cache line for each tile of 512 samples.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

/// The samples of a tile.
pub(crate) const TILE: usize = 512;
/// The consecutive samples that share one bit of each byte of a line.
pub(crate) const GROUP: usize = 64;

/// One bit for each sample of a tile.
///
/// Sample `64 * k + b` is bit `k` of byte `b`, so that counts, which come out a bit of every byte
/// at a time, are in the order of the samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Line(pub [u64; 8]);

impl Line {
    /// The word and the bit in it that stand for a sample of the tile.
    #[inline(always)]
    pub fn place(sample: usize) -> (usize, usize) {
        let (group, byte) = (sample % TILE / GROUP, sample % GROUP);
        (byte / 8, byte % 8 * 8 + group)
    }

    #[inline(always)]
    pub fn insert(&mut self, sample: usize) {
        let (word, bit) = Self::place(sample);
        self.0[word] |= 1 << bit;
    }

    #[inline(always)]
    pub fn insert_all(&mut self, other: &Self) {
        *self = Self(std::array::from_fn(|word| self.0[word] | other.0[word]));
    }

    #[inline(always)]
    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Visits the samples, numbered within the tile, in no useful order.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (word, &bits) in self.0.iter().enumerate() {
            ones(bits).for_each(|bit| visit(bit % 8 * GROUP + word * 8 + bit / 8));
        }
    }

    /// The samples of one group of the tile, as consecutive bits.
    #[inline(always)]
    pub fn group<S: Simd>(&self, simd: S, group: usize) -> u64 {
        let bytes: u8x64<S> = u64x8::load_array_ref(simd, &self.0).bitcast();
        let bit = 1 << (group % (TILE / GROUP));
        (bytes & bit).simd_eq(bit).to_bitmask()
    }
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Transposes every square of `N` by `N` bits that lies across the `N` vectors, by swapping ever
/// larger corners (Warren, *Hacker's Delight*, section 7-3).
#[inline(always)]
pub(crate) fn transpose<S: Simd, V: SimdInt<S, Element = u64>, const N: usize>(rows: &mut [V; N]) {
    swap_corners::<S, V, N, 1>(rows);
    swap_corners::<S, V, N, 2>(rows);
    swap_corners::<S, V, N, 4>(rows);
    swap_corners::<S, V, N, 8>(rows);
    swap_corners::<S, V, N, 16>(rows);
    swap_corners::<S, V, N, 32>(rows);
}

#[inline(always)]
fn swap_corners<S: Simd, V: SimdInt<S, Element = u64>, const N: usize, const SIDE: usize>(
    rows: &mut [V; N],
) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for square in rows.chunks_exact_mut(2 * SIDE) {
        for upper in 0..SIDE {
            let swapped = ((square[upper] >> SIDE as u32) ^ square[upper + SIDE]) & low_halves;
            square[upper] ^= swapped << SIDE as u32;
            square[upper + SIDE] ^= swapped;
        }
    }
}

/// Transposes each run of 64 words as a square of bits.
#[inline(always)]
pub(crate) fn transpose_words<S: Simd>(simd: S, words: &mut [u64; TILE]) {
    let mut rows = [u64x8::splat(simd, 0); 64];
    for (place, &word) in words.iter().enumerate() {
        rows[place % 64][place / 64] = word;
    }
    transpose(&mut rows);
    for (place, word) in words.iter_mut().enumerate() {
        *word = rows[place % 64][place / 64];
    }
}
