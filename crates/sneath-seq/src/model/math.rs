//! A logarithm and an exponential without branches or tables, so that loops over them vectorise.
//!
//! They use only IEEE arithmetic, and so give the same bits on every machine.

use std::f64::consts::{LN_2, LOG2_E};

const MANTISSA_BITS: u32 = 52;
/// Its low bits hold any small integer that is added to it.
const SHIFTER: f64 = (3_u64 << (MANTISSA_BITS - 1)) as f64;

/// ln(a / b) for positive `a` and `b`, with a relative error below 10⁻¹² and one division.
#[inline(always)]
pub(super) fn ln_ratio(a: f64, b: f64) -> f64 {
    let (coarse, s) = reduce(a, b);
    refine(coarse, s)
}

/// Splits ln(a / b) into `coarse + 2 atanh s`, with `s` at most 0.2 in size.
#[inline(always)]
pub(super) fn reduce(a: f64, b: f64) -> (f64, f64) {
    // The bits of a float are nearly its logarithm, so their difference gives the power of two
    // that brings `b` close to `a`.
    const BIAS: u64 = 1 << 11;
    let rounded = a.to_bits().wrapping_sub(b.to_bits()).wrapping_add(1 << (MANTISSA_BITS - 1));
    let biased = (rounded >> MANTISSA_BITS) ^ (BIAS | SHIFTER.to_bits());
    let twos = f64::from_bits(biased) - (SHIFTER + BIAS as f64);
    let near = f64::from_bits(b.to_bits().wrapping_add(rounded >> MANTISSA_BITS << MANTISSA_BITS));
    (twos * LN_2, (a - near) / (a + near))
}

/// `coarse + 2 atanh s`, by Estrin's scheme, whose steps wait less for each other than Horner's.
#[inline(always)]
pub(super) fn refine(coarse: f64, s: f64) -> f64 {
    let s2 = s * s;
    let s4 = s2 * s2;
    let two_terms = |odd: f64| 2.0 / odd + 2.0 / (odd + 2.0) * s2;
    let four_terms = |odd: f64| two_terms(odd) + two_terms(odd + 4.0) * s4;
    (coarse + four_terms(1.0) * s) + four_terms(9.0) * (s4 * s * s4)
}

/// eˣ − 1 for `x` up to 700 in size, with a relative error below 10⁻¹³.
#[inline(always)]
pub(super) fn exp_m1(x: f64) -> f64 {
    const SERIES: [f64; 11] = {
        let mut series = [1.0; 11];
        let mut term = 1;
        while term < series.len() {
            series[term] = series[term - 1] / (term + 1) as f64;
            term += 1;
        }
        series
    };
    let shifted = x * LOG2_E + SHIFTER;
    let power = f64::from_bits((shifted.to_bits() << MANTISSA_BITS).wrapping_add(1_f64.to_bits()));
    let rest = x - (shifted - SHIFTER) * LN_2;
    power * (rest * SERIES.iter().rev().fold(0.0, |sum, term| sum * rest + term)) + (power - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_agree_with_libm() {
        let close = |ours: f64, theirs: f64| (ours - theirs).abs() <= 1e-12 * theirs.abs();
        for step in 0..20_000 {
            let (a, b) = (f64::from(1 + step * 7 % 3001), f64::from(1 + step % 997).powi(2));
            let exact = if a < b { -libm::log1p((b - a) / a) } else { libm::log1p((a - b) / b) };
            assert!(close(ln_ratio(a, b), exact), "{a} / {b}");
            let x = (f64::from(step - 5_000) / 1e3).powi(3) / 5.0;
            assert!(close(exp_m1(x), libm::expm1(x)), "{x}");
        }
    }
}
