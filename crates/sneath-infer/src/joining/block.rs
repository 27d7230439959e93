//! What joining keeps for each slot besides its distances.

use crate::slots::{BLOCK, Gap, Lane};

/// The `r` of a vacant slot, which makes each of its `q` infinite.
pub(super) const VACANT: f64 = f64::NEG_INFINITY;

/// The nodes of one block of slots.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct Block {
    /// Each node's row sum, in quanta.
    pub sums: Lane<i64>,
    /// Its `r`.
    pub means: Lane<f64>,
    /// Its distance to the newest node.
    pub to_newest: Lane<f64>,
    pub newest: Summary,
    _gap: Gap,
}

/// What the last join did to one block.
#[derive(Debug, Default)]
pub(super) struct Summary {
    /// The sum of `d(u, k)` for the new node `u`, in quanta.
    pub sum: i64,
    /// The least `d(u, k) − r(k)`.
    pub nearest: f64,
    /// The greatest rise of any `r(k)`.
    pub rise: f64,
}

impl Block {
    /// A block whose first slots have these row sums; the rest are vacant.
    pub fn new(sums: &[i64], mean_factor: f64) -> Self {
        let mut block = Self {
            sums: [0; BLOCK],
            means: [VACANT; BLOCK],
            to_newest: [0.0; BLOCK],
            newest: Summary::default(),
            _gap: Gap::new(),
        };
        sums.iter().enumerate().for_each(|(at, &sum)| block.occupy(at, sum, mean_factor));
        block
    }

    pub fn occupy(&mut self, at: usize, sum: i64, mean_factor: f64) {
        (self.sums[at], self.means[at]) = (sum, sum as f64 * mean_factor);
    }
}
