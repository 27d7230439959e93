//! Passing on the close pairs, in O(n) memory.
//!
//! With no matrix to compare cells in, a square is checked for symmetry as Freivalds (1977) checks
//! products: under scattered weights, each row must add up to the same as its column.

use fearless_simd::dispatch;
use sneath_error::Result;
use sneath_machine::simd;

use super::{ABSOLUTE_NOISE, RELATIVE_NOISE, Sink, first_hole};
use crate::pairs::Listing;
use crate::read::Options;
use crate::read::fault::{Fault, Problem};
use crate::read::shape::Shape;
use crate::{ClosePairs, Taxa};

const LANES: usize = 16;

/// What [`ClosePairs::read_good`] learns besides the pairs.
#[derive(Debug)]
pub struct GoodPairs {
    /// The taxa that the pairs' numbers refer to.
    pub taxa: Taxa,
    /// What the data set is complete for, and its poor samples.
    pub listing: Listing,
    /// Whether any pair lay beyond the limit.
    pub has_farther: bool,
}

impl ClosePairs {
    /// As [`read`](Self::read), but keeps from `visit` the pairs of the samples that a list marks
    /// as poor.
    pub fn read_good(
        &mut self,
        limit: f64,
        visit: impl FnMut(usize, usize, f64),
    ) -> Result<Option<GoodPairs>> {
        let options = Options { sets_poor_aside: true, ..self.options };
        let mut close = Close::new(limit, visit, options);
        let Some(labels) = self.data_sets.read(&mut close, options)? else { return Ok(None) };
        let has_farther = close.has_farther;
        Ok(Some(GoodPairs { taxa: labels.taxa, listing: labels.listing, has_farther }))
    }
}

pub(crate) struct Close<F> {
    limit: f64,
    visit: F,
    options: Options,
    square: Option<Sums>,
    has_farther: bool,
}

#[derive(Default)]
struct Sums {
    weights: Vec<f64>,
    rows: Vec<f64>,
    columns: Vec<f64>,
    /// The first hole below the diagonal, and whether there is one above. One side may be blank.
    hole_below: Option<(usize, usize)>,
    hole_above: bool,
}

impl<F: FnMut(usize, usize, f64)> Close<F> {
    pub fn new(limit: f64, visit: F, options: Options) -> Self {
        Self { limit, visit, options, square: None, has_farther: false }
    }

    fn visit_close(&mut self, taxon: usize, first: usize, distances: &[f64]) {
        self.has_farther = self.has_farther || distances.iter().any(|&d| d > self.limit);
        for (start, group) in (first..).step_by(LANES).zip(distances.chunks(LANES)) {
            if group.iter().fold(false, |any, &distance| any | (distance <= self.limit)) {
                let close = (start..).zip(group).filter(|&(_, &distance)| distance <= self.limit);
                close.for_each(|(other, &distance)| (self.visit)(taxon, other, distance));
            }
        }
    }
}

impl<F: FnMut(usize, usize, f64)> Sink for Close<F> {
    fn check_size(&self, _size: usize) -> Result<()> {
        Ok(())
    }

    fn expect_rows(&mut self, shape: Shape, _size: usize) {
        self.square = (shape == Shape::Square).then(Sums::default);
    }

    fn row(&mut self, taxon: usize, before: &[f64], after: &[f64]) -> Result<(), Fault> {
        if let Some(sums) = &mut self.square {
            sums.add_row(taxon, before, after);
        } else {
            self.options.check_known(taxon, 0, before)?;
            self.options.check_known(taxon, taxon + 1, after)?;
        }
        self.visit_close(taxon, 0, before);
        self.visit_close(taxon, taxon + 1, after);
        Ok(())
    }

    fn pair(&mut self, a: usize, b: usize, distance: f64) -> Result<(), Fault> {
        self.has_farther |= distance > self.limit;
        if distance <= self.limit {
            (self.visit)(a, b, distance);
        } else if distance.is_nan() && !self.options.accept_missing {
            return Err(Problem::Missing.at(a, b));
        }
        Ok(())
    }

    fn finish(&mut self, _size: usize) -> Result<(), Fault> {
        let Some(sums) = &self.square else { return Ok(()) };
        match sums.hole_below {
            Some((a, b)) if sums.hole_above && !self.options.accept_missing => {
                Err(Problem::Missing.at(a, b))
            }
            _ => sums.check_symmetry(),
        }
    }
}

impl Sums {
    fn add_row(&mut self, taxon: usize, before: &[f64], after: &[f64]) {
        if self.weights.is_empty() {
            let size = before.len() + 1 + after.len();
            self.weights = (0..size as u64).map(weight).collect();
            (self.rows, self.columns) = (vec![0.0; size], vec![0.0; size]);
        }
        let own = self.weights[taxon];
        for (first, distances) in [(0, before), (taxon + 1, after)] {
            let (weights, columns) = (&self.weights[first..], &mut self.columns[first..]);
            self.rows[taxon] +=
                dispatch!(simd::level(), _ => add(distances, own, weights, columns));
        }
        if self.rows[taxon].is_nan() {
            self.hole_below = self.hole_below.or_else(|| Some((taxon, first_hole(before)?)));
            self.hole_above |= first_hole(after).is_some();
        }
    }

    /// Names the two taxa whose sums differ most, which is the pair if only one is at fault.
    fn check_symmetry(&self) -> Result<(), Fault> {
        let size = self.rows.len();
        let gap = |taxon: usize| (self.rows[taxon] - self.columns[taxon]).abs();
        let noise = |taxon: usize| self.rows[taxon] * RELATIVE_NOISE + size as f64 * ABSOLUTE_NOISE;
        if !(0..size).any(|taxon| gap(taxon) > 2.0 * noise(taxon)) {
            return Ok(());
        }
        let mut taxa: Vec<usize> = (0..size).collect();
        taxa.sort_by(|&a, &b| gap(b).max(0.0).total_cmp(&gap(a).max(0.0)));
        Err(Problem::Asymmetric.at(taxa[0], taxa[1]))
    }
}

/// Adds a row to the sums of the columns, and returns its own.
#[inline(always)]
fn add(distances: &[f64], own_weight: f64, weights: &[f64], columns: &mut [f64]) -> f64 {
    columns.iter_mut().zip(distances).for_each(|(sum, distance)| *sum += own_weight * distance);
    let (groups, rest) = distances.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (group, weights) in groups.iter().zip(weights.as_chunks::<LANES>().0) {
        (0..LANES).for_each(|lane| lanes[lane] += group[lane] * weights[lane]);
    }
    let rest = rest.iter().zip(&weights[groups.len() * LANES..]).map(|(d, weight)| d * weight);
    lanes.into_iter().chain(rest).sum()
}

/// A number from 1 to 2 with no simple relation to those of other taxa.
fn weight(taxon: u64) -> f64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (taxon + 1).wrapping_mul(GOLDEN);
    f64::from_bits(1_f64.to_bits() | (mixed ^ mixed >> 32).wrapping_mul(GOLDEN) >> 12)
}
