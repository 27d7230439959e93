//! Numbers to text and back.

use std::io::Write;

/// Significant digits of a computed length or score.
const SIGNIFICANT_DIGITS: i32 = 12;

/// Reads a whole token as a number; `nan` and `inf` are numbers here.
#[inline]
pub fn parse(token: &[u8]) -> Option<f64> {
    fast_float2::parse(token).ok()
}

/// Appends a whole number.
#[inline]
pub fn write_integer(out: &mut Vec<u8>, value: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Appends the shortest text that reads back as `value`.
#[inline]
pub fn write_shortest(out: &mut Vec<u8>, value: f64) {
    let mut buffer = zmij::Buffer::new();
    // Adding zero turns -0 into 0.
    let text = buffer.format(value + 0.0);
    out.extend_from_slice(text.strip_suffix(".0").unwrap_or(text).as_bytes());
}

/// The shortest text that reads back as `value`, for messages and tables.
pub fn shortest(value: f64) -> String {
    let mut text = Vec::new();
    write_shortest(&mut text, value);
    String::from_utf8_lossy(&text).into_owned()
}

/// Appends `value` with a fixed number of decimals, correctly rounded.
#[inline]
pub fn write_fixed(out: &mut Vec<u8>, value: f64, decimals: usize) {
    let Some(scaled) = scaled_exactly(value, decimals) else {
        return write!(out, "{:.decimals$}", value + 0.0).expect("a Vec takes every write");
    };
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(scaled).as_bytes();
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if decimals > 0 {
        out.push(b'.');
        out.resize(out.len() + decimals - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

/// The integer nearest to `value`·10^`decimals`, where double arithmetic can be sure of it.
fn scaled_exactly(value: f64, decimals: usize) -> Option<u64> {
    let scaled = value * POWERS_OF_TEN.get(decimals)?;
    let nearest = (scaled + 0.5) as u64;
    // Rounding the product can move it onto a half, but never across one.
    ((0.0..1e15).contains(&scaled) && (scaled - nearest as f64).abs() < 0.5).then_some(nearest)
}

/// Appends `value` to 12 significant digits, with no trailing zeros.
#[inline]
pub fn write_significant(out: &mut Vec<u8>, value: f64) {
    write_shortest(out, round_significant(value));
}

/// `value` to 12 significant digits, for messages and tables.
pub fn significant(value: f64) -> String {
    shortest(round_significant(value))
}

/// Rounds a computed `value` to the digits that survive arithmetic on numbers as large as
/// `scale`, so that rounding noise prints as 0 and not as 1e-17.
pub fn denoise(value: f64, scale: f64) -> f64 {
    const TRUSTED_DIGITS: i32 = 14;
    round_to_decimals(value, TRUSTED_DIGITS - 1 - exponent(scale)).unwrap_or(value) + 0.0
}

fn round_significant(value: f64) -> f64 {
    round_to_decimals(value, SIGNIFICANT_DIGITS - 1 - exponent(value)).unwrap_or_else(|| {
        let text = format!("{value:.*e}", SIGNIFICANT_DIGITS as usize - 1);
        parse(text.as_bytes()).unwrap_or(value)
    })
}

/// The powers of ten that an `f64` holds exactly.
pub const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// Added to a smaller number that is not negative, this rounds it to an integer, which is then the
/// low bits of the sum. Every CPU can do that on vectors.
pub const TWO_TO_52: f64 = (1_u64 << 52) as f64;

fn round_to_decimals(value: f64, decimals: i32) -> Option<f64> {
    let power = POWERS_OF_TEN.get(decimals.unsigned_abs() as usize)?;
    Some(if decimals < 0 {
        (value / power).round() * power
    } else {
        (value * power).round() / power
    })
}

/// The place of the leading decimal digit: 0 for 1 to 9.99…, -1 for 0.1 to 0.99….
pub fn exponent(value: f64) -> i32 {
    if value.is_normal() { libm::log10(value.abs()).floor() as i32 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_digits_without_trailing_zeros() {
        for (value, text) in [
            (0.1 + 0.2, "0.3"),
            (13.0 / 30.0, "0.433333333333"),
            (-0.0, "0"),
            (20_000_001.0, "20000001"),
            (1e-9, "1e-9"),
            (1.0 / 3.0 * 1e-30, "3.33333333333e-31"),
        ] {
            assert_eq!(significant(value), text);
        }
    }

    #[test]
    fn noise_is_zero_but_small_values_at_a_small_scale_are_not() {
        assert_eq!(significant(denoise(-1e-17, 0.5)), "0");
        assert_eq!(significant(denoise(1e-17, 5e-17)), "1e-17");
        assert_eq!(significant(denoise(0.000_100_000_000_002, 2.0)), "0.0001");
    }
}
