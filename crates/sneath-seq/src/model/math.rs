//! A logarithm and an exponential without branches or tables, so that loops over them vectorise.
//!
//! They use only IEEE arithmetic, and so give the same bits on every machine.

use std::f64::consts::{LN_2, LOG2_E};

const MANTISSA_BITS: u32 = 52;
/// Its low bits hold any small integer that is added to it.
const SHIFTER: f64 = (3_u64 << (MANTISSA_BITS - 1)) as f64;

/// ln(a / b) for positive `a` and `b`, with a relative error below 10⁻¹³ and one division.
#[inline(always)]
pub(super) fn ln_ratio(a: f64, b: f64) -> f64 {
    // The bits of a float are nearly its logarithm, so their difference gives the power of two
    // that brings `b` close to `a`. The rest is 2 atanh s.
    const BIAS: u64 = 1 << 11;
    let rounded = a.to_bits().wrapping_sub(b.to_bits()).wrapping_add(1 << (MANTISSA_BITS - 1));
    let biased = (rounded >> MANTISSA_BITS) ^ BIAS;
    let twos = f64::from_bits(SHIFTER.to_bits() + biased) - (SHIFTER + BIAS as f64);
    let near = f64::from_bits(b.to_bits().wrapping_add(rounded >> MANTISSA_BITS << MANTISSA_BITS));
    let s = (a - near) / (a + near);
    let series = [1.0, 3.0, 5.0, 7.0, 9.0, 11.0, 13.0, 15.0, 17.0].map(|odd| 2.0 / odd);
    twos * LN_2 + s * polynomial(series, s * s)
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
    power * (rest * polynomial(SERIES, rest)) + (power - 1.0)
}

/// Horner's rule on the even and the odd terms side by side, which halves the wait.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: [f64; N], x: f64) -> f64 {
    const { assert!(N % 2 == 1) };
    let square = x * x;
    let (mut even, mut odd) = (coefficients[N - 1], coefficients[N - 2]);
    for pair in (1..N / 2).rev() {
        even = even * square + coefficients[2 * pair];
        odd = odd * square + coefficients[2 * pair - 1];
    }
    even * square + odd * x + coefficients[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_agree_with_libm() {
        let close = |ours: f64, theirs: f64| (ours - theirs).abs() <= 1e-13 * theirs.abs();
        for step in 0..20_000 {
            let (a, b) = (f64::from(1 + step * 7 % 3001), f64::from(1 + step % 997).powi(2));
            let exact = if a < b { -libm::log1p((b - a) / a) } else { libm::log1p((a - b) / b) };
            assert!(close(ln_ratio(a, b), exact), "{a} / {b}");
            let x = (f64::from(step - 5_000) / 1e3).powi(3) / 5.0;
            assert!(close(exp_m1(x), libm::expm1(x)), "{x}");
        }
    }
}
