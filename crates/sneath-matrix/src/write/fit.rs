//! Choosing decimals from the distances themselves, so that the same values give the same text
//! whatever form they came in.

use fearless_simd::dispatch;
use sneath_io::number::{self, POWERS_OF_TEN, TWO_TO_52};
use sneath_machine::simd;

use super::Digits;
use crate::Triangle;

/// With more than this, the shortest text of each number is the shorter file.
const MAX_EXACT_DECIMALS: usize = 13;
/// The digits of the largest distance that sums of many terms leave untouched by rounding.
const TRUSTED_DIGITS: i32 = 13;
/// The digits that the smallest distance keeps, however far the largest is from it.
const LEAST_DIGITS: i32 = 6;
/// What is left of a sum that should be 0, as a fraction of the largest distance.
const NOISE: f64 = 1e-15;

impl Digits {
    /// The fewest decimals with which every distance reads back as the same value.
    pub fn preserving(distances: &Triangle) -> Self {
        fewest_decimals(distances, MAX_EXACT_DECIMALS, 0.0).map_or(Self::Exact, Self::Fixed)
    }

    /// The fewest decimals that lose only the rounding noise of computed distances.
    pub fn without_noise(distances: &Triangle) -> Self {
        let largest = dispatch!(simd::level(), _ => largest(distances.cells()));
        let smallest =
            dispatch!(simd::level(), _ => smallest_above(distances.cells(), largest * NOISE));
        let decimals = |digits: i32, value| (digits - 1 - number::exponent(value)).max(0) as usize;
        let most =
            decimals(TRUSTED_DIGITS, largest).max(decimals(LEAST_DIGITS, smallest.min(largest)));
        let Some(power) = POWERS_OF_TEN.get(most) else { return Self::Exact };
        Self::Fixed(fewest_decimals(distances, most, 0.5 / power).unwrap_or(most as u8))
    }
}

fn fewest_decimals(distances: &Triangle, most: usize, tolerance: f64) -> Option<u8> {
    const IN_CACHE: usize = 2048;
    let mut decimals = 0;
    for piece in distances.cells().chunks(IN_CACHE) {
        decimals = (decimals..=most).find(|&decimals| {
            dispatch!(simd::level(), _ => fits(piece, POWERS_OF_TEN[decimals], tolerance))
        })?;
    }
    Some(decimals as u8)
}

#[inline(always)]
fn fits(distances: &[f64], power: f64, tolerance: f64) -> bool {
    !distances.iter().fold(false, |any, distance| {
        let scaled = distance.abs() * power;
        let printed = ((scaled + TWO_TO_52) - TWO_TO_52) / power;
        any | ((printed - distance.abs()).abs() > tolerance) | (scaled >= TWO_TO_52)
    })
}

#[inline(always)]
fn largest(distances: &[f64]) -> f64 {
    let bits = |distance: &f64| if distance.is_nan() { 0 } else { ordered(*distance) };
    f64::from_bits(distances.iter().map(bits).fold(0, i64::max) as u64)
}

#[inline(always)]
fn smallest_above(distances: &[f64], floor: f64) -> f64 {
    let none = ordered(f64::INFINITY);
    let bits = |distance: &f64| if distance.abs() > floor { ordered(*distance) } else { none };
    f64::from_bits(distances.iter().map(bits).fold(none, i64::min) as u64)
}

/// The bits of numbers that are not negative order as they do, and integers vectorise freely.
#[inline(always)]
fn ordered(distance: f64) -> i64 {
    distance.abs().to_bits() as i64
}
