//! The cells of a line as numbers. Three paths give the same correctly rounded values: runs of
//! like numbers, short numbers as 8-byte words, and the general parser.

use std::ops::{BitOrAssign, Range};

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use sneath_io::limits::MAX_DISTANCE;
use sneath_io::number::{self, POWERS_OF_TEN};

use super::Syntax;
use super::runs::{OVERREAD, Pattern, WINDOW, delimiters, read_whole_numbers};

/// The value of a cell that is not a number. A missing one is NaN.
pub(crate) const TEXT: f64 = f64::NEG_INFINITY;

const MISSING: [&str; 9] = ["", "na", "n/a", "#n/a", "n/c", "null", "none", "?", "-"];

/// The set of decimal counts that numbers were printed with. A bare `0` fits any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Decimals(u32);

impl Decimals {
    /// Stands for an exponent, or too many decimals to matter.
    const OTHER: usize = 31;

    #[inline(always)]
    pub(super) fn of(count: usize, value: f64) -> Self {
        Self(u32::from(count > 0 || value != 0.0) << count.min(Self::OTHER))
    }

    /// The one count that all numbers kept to, if there is one.
    pub fn fixed(self) -> Option<u8> {
        let count = self.0.trailing_zeros();
        (self.0.is_power_of_two() && count != Self::OTHER as u32).then_some(count as u8)
    }

    pub fn has_fewer_than(self, count: u8) -> bool {
        self.0.trailing_zeros() < count.into()
    }
}

impl BitOrAssign for Decimals {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// What a line holds besides its values, so that nobody has to look through them again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Summary {
    /// How many cells lie up to and including the last [`TEXT`].
    pub text_cells: u32,
    /// Likewise for the last that is text, negative or huge.
    pub odd_cells: u32,
    /// Of the numbers after the first cell and the last text.
    pub decimals: Decimals,
}

/// Appends the cells of one line to `values`.
pub(super) struct CellParser<'a> {
    values: &'a mut Vec<f64>,
    first: usize,
    syntax: Syntax,
    pub summary: Summary,
}

impl<'a> CellParser<'a> {
    #[inline(always)]
    pub fn new(values: &'a mut Vec<f64>, syntax: Syntax) -> Self {
        Self { first: values.len(), values, syntax, summary: Summary::default() }
    }

    /// Appends a cell that has been split off already.
    pub fn push(&mut self, cell: &[u8]) {
        let (value, decimals) = parse_cell(cell, self.syntax.mark);
        let is_missing = value == TEXT && cell == [self.syntax.missing];
        let value = if is_missing { f64::NAN } else { value };
        self.values.push(value);
        let count = (self.values.len() - self.first) as u32;
        self.summary.decimals |= decimals;
        if value == TEXT || count == 1 {
            self.summary.decimals = Decimals::default();
        }
        if value == TEXT {
            self.summary.text_cells = count;
        }
        if !value.is_nan() && !(0.0..=MAX_DISTANCE).contains(&value) {
            self.summary.odd_cells = count;
        }
    }

    /// Appends the unquoted cells of `text[cells]`, which a line end and padding must follow.
    #[inline(always)]
    pub fn extend<S: Simd>(&mut self, simd: S, text: &[u8], cells: Range<usize>) {
        let (mut at, end) = (cells.start, cells.end);
        let mut stretch = WINDOW;
        while at <= end {
            if end - at > OVERREAD {
                let length = self.extend_by_run(simd, text, at);
                at += length;
                if length > 4 * OVERREAD {
                    stretch = WINDOW / 2;
                }
            }
            // Where runs are short, look for them ever less often.
            stretch *= 2;
            at = self.extend_one_by_one(simd, text, at..end, at + stretch);
        }
    }

    /// Appends the run of like numbers that starts at `at`, if any; returns its length.
    #[inline(always)]
    fn extend_by_run<S: Simd>(&mut self, simd: S, text: &[u8], at: usize) -> usize {
        let (Syntax { delimiter, mark, .. }, known) = (self.syntax, self.values.len());
        let (length, decimals) = match Pattern::of(&text[at..], delimiter, mark) {
            Some(pattern) => (pattern.read(simd, &text[at..], self.values), pattern.decimals),
            None => (read_whole_numbers(simd, text, at, delimiter, self.values), 0),
        };
        let telling = self.values[known..].iter().find(|&&value| decimals > 0 || value != 0.0);
        if let Some(&value) = telling {
            self.summary.decimals |= Decimals::of(decimals, value);
        }
        length
    }

