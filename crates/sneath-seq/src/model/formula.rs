//! Distances that are a closed formula of a pair's counts, computed a vector at a time.

use std::ops::{Add, Mul, Sub};

use fearless_simd::dispatch;

use super::math::{exp_m1, ln_ratio, reduce, refine};
use crate::alphabet::BASES;
use crate::count::Tally;

/// The pairs that go through each step together.
const CHUNK: usize = 256;
/// A share of unchanged sites below this is a rounded zero: one site in an alignment is more.
const SATURATED: f64 = 1e-12;
/// The largest exponent that leaves a finite distance.
const MAX_EXPONENT: f64 = 600.0;
/// Up to this many sites, every step of a determinant of counts is a whole number below 2⁵³.
const EXACT_IN_FLOATS: u32 = 1 << 15;

/// `weight * f(1 - slopes · proportions)`, where `f` is `-ln` or its gamma form and the
/// proportions are those of the model's tallies among the shared sites.
#[derive(Clone, Debug)]
pub(crate) struct Correction {
    pub weight: f64,
    pub slopes: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Count,
    Proportion,
    /// From the differences and the characters that both samples have.
    Jaccard,
    Sum(Vec<Correction>),
    Kimura,
    LogDet,
    Paralinear,
}

/// A chunk's shared sites, and the two parts of its logarithms.
struct Scratch {
    sites: [f64; CHUNK],
    coarse: [f64; CHUNK],
    fine: [f64; CHUNK],
}

/// The tallies of [`Formula::LogDet`] and [`Formula::Paralinear`].
pub(super) fn joint_tallies() -> Vec<Tally> {
    itertools::iproduct!(BASES, BASES).map(|(from, to)| Tally::Joint(from, to)).collect()
}

impl Formula {
    /// The distance of each pair, or NaN where it is undefined. `tallies` ends with the shared
    /// sites, which only [`Formula::Count`] can do without.
    pub fn evaluate(&self, gamma: Option<f64>, tallies: &[&[u32]], distances: &mut [f64]) {
        let mut pieces = tallies.to_vec();
        let mut scratch = Scratch { sites: [0.0; CHUNK], coarse: [0.0; CHUNK], fine: [0.0; CHUNK] };
        dispatch!(sneath_machine::simd::level(), _simd => {
            for (chunk, distances) in distances.chunks_mut(CHUNK).enumerate() {
                for (piece, tally) in pieces.iter_mut().zip(tallies) {
                    *piece = &tally[chunk * CHUNK..][..distances.len()];
                }
                self.evaluate_chunk(gamma, &pieces, &mut scratch, distances);
            }
        });
    }

    #[inline(always)]
    fn evaluate_chunk(
        &self,
        gamma: Option<f64>,
        tallies: &[&[u32]],
        scratch: &mut Scratch,
        distances: &mut [f64],
    ) {
        let (first, sites) = (tallies[0], tallies[tallies.len() - 1]);
        let pairs = distances.iter_mut().zip(first.iter().zip(sites));
        match self {
            Self::Count => pairs.for_each(|(distance, (&count, _))| *distance = real(count)),
            Self::Proportion => {
                pairs
                    .for_each(|(distance, (&count, &sites))| *distance = real(count) / real(sites));
            }
            Self::Jaccard => {
                for ((distance, (&count, _)), &both) in pairs.zip(tallies[1]) {
                    *distance = real(count) / real((count + both).max(1));
                }
            }
            Self::Kimura => {
                for (distance, (&count, &sites)) in pairs {
                    let p = real(count) / real(sites);
                    let (coarse, fine) = reduce_loss(1.0 - p - 0.2 * p * p, 1.0);
                    *distance = refine(coarse, fine);
                }
            }
            Self::Sum(corrections) => {
                distances.fill(0.0);
                scratch.sites.iter_mut().zip(sites).for_each(|(copy, &sites)| *copy = real(sites));
                for correction in corrections {
                    correction.add(gamma, tallies, scratch, distances);
                }
            }
            Self::LogDet | Self::Paralinear => {
                determinants(
                    matches!(self, Self::Paralinear),
                    tallies,
                    &mut scratch.fine,
                    distances,
                );
            }
        }
    }
}

