//! Counts to five digits, for any number of leaves.
//!
//! Each family grows as (base · nᵏ)ⁿ · nᵖ · (c₀ + c₁/n + …). The first factor magnifies an error n
//! times, so it is worked in 40 digits; logarithms in `f64` would go wrong from 10⁹ leaves.

use std::fmt;

use num_bigint::BigUint;

use super::{Counter, Family, Kind};

/// Past this many leaves the series are right to 7 digits.
const EXACT_UP_TO: u64 = 300;

const WORKING_DIGITS: u32 = 40;

struct Growth {
    /// In units of 10⁻³².
    base: u128,
    k: u32,
    p: f64,
    /// Found by Richardson extrapolation from the exact counts.
    series: [f64; 4],
}

impl Growth {
    fn of(family: Family) -> Self {
        /// The reciprocal of the radius of convergence of the Wedderburn–Etherington series.
        const SHAPES: u128 = 248325353617263685856228851817822;
        let (base, k, p, series) = match family.kind {
            // 2 / e
            Kind::Binary => (
                73575888234288464319104754032292,
                1,
                -1.0,
                [std::f64::consts::FRAC_1_SQRT_2, 0.324090608044, 0.162659112, 0.08304],
            ),
            // 1 / (e (2 ln 2 − 1))
            Kind::Multifurcating => (
                95232930686572194529444857483485,
                1,
                -1.0,
                [0.439485131216, 0.194356908975, 0.087300957, 0.02947],
            ),
            // 1 / (2 e²)
            Kind::Ranked => (
                6766764161830634594699974748624,
                2,
                0.0,
                [12.5663706144, 2.09439510239, 0.174532925, -0.06012],
            ),
            Kind::Shapes if family.rooted => {
                (SHAPES, 0, -1.5, [0.318776625925, 0.203831742746, 0.368270232, 1.47682])
            }
            Kind::Shapes => {
                (SHAPES, 0, -2.5, [0.203535082243, 0.65072071083, 2.616813469, 15.42189])
            }
        };
        Self { base, k, p, series }
    }
}

impl Counter {
    /// The number of trees on `leaves` leaves, at once however many they are.
    pub fn approximate(&mut self, family: Family, leaves: u64) -> Scientific {
        if leaves <= EXACT_UP_TO {
            return Scientific::new(self.count(family, leaves), 0);
        }
        let (family, n) = family.reduced(leaves);
        let Growth { base, k, p, series } = Growth::of(family);
        let series = series.iter().rev().fold(0.0, |sum, term| sum / n as f64 + term);
        let rest = libm::log10(series) + p * libm::log10(n as f64);
        let digits = libm::exp10(rest - rest.floor() + 15.0) as u64;
        let rest = Scientific::new(digits.into(), rest.floor() as i128 - 15);
        Scientific::new(BigUint::from(n).pow(k) * base, -32).power(n).times(&rest)
    }
}

/// A number that is shown as `8.2008e21`.
#[derive(Clone, Debug)]
pub struct Scientific {
    digits: BigUint,
    /// The power of ten of the last digit.
    exponent: i128,
}

impl Scientific {
    /// Drops the digits past those worked with.
    pub(super) fn new(digits: BigUint, exponent: i128) -> Self {
        let spare = (digits.bits() * 3 / 10).saturating_sub(WORKING_DIGITS.into()) as u32;
        let digits = digits / BigUint::from(10_u8).pow(spare);
        Self { digits, exponent: exponent + i128::from(spare) }
    }

    fn times(&self, other: &Self) -> Self {
        Self::new(&self.digits * &other.digits, self.exponent + other.exponent)
    }

    fn power(&self, n: u64) -> Self {
        (0..n.ilog2()).rev().fold(self.clone(), |power, bit| {
            let square = power.times(&power);
            if n >> bit & 1 == 1 { square.times(self) } else { square }
        })
    }
}

impl fmt::Display for Scientific {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.digits.to_string();
        let six: u32 = format!("{digits:0<6.6}").parse().expect("six digits fit");
        let rounded = ((six + 5) / 10).to_string();
        let exponent = self.exponent + (digits.len() + rounded.len()) as i128 - 6;
        write!(f, "{}.{}e{exponent}", &rounded[..1], &rounded[1..5])
    }
}