    /// Appends cells until about `stop`, and returns where the next starts.
    #[inline(always)]
    fn extend_one_by_one<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        cells: Range<usize>,
        stop: usize,
    ) -> usize {
        let Syntax { delimiter, mark, .. } = self.syntax;
        let mut decimals = self.summary.decimals;
        let mut start = cells.start;
        for window in (cells.start..stop.min(cells.end + 1)).step_by(WINDOW) {
            let bytes = u8x64::from_slice(simd, &text[window..][..WINDOW]);
            let mut ends = delimiters(bytes, delimiter).to_bitmask();
            if let left @ ..WINDOW = cells.end - window {
                ends = (ends & ((1 << left) - 1)) | 1 << left;
            }
            while ends != 0 {
                let end = window + ends.trailing_zeros() as usize;
                ends &= ends - 1;
                if let Some((value, count)) = parse_short(&text[start..], end - start, mark) {
                    self.values.push(value);
                    decimals |= Decimals::of(count, value);
                } else if start < end {
                    self.summary.decimals = decimals;
                    self.push(text[start..end].trim_ascii());
                    decimals = self.summary.decimals;
                } else if delimiter != b' ' {
                    self.values.push(f64::NAN);
                }
                start = end + 1;
            }
        }
        self.summary.decimals = decimals;
        start
    }
}

/// The value of any cell, whose decimal mark is `mark`: a number, NaN if missing, or [`TEXT`].
pub(crate) fn parse_cell(cell: &[u8], mark: u8) -> (f64, Decimals) {
    let parsed = if mark == b'.' { number::parse(cell) } else { parse_with_comma(cell) };
    let Some(value) = parsed.filter(|value| !value.is_nan()) else {
        let is_missing = parsed.is_some()
            || MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()));
        return (if is_missing { f64::NAN } else { TEXT }, Decimals::default());
    };
    // An exponent has at most a sign and three digits.
    let has_exponent = cell.iter().rev().take(5).any(|byte| byte | 0x20 == b'e');
    let count = match cell.iter().position(|&byte| byte == mark) {
        _ if has_exponent => Decimals::OTHER,
        Some(at) => cell.len() - at - 1,
        None => 0,
    };
    // Adding zero turns -0 into 0.
    (value + 0.0, Decimals::of(count, value))
}

/// Beside decimal commas, a point would part thousands, so it is not taken for a decimal mark.
fn parse_with_comma(cell: &[u8]) -> Option<f64> {
    let mut buffer = [0; 64];
    let copy = buffer.get_mut(..cell.len()).filter(|_| !cell.contains(&b'.'))?;
    for (to, &from) in copy.iter_mut().zip(cell) {
        *to = if from == b',' { b'.' } else { from };
    }
    number::parse(copy)
}

/// The value and decimals of the first `length` bytes of `text`, if they are up to 7 digits and
/// then perhaps `mark` and up to 16 more, which together make an exact `f64`.
#[inline(always)]
pub(super) fn parse_short(text: &[u8], length: usize, mark: u8) -> Option<(f64, usize)> {
    let text = text.first_chunk::<24>()?;
    let (word, digits) = leading_digits(text)?;
    if !(1..8).contains(&digits) {
        return None;
    }
    let mut integer = if digits == 1 { word & 0xff } else { join_digits(word, digits) };
    if digits == length {
        return Some((integer as i64 as f64, 0));
    }
    let decimals = length - digits - 1;
    if text[digits] != mark || !(1..=16).contains(&decimals) || digits + decimals > 18 {
        return None;
    }
    for start in [0, 8] {
        let count = decimals.saturating_sub(start).min(8);
        if count > 0 {
            let (word, _) =
                leading_digits(&text[digits + 1 + start..]).filter(|found| found.1 >= count)?;
            integer = integer * INTEGER_POWERS[count] + join_digits(word, count);
        }
    }
    let is_exact = integer <= 1 << f64::MANTISSA_DIGITS;
    is_exact.then(|| (integer as i64 as f64 / POWERS_OF_TEN[decimals], decimals))
}

const INTEGER_POWERS: [u64; 9] =
    [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Eight bytes as digit values, and how many of them are digits before the first that is not.
#[inline(always)]
fn leading_digits(text: &[u8]) -> Option<(u64, usize)> {
    let word = u64::from_le_bytes(*text.first_chunk()?) ^ repeated(b'0');
    let above_nine = (word.wrapping_add(repeated(0x7f - 9)) | word) & repeated(0x80);
    Some((word, above_nine.trailing_zeros() as usize / 8))
}

/// The number that the first `count` digits of `word` spell.
#[inline(always)]
fn join_digits(word: u64, count: usize) -> u64 {
    let ones = word << (64 - 8 * count);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
