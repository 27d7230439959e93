//! Maximum-likelihood distances between proteins.
//!
//! The slope of a pair's log-likelihood is the dot product of its counts of residue pairs with a
//! vector that depends on the distance alone. Those vectors are computed once, on a grid in ln t.
//! A pair then costs a few dot products to find the step of the grid in which the slope changes
//! sign, and a polynomial through the nearest points gives the root to about ten digits.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::dispatch;

use super::math::{exp_m1, ln_ratio};
use super::rates::{CELLS, RESIDUES, Rates, cell};
use crate::alignment::{Alignment, BAND, Band};
use crate::alphabet::{Ambiguous, Symbols};
use crate::line::ones;

/// A pair whose likelihood still rises at this distance is saturated.
const LONGEST: f64 = 100.0;
const STEPS_PER_E: f64 = 12.0;
/// The grid reaches below one difference in the longest alignment.
const STEPS: usize = 28 * STEPS_PER_E as usize;
/// The points of the polynomial, half of them on each side of the root.
const POINTS: usize = 8;
const MARGIN: usize = POINTS / 2;

const UNKNOWN: u8 = RESIDUES as u8;
/// Ordered pairs of residues are counted in a square of this side.
const SIDE: usize = 32;

/// An alignment of proteins and the rates to measure it by.
#[derive(Debug)]
pub(crate) struct Likelihood {
    rates: Rates,
    gamma: Option<f64>,
    /// Filled as they are needed, since a few pairs need few.
    grid: Vec<OnceLock<Box<[f64; CELLS]>>>,
    /// One byte for each residue, sample by sample.
    residues: Vec<u8>,
    sites: usize,
}

impl Likelihood {
    /// With `complete`, a column in which anyone is missing is missing for all.
    pub fn new(
        rates: Rates,
        gamma: Option<f64>,
        alignment: &Alignment,
        samples: usize,
        complete: bool,
    ) -> Self {
        let symbols = Symbols::new(alignment.data_type, Ambiguous::Missing);
        let sites = alignment.sites;
        let mut residues = vec![UNKNOWN; samples * sites];
        for (band, start) in alignment.bands.iter().zip((0..).step_by(BAND)) {
            let Band::Residues(band) = band else { continue };
            for (row, word) in residues.chunks_mut(sites).zip(band.words(samples)) {
                for (residue, (_, codes)) in (0..).zip(&symbols.0) {
                    ones(word.holding(codes)).for_each(|column| row[start + column] = residue);
                }
            }
        }
        for site in (0..sites).filter(|_| complete) {
            if residues[site..].iter().step_by(sites).any(|&residue| residue == UNKNOWN) {
                residues[site..].iter_mut().step_by(sites).for_each(|residue| *residue = UNKNOWN);
            }
        }
        let grid = (0..=STEPS + 2 * MARGIN).map(|_| OnceLock::new()).collect();
        Self { rates, gamma, grid, residues, sites }
    }

    /// The distances (NaN where undefined) and shared sites of `row` against `columns`. With no
    /// `weights` each column of the alignment counts once.
    pub fn row(
        &self,
        row: usize,
        columns: Range<usize>,
        weights: &[u32],
        distances: &mut [f64],
        shared: &mut [u32],
    ) {
        let sequence = |sample: usize| &self.residues[sample * self.sites..][..self.sites];
        dispatch!(sneath_io::simd::level(), _simd => {
            for (column, (distance, shared)) in columns.zip(distances.iter_mut().zip(shared)) {
                let counts = count_pairs(sequence(row), sequence(column), weights);
                *shared = counts.iter().sum();
                let same: u32 = (0..RESIDUES).map(|residue| counts[cell(residue, residue)]).sum();
                *distance = if same == *shared {
                    0.0
                } else {
                    self.maximise(&counts.map(|count| f64::from(count as i32)), same, *shared)
                };
            }
        });
    }

    #[inline(always)]
    fn maximise(&self, counts: &[f64; CELLS], same: u32, shared: u32) -> f64 {
        let (first, last) = (MARGIN, MARGIN + STEPS);
        let poisson = ln_ratio(f64::from(shared) + 0.5, f64::from(same) + 0.5);
        let guess = last as f64 + STEPS_PER_E * ln_ratio(poisson, LONGEST);
        let mut slopes = [f64::NAN; STEPS + 2 * MARGIN + 1];
        let mut slope = |point: usize| {
            if slopes[point].is_nan() {
                let vector = || Box::new(self.rates.slopes(distance(point as f64), self.gamma));
                slopes[point] = dot(counts, self.grid[point].get_or_init(vector));
            }
            slopes[point]
        };
        // Uphill to the nearest maximum. The polynomial needs most of the points on the way.
        let mut below = (guess as usize).clamp(first, last - 1);
        while below > first && slope(below) <= 0.0 {
            below -= 1;
        }
        while slope(below + 1) > 0.0 {
            below += 1;
            if below == last {
                return f64::NAN;
            }
        }
        let start = below + 1 - MARGIN;
        distance(start as f64 + root(std::array::from_fn(|point| slope(start + point))))
    }
}

/// The distance at a place on the grid.
#[inline(always)]
fn distance(point: f64) -> f64 {
    LONGEST / (1.0 + exp_m1(((MARGIN + STEPS) as f64 - point) / STEPS_PER_E))
}

#[inline(always)]
fn count_pairs(ours: &[u8], theirs: &[u8], weights: &[u32]) -> [u32; CELLS] {
    let mut square = [0_u32; SIDE * SIDE];
    let places = ours
        .iter()
        .zip(theirs)
        .map(|(&a, &b)| (usize::from(a) * SIDE + usize::from(b)) % (SIDE * SIDE));
    if weights.is_empty() {
        places.for_each(|place| square[place] += 1);
    } else {
        places.zip(weights).for_each(|(place, weight)| square[place] += weight);
    }
    let mut counts = [0; CELLS];
    for a in 0..RESIDUES {
        for b in 0..a {
            counts[cell(a, b)] = square[a * SIDE + b] + square[b * SIDE + a];
        }
        counts[cell(a, a)] = square[a * SIDE + a];
    }
    counts
}

/// Sums in a fixed order that suits vectors of any width.
#[inline(always)]
fn dot(counts: &[f64; CELLS], slopes: &[f64; CELLS]) -> f64 {
    let mut sums = [0.0; 16];
    for (counts, slopes) in counts.as_chunks::<16>().0.iter().zip(slopes.as_chunks::<16>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + counts[lane] * slopes[lane]);
    }
    let sum = |lane: usize| (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
    (sum(0) + sum(2)) + (sum(1) + sum(3))
}

/// Where the polynomial through `values`, at 0, 1, 2…, falls through zero between the middle two.
#[inline(always)]
fn root(values: [f64; POINTS]) -> f64 {
    const NEWTON_STEPS: usize = 3;
    let mut differences = values;
    for order in 1..POINTS {
        for point in (order..POINTS).rev() {
            differences[point] =
                (differences[point] - differences[point - 1]) * (1.0 / order as f64);
        }
    }
    let (low, high) = (MARGIN as f64 - 1.0, MARGIN as f64);
    let mut x = low + values[MARGIN - 1] / (values[MARGIN - 1] - values[MARGIN]);
    for _ in 0..NEWTON_STEPS {
        let (mut value, mut slope) = (0.0, 0.0);
        for point in (0..POINTS).rev() {
            slope = slope * (x - point as f64) + value;
            value = value * (x - point as f64) + differences[point];
        }
        x = (x - value / slope).clamp(low, high);
    }
    x
}
