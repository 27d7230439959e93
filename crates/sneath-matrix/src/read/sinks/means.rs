//! The mean of all the values that a list gives for a pair, whatever their order.

use foldhash::HashMap;

/// A cell holds the mean so far. Nearly every pair has one value or two, so a bit for each says
/// which, and only the rare pair with more has its count kept.
#[derive(Default)]
pub(super) struct Means {
    has_two: Vec<u64>,
    counts: HashMap<usize, u32>,
}

impl Means {
    /// The mean once `value` joins those of cell number `cell`, whose mean was `held`.
    pub fn add(&mut self, cell: usize, held: f64, value: f64) -> f64 {
        let (word, bit) = (cell / 64, 1 << (cell % 64));
        if word >= self.has_two.len() {
            self.has_two.resize(word + 1, 0);
        }
        let before = if self.has_two[word] & bit == 0 {
            self.has_two[word] |= bit;
            1.0
        } else {
            f64::from(*self.counts.entry(cell).and_modify(|count| *count += 1).or_insert(2))
        };
        (held * before + value) / (before + 1.0)
    }
}
