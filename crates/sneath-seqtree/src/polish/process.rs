//! How the samples evolve, learnt from the tips that are neighbours in the tree.

use itertools::Itertools;
use sneath_machine::parallel;
use sneath_seq::{Characters, Varying};

use crate::job::STEPS_PER_WINDOW;

/// Changes are counted in so many runs of so many consecutive tips, at most.
const RUNS: usize = 128;
const RUN: usize = 128;
/// The tips from which it is judged how often a column is known.
const PROBES: usize = 256;
/// Pairs of states are taken to have been seen this often for each state, in proportion to their
/// frequencies, so that a small alignment gives a plain model.
const PRIOR_CHANGES: f64 = 8.0;
/// The chance that a new allele is one particular old one.
const RECURRENCE: f64 = 1e-3;

/// A reversible substitution process. A column with rate r has on average r·t *jumps* along a
/// branch of length t, some of which leave its state as it was.
#[derive(Debug)]
pub(crate) struct Process {
    pub frequencies: Vec<f32>,
    /// Row after row: the chance that a jump from the row's state ends in the column's.
    pub jumps: Vec<f32>,
    /// The share of jumps that change a state.
    pub changing: f32,
    /// By column, with a mean of about 1.
    pub rates: Vec<f32>,
    /// By column: its rate times the share of samples that have it.
    pub exposures: Vec<f32>,
    pub total_exposure: f64,
}

#[derive(Debug)]
struct Counts {
    /// A column for each difference between neighbours.
    differences: Vec<u32>,
    /// How often each state faces each.
    pairs: Vec<u64>,
}

impl Process {
    /// `tour` holds the samples in the order of the tree.
    pub fn new(characters: Characters, tour: &[usize]) -> Self {
        let states = characters.states();
        let runs = tour.chunks(RUN).step_by(tour.len().div_ceil(RUN * RUNS));
        let count = |found: &mut Varying, run: &[usize]| Counts::new(characters, run, found);
        let runs = parallel::map_with(runs, STEPS_PER_WINDOW, Varying::default, count);
        let probes = tour.iter().copied().step_by(tour.len().div_ceil(PROBES)).collect_vec();
        let share_known = |lacking: u32| 1.0 - f64::from(lacking) / (probes.len() + 1) as f64;
        let known = characters.lacking(&probes).into_iter().map(share_known).collect_vec();
        let (mut changes, mut pairs) = (vec![0.0; known.len()], vec![0.0; states * states]);
        for run in runs {
            // A tour passes each branch twice.
            run.differences.into_iter().for_each(|column| changes[column as usize] += 0.5);
            pairs.iter_mut().zip(run.pairs).for_each(|(sum, count)| *sum += count as f64);
        }
        let rates = rates(&changes, &known);
        let exposures =
            rates.iter().zip(known).map(|(rate, known)| rate * known as f32).collect_vec();
        let (frequencies, jumps, changing) = if characters.are_alleles() {
            new_alleles(states)
        } else {
            substitutions(&pairs, states)
        };
        let narrowed =
            |numbers: Vec<f64>| numbers.into_iter().map(|number| number as f32).collect();
        Self {
            frequencies: narrowed(frequencies),
            jumps: narrowed(jumps),
            changing: changing as f32,
            rates,
            total_exposure: exposures.iter().map(|&exposure| f64::from(exposure)).sum(),
            exposures,
        }
    }
}

impl Counts {
    fn new(characters: Characters, run: &[usize], found: &mut Varying) -> Self {
        let states = characters.states();
        characters.varying(run, found);
        let mut counts = Self { differences: Vec::new(), pairs: vec![0; states * states] };
        fearless_simd::dispatch!(sneath_machine::simd::level(), _simd => {
            for place in 1..run.len() {
                let bands = found.of(place - 1).chunks(states).zip(found.of(place).chunks(states));
                for (columns, (one, other)) in found.columns().chunks(64).zip(bands) {
                    let mut unequal = 0;
                    for (a, b) in (0..states).cartesian_product(0..states) {
                        let both = one[a] & other[b];
                        counts.pairs[a * states + b] += u64::from(both.count_ones());
                        unequal |= if a == b { 0 } else { both };
                    }
                    while unequal != 0 {
                        counts.differences.push(columns[unequal.trailing_zeros() as usize]);
                        unequal &= unequal - 1;
                    }
                }
            }
        });
        counts
    }
}

/// Each column's expected rate given its `changes`, under the gamma distribution of rates that
/// explains their spread. With little spread beyond chance, all are near 1.
fn rates(changes: &[f64], known: &[f64]) -> Vec<f32> {
    let total: f64 = changes.iter().sum();
    let mean = total / known.iter().sum::<f64>();
    let columns = || changes.iter().zip(known).map(|(changes, known)| (changes, mean * known));
    let spread: f64 = columns().map(|(seen, expected)| (seen - expected) * (seen - expected)).sum();
    let squares: f64 = columns().map(|(_, expected)| expected * expected).sum();
    let shape = 1.0 / ((spread - total) / squares.max(f64::MIN_POSITIVE)).clamp(0.01, 2.0);
    columns().map(|(seen, expected)| ((seen + shape) / (expected + shape)) as f32).collect()
}

/// The frequencies, the jumps and the share of them that change something.
type Model = (Vec<f64>, Vec<f64>, f64);

fn substitutions(pairs: &[f64], states: usize) -> Model {
    let between = |a: usize, b: usize| pairs[a * states + b] + pairs[b * states + a];
    let seen = (0..states).map(|a| (0..states).map(|b| between(a, b)).sum::<f64>()).collect_vec();
    let total: f64 = seen.iter().sum();
    let prior = 10.0 + total / 1000.0;
    let share = |seen: &f64| (seen + prior) / (total + prior * states as f64);
    let frequencies = seen.iter().map(share).collect_vec();
    let rate = |a: usize, b: usize| match a == b {
        true => 0.0,
        false => between(a, b) / frequencies[a] + PRIOR_CHANGES * states as f64 * frequencies[b],
    };
    let leaving = (0..states).map(|a| (0..states).map(|b| rate(a, b)).sum::<f64>()).collect_vec();
    // At this pace, a process with no preferences forgets its state in one jump.
    let paces = leaving.iter().zip(&frequencies).map(|(leaving, own)| leaving / (1.0 - own));
    let pace = paces.fold(0.0, f64::max);
    let jump = |(a, b)| if a == b { 1.0 - leaving[a] / pace } else { rate(a, b) / pace };
    let jumps = (0..states).cartesian_product(0..states).map(jump).collect();
    let changing =
        leaving.iter().zip(&frequencies).map(|(leaving, own)| leaving * own / pace).sum();
    (frequencies, jumps, changing)
}

/// Nearly every jump makes an allele that was never seen, and so ends in the last state.
fn new_alleles(states: usize) -> Model {
    let mut frequencies = vec![RECURRENCE; states];
    frequencies[states - 1] = 1.0 - RECURRENCE * (states - 1) as f64;
    let jumps = frequencies.repeat(states);
    (frequencies, jumps, 1.0)
}
