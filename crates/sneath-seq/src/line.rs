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
        let bytes: u8x64<S> = self.load(simd).bitcast();
        let bit = 1 << (group % (TILE / GROUP));
        (bytes & bit).simd_eq(bit).to_bitmask()
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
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
/// smaller corners (Warren, *Hacker's Delight*, section 7-3).
#[inline(always)]
pub(crate) fn transpose<S: Simd, const N: usize>(rows: &mut [u64x8<S>; N]) {
    for stage in 0..N.ilog2() {
        let width = 1 << stage;
        let low_halves = u64::MAX / ((1 << width) + 1);
        for pair in 0..N / 2 {
            let upper = pair / width * 2 * width + pair % width;
            let swapped = ((rows[upper] >> width as u32) ^ rows[upper + width]) & low_halves;
            rows[upper] ^= swapped << width as u32;
            rows[upper + width] ^= swapped;
        }
    }
}
