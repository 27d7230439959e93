//! Row sums that are exact, and so the same in whatever order their terms are added.
//!
//! Each distance is rounded to a whole number of quanta, about 10⁻¹⁴ of the largest distance,
//! and sums are kept as integers. They gather no error as joins add and remove terms.

use std::sync::Mutex;

use fearless_simd::{dispatch, f64x8, i64x8, prelude::*};
use sneath_machine::{parallel, simd};
use sneath_matrix::{Cell, Triangle};

use crate::slots::BLOCK;

/// The unit of the row sums.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quantum {
    pub size: f64,
    /// Adding this leaves a distance's number of quanta in the low bits of the sum.
    shift: f64,
}

impl Quantum {
    /// The finest unit in which a sum over `nodes` nodes fits 64 bits. No distance that joining
    /// makes is more than twice the `largest` given.
    pub fn new(largest: f64, nodes: usize) -> Self {
        let bits = (62 - nodes.next_power_of_two().ilog2()).min(50);
        let power_of_two = f64::from_bits(largest.max(1e-280).to_bits() >> 52 << 52);
        let size = 4.0 * power_of_two / (1_u64 << bits) as f64;
        Self { size, shift: size * (3_u64 << 51) as f64 }
    }

    #[inline(always)]
    pub fn count(self, distance: f64) -> i64 {
        (distance + self.shift).to_bits().wrapping_sub(self.shift.to_bits()) as i64
    }

    #[inline(always)]
    pub fn counts<S: Simd>(self, distances: f64x8<S>) -> i64x8<S> {
        (distances + self.shift).bitcast::<i64x8<S>>() - self.shift.to_bits() as i64
    }

    /// The factor that turns a row sum into `r` when there are `nodes` nodes.
    pub fn mean_factor(self, nodes: usize) -> f64 {
        self.size / (nodes.max(3) - 2) as f64
    }

    /// How far apart rounding alone can put two values of `q`.
    pub fn slack(self) -> f64 {
        8.0 * self.size
    }
}

/// The sum of each node's distances, in quanta.
pub(super) fn row_sums<C: Cell>(distances: &Triangle<C>, quantum: Quantum) -> Vec<i64> {
    let size = distances.size();
    let totals = Mutex::new(vec![0; size]);
    parallel::for_each((0..size).step_by(BLOCK).rev(), BLOCK * size / 16, |first| {
        let mut sums = vec![0; size.min(first + BLOCK)];
        for row in first..sums.len() {
            let cells = distances.row(row);
            sums[row] += dispatch!(simd::level(), _ => add_row(&mut sums, cells, quantum));
        }
        let mut totals = totals.lock().expect("no holder panics");
        totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
    });
    totals.into_inner().expect("no holder panics")
}

/// Adds each cell to its column's sum, and returns the row's own.
#[inline(always)]
fn add_row<C: Cell>(sums: &mut [i64], cells: &[C], quantum: Quantum) -> i64 {
    let mut total = 0;
    for (sum, &cell) in sums.iter_mut().zip(cells) {
        let count = quantum.count(cell.into());
        *sum += count;
        total += count;
    }
    total
}
