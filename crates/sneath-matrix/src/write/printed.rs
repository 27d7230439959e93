//! What a distance is worth once it has been printed and read again.

use sneath_io::number::{self, POWERS_OF_TEN};

use super::Digits;

impl Digits {
    /// The number that the text of `value` reads as.
    #[inline]
    pub fn printed(self, value: f64) -> f64 {
        if self == Self::Exact || value.fract() == 0.0 {
            return value;
        }
        let mut text = Vec::with_capacity(32);
        self.write(&mut text, value, "NaN");
        number::parse(&text).unwrap_or(f64::NAN)
    }

    /// The largest distance that is printed as `limit` or less.
    pub fn reach(self, limit: f64) -> f64 {
        // The bits of numbers that are not negative order as they do.
        let (mut within, mut beyond) = (0, f64::INFINITY.to_bits());
        while within + 1 < beyond {
            let middle = u64::midpoint(within, beyond);
            match self.printed(f64::from_bits(middle)) <= limit {
                true => within = middle,
                false => beyond = middle,
            }
        }
        f64::from_bits(within)
    }

    /// A little more than printing can change a distance by.
    pub(crate) fn rounding(self) -> f64 {
        match self {
            Self::Fixed(decimals) => {
                0.75 / POWERS_OF_TEN[usize::from(decimals).min(POWERS_OF_TEN.len() - 1)]
            }
            Self::Exact => 0.0,
        }
    }
}
