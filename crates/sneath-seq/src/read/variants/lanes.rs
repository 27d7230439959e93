//! Bytes in vectors of 64.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// A bit for each of `bytes` that is among the `wanted`.
#[inline(always)]
pub(super) fn holds<S: Simd, const N: usize>(bytes: u8x64<S>, wanted: &[u8; N]) -> u64 {
    let mut found = bytes.simd_eq(wanted[0]);
    for &byte in &wanted[1..] {
        found |= bytes.simd_eq(byte);
    }
    found.to_bitmask()
}

/// The first `N` bytes of `text` or, if it is shorter, a copy that is filled up with `filler`.
#[inline(always)]
pub(super) fn padded<'a, const N: usize>(
    text: &'a [u8],
    filler: u8,
    spare: &'a mut [u8; N],
) -> &'a [u8; N] {
    text.first_chunk().unwrap_or_else(|| {
        spare.fill(filler);
        spare[..text.len()].copy_from_slice(text);
        spare
    })
}
