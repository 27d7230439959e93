//! Maximum-likelihood distances between proteins.
//!
//! The slope of a pair's log-likelihood is the dot product of its counts of residue pairs with a
//! vector that depends on the distance alone. Those vectors are computed once, on a grid in ln t.
//! A pair then costs a few dot products to find the step of the grid in which the slope changes
//! sign, and a polynomial through the nearest points gives the root to about ten digits.

use std::sync::OnceLock;

use fearless_simd::dispatch;

use super::math::{exp_m1, ln_ratio};
use super::rates::{CELLS, RESIDUES, Rates, cell};
use crate::alignment::{BAND, Band};
use crate::alphabet::{Ambiguous, DataType, Symbols};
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
const CHUNK: usize = 512;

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
        bands: &[Band],
        (samples, sites): (usize, usize),
        complete: bool,
    ) -> Self {
        let symbols = Symbols::new(DataType::Protein, Ambiguous::Missing);

        let mut residues = vec![UNKNOWN; samples * sites];
        for (band, start) in bands.iter().zip((0..).step_by(BAND)) {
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
        columns: &[usize],
        weights: &[u32],
        distances: &mut [f64],
        shared: &mut [u32],
    ) {
        let sequence = |sample: usize| &self.residues[sample * self.sites..][..self.sites];
        dispatch!(sneath_machine::simd::level(), _simd => {
            for (&column, (distance, shared)) in columns.iter().zip(distances.iter_mut().zip(shared)) {
                let counts = count_pairs(sequence(row), sequence(column), weights);
                *shared = counts.iter().sum();
                let same: u32 = (0..RESIDUES).map(|residue| counts[cell(residue, residue)]).sum();
                *distance = if same == *shared {
                    0.0
                } else {
                    self.maximise(&counts, same, *shared)
                };
            }
        });
    }

    #[inline(always)]
    fn maximise(&self, counts: &[u32; CELLS], same: u32, shared: u32) -> f64 {
        let (first, last) = (MARGIN, MARGIN + STEPS);
        let poisson = ln_ratio(f64::from(shared) + 0.5, f64::from(same) + 0.5);
        let guess = last as f64 + STEPS_PER_E * ln_ratio(poisson, LONGEST);
        let mut real = [0.0; CELLS];
        real.iter_mut().zip(counts).for_each(|(real, &count)| *real = f64::from(count as i32));
        // A window of points slides uphill until the nearest maximum lies in its middle.
        let mut start = (guess as usize + 1).clamp(first, last - 1) + 1 - MARGIN;
        let mut window = [0.0; POINTS];
        for (point, slope) in (start..).zip(&mut window) {
            *slope = dot(&real, self.slopes(point));
        }
        while window[MARGIN - 1] <= 0.0 && start + MARGIN - 1 > first {
            start -= 1;
            window.copy_within(..POINTS - 1, 1);
            window[0] = dot(&real, self.slopes(start));
        }
        while window[MARGIN] > 0.0 {
            if start + MARGIN == last {
                return f64::NAN;
            }
            window.copy_within(1.., 0);
            window[POINTS - 1] = dot(&real, self.slopes(start + POINTS));
            start += 1;
        }
        distance(start as f64 + root(window))
    }

    #[inline(always)]
    fn slopes(&self, point: usize) -> &[f64; CELLS] {
        self.grid[point]
            .get_or_init(|| self.rates.slopes(distance(point as f64), self.gamma).into())
    }
}

/// The distance at a place on the grid.
#[inline(always)]
fn distance(point: f64) -> f64 {
    LONGEST / (1.0 + exp_m1(((MARGIN + STEPS) as f64 - point) / STEPS_PER_E))
}

#[inline(always)]
fn count_pairs(ours: &[u8], theirs: &[u8], weights: &[u32]) -> [u32; CELLS] {
    // Pairs with an unknown residue come after all others.
    let mut cells = [0_u32; 256];
    // Each site's `cell` is found a vector at a time, which leaves little but the increments.
    let mut places = [0_u8; CHUNK];
    for (chunk, (ours, theirs)) in ours.chunks(CHUNK).zip(theirs.chunks(CHUNK)).enumerate() {
        for (place, (&a, &b)) in places.iter_mut().zip(ours.iter().zip(theirs)) {
            let (high, low) = (u16::from(a.max(b)), u16::from(a.min(b)));
            *place = (high * (high + 1) / 2 + low) as u8;
        }
        let places = places[..ours.len()].iter().map(|&place| usize::from(place));
        match weights.get(chunk * CHUNK..).filter(|weights| !weights.is_empty()) {
            Some(weights) => places.zip(weights).for_each(|(place, weight)| cells[place] += weight),
            None => places.for_each(|place| cells[place] += 1),
        }
    }
    let mut counts = [0; CELLS];
    counts[..cell(RESIDUES, 0)].copy_from_slice(&cells[..cell(RESIDUES, 0)]);
    counts
}

/// Sums in a fixed order that suits vectors of any width.
#[inline(always)]
fn dot(counts: &[f64; CELLS], slopes: &[f64; CELLS]) -> f64 {
    let mut sums = [0.0; 16];
    for (counts, slopes) in counts.as_chunks::<16>().0.iter().zip(slopes.as_chunks::<16>().0) {
        for lane in 0..16 {
            sums[lane] += counts[lane] * slopes[lane];
        }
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
