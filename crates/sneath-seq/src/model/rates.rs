//! Empirical rates of change between amino acids, and the slope of their log-likelihood.

use itertools::Itertools;
use nalgebra::{SMatrix, SVector};

pub(super) const RESIDUES: usize = 20;
/// The unordered pairs of residues, padded with zeros to whole vectors.
pub(super) const CELLS: usize = (RESIDUES * (RESIDUES + 1) / 2).next_multiple_of(16);

/// The place of an unordered pair of residues among the [`CELLS`].
pub(super) const fn cell(a: usize, b: usize) -> usize {
    if a < b { cell(b, a) } else { a * (a + 1) / 2 + b }
}

/// A reversible rate matrix, diagonalised, with one change a site in a unit of time.
#[derive(Debug)]
pub(crate) struct Rates {
    eigenvalues: SVector<f64, RESIDUES>,
    eigenvectors: SMatrix<f64, RESIDUES, RESIDUES>,
}

impl Rates {
    /// Reads the layout of PAML: exchangeabilities below the diagonal, then frequencies.
    pub fn parse(table: &str) -> Self {
        let words =
            table.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let numbers = words.map(|word| word.parse().expect("a table of numbers")).collect_vec();
        let (exchanges, frequencies) = numbers.split_at(numbers.len() - RESIDUES);
        let exchange = |a: usize, b: usize| -> f64 {
            if a == b { 0.0 } else { exchanges[cell(a.max(b) - 1, a.min(b))] }
        };
        let total: f64 = frequencies.iter().sum();
        let frequency = |residue: usize| frequencies[residue] / total;
        let leaving = |a| (0..RESIDUES).map(|b| exchange(a, b) * frequency(b)).sum::<f64>();
        let mean_rate: f64 = (0..RESIDUES).map(|a| frequency(a) * leaving(a)).sum();
        let symmetric = SMatrix::<f64, RESIDUES, RESIDUES>::from_fn(|a, b| {
            let between = exchange(a, b) * (frequency(a) * frequency(b)).sqrt();
            (if a == b { -leaving(a) } else { between }) / mean_rate
        });
        let mut eigen = symmetric.symmetric_eigen();
        // The stationary eigenvalue is exactly zero; its rounding error would swamp long distances.
        let stationary = eigen.eigenvalues.imax();
        eigen.eigenvalues[stationary] = 0.0;
        Self { eigenvalues: eigen.eigenvalues, eigenvectors: eigen.eigenvectors }
    }

    /// For each pair of residues, the derivative by ln t of the logarithm of its probability at
    /// distance `t`.
    pub(super) fn slopes(&self, t: f64, gamma: Option<f64>) -> [f64; CELLS] {
        // Each mode's decay less one, so that short distances keep their digits, and its slope.
        let (decays, rates): (Vec<f64>, Vec<f64>) = (self.eigenvalues.iter())
            .map(|eigenvalue| {
                let z = eigenvalue * t;
                let (exponent, rate) = gamma.map_or((z, z), |shape| {
                    (-shape * libm::log1p(-z / shape), z / (1.0 - z / shape))
                });
                (libm::expm1(exponent), rate * libm::exp(exponent))
            })
            .unzip();
        let mut slopes = [0.0; CELLS];
        for (a, b) in (0..RESIDUES).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let (mut probability, mut slope) = (f64::from(a == b), 0.0);
            for mode in 0..RESIDUES {
                let share = self.eigenvectors[(a, mode)] * self.eigenvectors[(b, mode)];
                probability += share * decays[mode];
                slope += share * rates[mode];
            }
            slopes[cell(a, b)] = slope / probability;
        }
        slopes
    }
}
