//! Named taxa with their distances.

use sneath_io::Result;

use crate::{Cell, Taxa, Triangle};

/// A symmetric matrix with a zero diagonal.
///
/// A reader gives only finite distances that are not negative, and NaN for missing ones where it
/// was asked to accept them.
#[derive(Debug)]
pub struct Matrix<C = f64> {
    /// The names, in row order.
    pub taxa: Taxa,
    /// One distance for each pair of them.
    pub distances: Triangle<C>,
    /// The fixed number of decimals that the file printed, if it kept to one. It bounds the
    /// rounding error of the distances.
    pub decimals: Option<u8>,
}

impl<C: Cell> Matrix<C> {
    /// The matrix with `distance(i, j)` for each pair `j < i`.
    pub fn from_fn(taxa: Taxa, distance: impl FnMut(usize, usize) -> f64) -> Result<Self> {
        Ok(Self { distances: Triangle::from_fn(taxa.len(), distance)?, taxa, decimals: None })
    }

    /// Keeps the distinct taxa of `order`, in that order, without a second copy of the distances.
    pub fn select(&mut self, order: &[usize]) -> Result<()> {
        let taxa = Taxa::from_names(order.iter().map(|&taxon| &self.taxa[taxon]))?;
        self.distances.select(order)?;
        self.taxa = taxa;
        Ok(())
    }
}
