//! Runs of numbers that are all spelt alike, such as `0.123456 0.234567 …`, eight at a time.
//!
//! The first number is the pattern. Each number is loaded into 16 bytes and compared with it; a
//! shuffle drops the point, and multiply-adds gather the digits into an integer. That integer and
//! the power of ten are both exact, so their quotient is the correctly rounded value (Clinger
//! 1990).

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i16x32, i32x16, u8x16, u8x64, u16x32, u64x8};
use sneath_io::number::{POWERS_OF_TEN, TWO_TO_52};

const WIDTH: usize = 16;
const GROUP: usize = 8;
/// How far past the start of a number the kernel may load.
pub(super) const OVERREAD: usize = GROUP * WIDTH;

/// The spelling of a number and of the separators after it.
pub(super) struct Pattern {
    /// The expected bytes, with `0` for any digit.
    bytes: [u8; WIDTH],
    /// How far each byte may lie from the expected one: 9 for a digit, 255 past the end.
    slack: [u8; WIDTH],
    /// Where each digit comes from once they are aligned right; elsewhere the point, which the
    /// comparison has made zero.
    shuffle: [u8; WIDTH],
    width: usize,
    pub decimals: usize,
}

impl Pattern {
    /// The pattern of the number that `text` starts with, if it is `digits.digits` and short.
    pub fn of(text: &[u8], delimiter: u8, mark: u8) -> Option<Self> {
        let text = text.first_chunk::<{ WIDTH + 1 }>()?;
        let skip = |from: usize, wanted: &dyn Fn(u8) -> bool| {
            from + text[from..].iter().take_while(|&&byte| wanted(byte)).count()
        };
        let start = skip(0, &|byte| byte == b' ');
        let point = skip(start, &|byte| byte.is_ascii_digit());
        (point > start && text.get(point) == Some(&mark)).then_some(())?;
        let end = skip(point + 1, &|byte| byte.is_ascii_digit());
        let width = match *text.get(end)? {
            b' ' | b'\t' if delimiter == b' ' => skip(end + 1, &|byte| byte == b' '),
            next if next == delimiter => end + 1,
            _ => return None,
        };
        (width <= WIDTH && end > point + 1).then_some(())?;
        let mut pattern = Self {
            bytes: [0; WIDTH],
            slack: [u8::MAX; WIDTH],
            shuffle: [point as u8; WIDTH],
            width,
            decimals: end - point - 1,
        };
        pattern.bytes[..width].copy_from_slice(&text[..width]);
        pattern.slack[..width].fill(0);
        for (place, digit) in (0..WIDTH).rev().zip((start..end).rev().filter(|&at| at != point)) {
            (pattern.bytes[digit], pattern.slack[digit]) = (b'0', 9);
            pattern.shuffle[place] = digit as u8;
        }
        Some(pattern)
    }

    /// Appends the groups of numbers at the start of `text` that match; returns their length.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, text: &[u8], values: &mut Vec<f64>) -> usize {
        let bytes = u8x64::block_splat(u8x16::simd_from(simd, self.bytes));
        let slack = u8x64::block_splat(u8x16::simd_from(simd, self.slack));
        let shuffle = u8x64::block_splat(u8x16::simd_from(simd, self.shuffle));
        let (width, power) = (self.width.min(WIDTH), POWERS_OF_TEN[self.decimals]);
        let mut rest = text;
        while let Some(group) = rest.first_chunk::<OVERREAD>() {
            let first = load_four(simd, group, 0, width) ^ bytes;
            let second = load_four(simd, group, 4, width) ^ bytes;
            if !first.max(second).simd_le(slack).all_true() {
                break;
            }
            let first = fours(first.swizzle_dyn_within_blocks(shuffle));
            let second = fours(second.swizzle_dyn_within_blocks(shuffle));
            let eights: u64x8<S> =
                weigh(simd.saturating_narrow_i32x16(first, second), 10_000).bitcast();
            let integers = to_float(eights & u64::from(u32::MAX)) * 1e8 + to_float(eights >> 32);
            values.extend_from_slice((integers / power).as_slice());
            rest = &rest[GROUP * width..];
        }
        text.len() - rest.len()
    }
}

#[inline(always)]
fn load_four<S: Simd>(simd: S, group: &[u8; OVERREAD], first: usize, width: usize) -> u8x64<S> {
    let a = u8x16::from_slice(simd, &group[first * width..][..WIDTH]);
    let b = u8x16::from_slice(simd, &group[(first + 1) * width..][..WIDTH]);
    let c = u8x16::from_slice(simd, &group[(first + 2) * width..][..WIDTH]);
    let d = u8x16::from_slice(simd, &group[(first + 3) * width..][..WIDTH]);
    a.combine(b).combine(c.combine(d))
}

/// Joins each four digits into one number.
#[inline(always)]
fn fours<S: Simd>(digits: u8x64<S>) -> i32x16<S> {
    let twos = (digits.bitcast::<u16x32<S>>() * (10 << 8 | 1)) >> 8;
    weigh(twos.bitcast(), 100)
}

/// Joins each two neighbours as `first * weight + second`.
#[inline(always)]
fn weigh<S: Simd>(parts: i16x32<S>, weight: i32) -> i32x16<S> {
    let simd = parts.token();
    simd.pairwise_dot_product_i16x32(parts, i32x16::splat(simd, 1 << 16 | weight).bitcast())
}

#[inline(always)]
fn to_float<S: Simd>(small: u64x8<S>) -> f64x8<S> {
    (small | TWO_TO_52.to_bits()).bitcast::<f64x8<S>>() - TWO_TO_52
}
