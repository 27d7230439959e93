//! One of several parts of equal work.

use std::ops::Range;
use std::str::FromStr;

/// Part `number` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    of: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    pub fn is_first(self) -> bool {
        self.number == 1
    }

    pub fn is_last(self) -> bool {
        self.number == self.of
    }

    /// This part's stretch of `items`, each of which takes some `work` above zero.
    pub fn share(self, items: usize, work: impl Fn(usize) -> usize) -> Range<usize> {
        let total: u128 = (0..items).map(|item| work(item) as u128).sum();
        let end_of = |part: u32| {
            let mut done = 0;
            let starts_in_time = |&item: &usize| {
                let before = done;
                done += work(item) as u128;
                before * u128::from(self.of) < total * u128::from(part)
            };
            (0..items).take_while(starts_in_time).count()
        };
        end_of(self.number - 1)..end_of(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, of) = text.split_once('/').unwrap_or_default();
        match (number.parse(), of.parse()) {
            (Ok(number), Ok(of)) if (1..=of).contains(&number) => Ok(Self { number, of }),
            _ => Err("expected I/N with I from 1 to N, such as 2/8"),
        }
    }
}
