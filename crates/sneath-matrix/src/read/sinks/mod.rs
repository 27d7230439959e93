//! Where checked distances go: into a matrix, or past a filter that keeps nothing.

mod close;
mod dense;
mod means;

use fearless_simd::dispatch;
use sneath_error::Result;
use sneath_machine::simd;

pub(super) use close::Close;
pub use close::GoodPairs;
pub(super) use dense::Dense;

use super::Options;
use super::fault::{Fault, Problem};
use super::shape::Shape;
use crate::Cell;

/// Two computations of one distance may differ by this fraction of it,
const RELATIVE_NOISE: f64 = 1e-10;
/// and by this much more, which is what rounding leaves of 1 − 1.
pub(super) const ABSOLUTE_NOISE: f64 = 1e-15;

/// Takes one data set, as rows or as pairs. Distances are finite and not negative, or NaN.
pub(super) trait Sink {
    /// Refuses a size that cannot fit, without allocating anything.
    fn check_size(&self, size: usize) -> Result<()>;

    fn expect_rows(&mut self, shape: Shape, size: usize);

    /// The distances from `taxon` to the taxa before and after it, as far as the shape has them.
    /// Only the rows of a square may come out of order.
    fn row(&mut self, taxon: usize, before: &[f64], after: &[f64]) -> Result<(), Fault>;

    /// The distance between two different taxa, which may be given again.
    fn pair(&mut self, a: usize, b: usize, distance: f64) -> Result<(), Fault>;

    fn finish(&mut self, size: usize) -> Result<(), Fault>;
}

/// The place of the first NaN.
fn first_hole<C: Cell>(distances: &[C]) -> Option<usize> {
    let is_hole = |&distance: &C| distance.into().is_nan();
    // Without an early exit, the usual search that finds nothing runs on vectors.
    let any =
        dispatch!(simd::level(), _ => distances.iter().fold(false, |any, d| any | is_hole(d)));
    if any { distances.iter().position(is_hole) } else { None }
}

impl Options {
    /// Refuses a hole among the distances from `taxon` to the taxa from `first` on.
    pub(super) fn check_known<C: Cell>(
        self,
        taxon: usize,
        first: usize,
        row: &[C],
    ) -> Result<(), Fault> {
        match first_hole(row).filter(|_| !self.accept_missing) {
            Some(place) => Err(Problem::Missing.at(taxon, first + place)),
            None => Ok(()),
        }
    }
}