impl Correction {
    /// Each step is a loop of its own, short enough for the processor to overlap many pairs.
    #[inline(always)]
    fn add(
        &self,
        gamma: Option<f64>,
        tallies: &[&[u32]],
        scratch: &mut Scratch,
        distances: &mut [f64],
    ) {
        let Scratch { sites, coarse, fine } = scratch;
        let (sites, coarse) = (&sites[..distances.len()], &mut coarse[..distances.len()]);
        coarse.copy_from_slice(sites);
        for (&slope, tally) in self.slopes.iter().zip(tallies).filter(|(slope, _)| **slope != 0.0) {
            coarse.iter_mut().zip(*tally).for_each(|(left, &count)| *left -= slope * real(count));
        }
        for ((coarse, fine), &sites) in coarse.iter_mut().zip(&mut *fine).zip(sites) {
            (*coarse, *fine) = reduce_loss(*coarse, sites);
        }
        let Some(shape) = gamma else {
            for (distance, (&coarse, &fine)) in distances.iter_mut().zip(coarse.iter().zip(&*fine))
            {
                *distance += self.weight * refine(coarse, fine);
            }
            return;
        };
        let (inverse, weight) = (1.0 / shape, self.weight * shape);
        for (exponent, &fine) in coarse.iter_mut().zip(&*fine) {
            *exponent = refine(*exponent, fine) * inverse;
        }
        for (distance, &exponent) in distances.iter_mut().zip(&*coarse) {
            *distance += if exponent < MAX_EXPONENT { weight * exp_m1(exponent) } else { f64::NAN };
        }
    }
}

/// LogDet (Lockhart et al. 1994) and the paralinear distance (Lake 1994) are both a quarter of
/// `-ln(determinant / scale)`. The determinant is exact, so its sign is right and the distance is
/// the same both ways round.
#[inline(always)]
fn determinants(paralinear: bool, tallies: &[&[u32]], scales: &mut [f64], distances: &mut [f64]) {
    let pairs = distances.len();
    let mut cells = [[0.0; CHUNK]; 16];
    for (cell, tally) in cells.iter_mut().zip(tallies) {
        cell.iter_mut().zip(*tally).for_each(|(cell, &count)| *cell = real(count));
    }
    let (sites, scales) = (&tallies[16][..pairs], &mut scales[..pairs]);
    if sites.iter().fold(0, |most, &sites| most.max(sites)) <= EXACT_IN_FLOATS {
        for pair in 0..pairs.min(CHUNK) {
            distances[pair] = determinant(
                #[inline(always)]
                |cell| cells[cell][pair],
            );
        }
    } else {
        for (pair, distance) in distances.iter_mut().enumerate() {
            *distance = determinant(|cell| i128::from(tallies[cell][pair])) as f64;
        }
    }
    for pair in 0..pairs.min(CHUNK) {
        let sites = real(sites[pair]);
        scales[pair] = (sites * sites / 16.0) * (sites * sites / 16.0);
        if paralinear {
            let (mut rows, mut columns, mut same) = (1.0, 1.0, 0.0);
            for base in 0..4 {
                rows *= (0..4).map(|other| cells[4 * base + other][pair]).sum::<f64>();
                columns *= (0..4).map(|other| cells[4 * other + base][pair]).sum::<f64>();
                same += cells[5 * base][pair];
            }
            // Identical sequences are 0 apart even if they lack a base.
            (distances[pair], scales[pair]) = if same == sites {
                (sites, sites)
            } else {
                (distances[pair], (rows * columns).sqrt())
            };
        }
    }
    for (distance, &scale) in distances.iter_mut().zip(&*scales) {
        let positive = (0.25 * ln_ratio(scale, *distance)).max(0.0);
        *distance = if *distance > 0.0 { positive } else { f64::NAN };
    }
}

/// `-ln(part / whole)` as [`reduce`] splits it, or NaN if nothing is left.
#[inline(always)]
fn reduce_loss(part: f64, whole: f64) -> (f64, f64) {
    let (coarse, fine) = reduce(whole, part);
    (if part > SATURATED * whole { coarse } else { f64::NAN }, fine)
}

/// Counts are below 2³¹, and only signed integers convert in one instruction.
#[inline(always)]
fn real(count: u32) -> f64 {
    f64::from(count as i32)
}

/// Expands a 4 × 4 matrix, given row by row, in the minors of its two halves.
#[inline(always)]
fn determinant<T>(cell: impl Fn(usize) -> T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    let mut minors = [[cell(0); 6]; 2];
    for (minors, row) in minors.iter_mut().zip([0, 8]) {
        for (minor, (a, b)) in
            minors.iter_mut().zip([(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)])
        {
            *minor = cell(row + a) * cell(row + 4 + b) - cell(row + b) * cell(row + 4 + a);
        }
    }
    let [top, bottom] = minors;
    top[0] * bottom[5] - top[1] * bottom[4] + top[2] * bottom[3] + top[3] * bottom[2]
        - top[4] * bottom[1]
        + top[5] * bottom[0]
}
