//! Runs of like numbers, eight at a time: decimals that are all spelt alike, such as
//! `0.123456 0.234567 …`, and short whole numbers.
//!
//! Digits are aligned right in a vector, and multiply-adds gather them into an integer. That
//! integer and the power of ten are both exact, so their quotient is the correctly rounded value
//! (Clinger 1990). The loops fill a batch on the stack, since a call to grow a vector among them
//! would push their constants out of the registers.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i16x32, i32x16, mask8x64, u8x16, u8x64, u16x32, u64x8};
use sneath_io::number::{POWERS_OF_TEN, TWO_TO_52};

const WIDTH: usize = 16;
const GROUP: usize = 8;
const BATCH: usize = 16 * GROUP;
/// The bytes that are searched for separators at once.
pub(super) const WINDOW: usize = 64;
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
        let (mut batch, mut length) = ([0.0; BATCH], 0);
        loop {
            let count = self.fill(simd, &text[length..], &mut batch);
            values.extend_from_slice(&batch[..count]);
            length += count * self.width;
            if count < BATCH {
                return length;
            }
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, text: &[u8], batch: &mut [f64; BATCH]) -> usize {
        let bytes = u8x64::block_splat(u8x16::simd_from(simd, self.bytes));
        let slack = u8x64::block_splat(u8x16::simd_from(simd, self.slack));
        let shuffle = u8x64::block_splat(u8x16::simd_from(simd, self.shuffle));
        let (width, power) = (self.width.min(WIDTH), POWERS_OF_TEN[self.decimals]);
        let mut rest = text;
        for done in (0..BATCH).step_by(GROUP) {
            let Some(group) = rest.first_chunk::<OVERREAD>() else { return done };
            let first = load_four(simd, group, 0, width) ^ bytes;
            let second = load_four(simd, group, 4, width) ^ bytes;
            if !first.max(second).simd_le(slack).all_true() {
                return done;
            }
            let first = fours(first.swizzle_dyn_within_blocks(shuffle));
            let second = fours(second.swizzle_dyn_within_blocks(shuffle));
            let eights = weigh(simd.saturating_narrow_i32x16(first, second), 10_000);
            (join_halves(eights, 1e8) / power).store_slice(&mut batch[done..][..GROUP]);
            rest = &rest[GROUP * width..];
        }
        BATCH
    }
}

/// Which of the bytes are delimiters. Tabs count as blanks.
#[inline(always)]
pub(super) fn delimiters<S: Simd>(bytes: u8x64<S>, delimiter: u8) -> mask8x64<S> {
    let other = if delimiter == b' ' { b'\t' } else { delimiter };
    bytes.simd_eq(delimiter) | bytes.simd_eq(other)
}

/// Appends the numbers of up to seven digits from `text[start..]`, which follows a delimiter, for
/// as long as a window holds nothing else; returns their length.
#[inline(always)]
pub(super) fn read_whole_numbers<S: Simd>(
    simd: S,
    text: &[u8],
    start: usize,
    delimiter: u8,
    values: &mut Vec<f64>,
) -> usize {
    // A number is the end of the word before its delimiter.
    const WORD: usize = 8;
    let (mut words, mut batch) = ([0; BATCH + WINDOW], [0.0; BATCH + WINDOW]);
    let mut at = start;
    loop {
        let mut count = 0;
        while count < BATCH
            && let Some(around) = text.get(at.wrapping_sub(WORD)..)
            && let Some(around) = around.first_chunk::<{ WORD + WINDOW }>()
            && let Some(mut ends) = whole_number_ends(simd, &around[WORD..], delimiter)
        {
            let found = ends.count_ones() as usize;
            at += WINDOW - ends.leading_zeros() as usize;
            // Whole groups, whatever their last lanes hold, spare a branch that is hard to predict.
            for group in
                words[count..].as_chunks_mut::<GROUP>().0.iter_mut().take(found.div_ceil(GROUP))
            {
                for word in group {
                    let bytes = around[ends.trailing_zeros() as usize..].first_chunk();
                    *word = bytes.map_or(0, |&bytes| u64::from_le_bytes(bytes));
                    ends &= ends.wrapping_sub(1);
                }
            }
            count += found;
        }
        for (words, numbers) in
            words.chunks_exact(GROUP).zip(batch.chunks_exact_mut(GROUP)).take(count.div_ceil(GROUP))
        {
            trailing_numbers(u64x8::from_slice(simd, words)).store_slice(numbers);
        }
        values.extend_from_slice(&batch[..count]);
        if count < BATCH {
            return at - start;
        }
    }
}

/// The delimiters of a window that holds only whole numbers of one to seven digits.
#[inline(always)]
fn whole_number_ends<S: Simd>(simd: S, window: &[u8], delimiter: u8) -> Option<u64> {
    let bytes = u8x64::from_slice(simd, window);
    let ends = delimiters(bytes, delimiter);
    if !(ends | (bytes ^ b'0').simd_le(9)).all_true() {
        return None;
    }
    // Going on from this one mask alone keeps the compiler from treating its bits as lanes.
    let ends = ends.to_bitmask();
    let within_two = ends | ends >> 1;
    let within_four = within_two | within_two >> 2;
    let are_short = (within_four | within_four >> 4).trailing_ones() > u64::BITS - 8;
    (are_short && ends & (ends << 1 | 1) == 0).then_some(ends)
}

/// The number that the digits at the end of each word spell.
#[inline(always)]
fn trailing_numbers<S: Simd>(words: u64x8<S>) -> f64x8<S> {
    let (simd, digits) = (words.token(), words.bitcast::<u8x64<S>>() ^ b'0');
    let others = digits.simd_gt(9).select(u8x64::splat(simd, u8::MAX), u8x64::splat(simd, 0));
    let mut before: u64x8<S> = others.bitcast();
    before |= before >> 8;
    before |= before >> 16;
    before |= before >> 32;
    join_halves(fours(digits & (!before).bitcast::<u8x64<S>>()), 1e4)
}

/// Joins each two neighbours as `first * weight + second`, in floating point.
#[inline(always)]
fn join_halves<S: Simd>(halves: i32x16<S>, weight: f64) -> f64x8<S> {
    let halves: u64x8<S> = halves.bitcast();
    to_float(halves & u64::from(u32::MAX)) * weight + to_float(halves >> 32)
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
