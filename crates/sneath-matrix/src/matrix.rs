//! Named taxa with their distances.

use std::ops::Deref;

use sneath_error::{Error, ErrorKind, Result};

use crate::pairs::Listing;
use crate::{Cell, Taxa, Triangle};

/// A symmetric matrix with a zero diagonal, and a name for each row.
///
/// Its [`Parts`] can be read as fields, but changed only in ways that keep them the same size.
///
/// A reader gives only finite distances that are not negative, and NaN for missing ones where it
/// was asked to accept them.
///
/// ```
/// use sneath_matrix::Matrix;
///
/// let matrix: Matrix = Matrix::from_lower(["a", "b", "c"], &[1.0, 2.0, 3.0])?;
/// assert_eq!((&matrix.taxa[2], matrix.distances.get(2, 1)), ("c", 3.0));
/// assert!(Matrix::<f64>::from_lower(["a", "b", "c"], &[1.0, 2.0]).is_err());
/// # Ok::<(), sneath_error::Error>(())
/// ```
#[derive(Debug)]
pub struct Matrix<C = f64>(pub(crate) Parts<C>);

/// What a [`Matrix`] is made of.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parts<C = f64> {
    /// The names, in row order.
    pub taxa: Taxa,
    /// One distance for each pair of them.
    pub distances: Triangle<C>,
    /// The fixed number of decimals that the file printed, if it kept to one. It bounds the
    /// rounding error of the distances.
    pub decimals: Option<u8>,
    /// What the file said about itself, if it was a list of pairs.
    pub listing: Listing,
}

impl<C> Deref for Matrix<C> {
    type Target = Parts<C>;

    fn deref(&self) -> &Parts<C> {
        &self.0
    }
}

impl<C: Cell> Matrix<C> {
    /// Names the rows of `distances`, which must be as many as `taxa`.
    pub fn new(taxa: Taxa, distances: Triangle<C>) -> Result<Self> {
        if taxa.len() != distances.size() {
            return Err(misfit(taxa.len(), distances.size(), "rows"));
        }
        Ok(Self(Parts { taxa, distances, decimals: None, listing: Listing::default() }))
    }

    /// The matrix with `distance(i, j)` for each pair `j < i`.
    pub fn from_fn(taxa: Taxa, distance: impl FnMut(usize, usize) -> f64) -> Result<Self> {
        let distances = Triangle::from_fn(taxa.len(), distance)?;
        Self::new(taxa, distances)
    }

    /// The matrix whose lower triangle, row after row and without the diagonal, is `cells`.
    pub fn from_lower(
        names: impl IntoIterator<Item = impl AsRef<[u8]>>,
        cells: &[f64],
    ) -> Result<Self> {
        let taxa = Taxa::from_names(names)?;
        if cells.len() != Triangle::<C>::row_start(taxa.len()) {
            return Err(misfit(taxa.len(), cells.len(), "distances"));
        }
        if let Some(bad) = cells.iter().find(|cell| **cell < 0.0 || cell.is_infinite()) {
            return Err(Error::new(format!("{bad} is no distance")));
        }
        Self::from_fn(taxa, |i, j| cells[Triangle::<C>::row_start(i) + j])
    }

    /// A copy, if it fits in memory.
    pub fn try_clone(&self) -> Result<Self> {
        let distances = self.distances.try_clone()?;
        Ok(Self(Parts {
            taxa: self.taxa.clone(),
            distances,
            listing: self.listing.clone(),
            ..self.0
        }))
    }

    /// Takes the matrix apart, for a method that works in its cells.
    pub fn into_parts(self) -> Parts<C> {
        self.0
    }

    /// Sets the distance between two different taxa, in either order.
    pub fn set(&mut self, i: usize, j: usize, distance: f64) {
        self.0.distances.set(i, j, distance);
    }

    /// As [`Triangle::update_rows`].
    pub fn update_rows(&mut self, update: impl Fn(usize, &mut [C]) + Sync) {
        self.0.distances.update_rows(update);
    }

    /// Keeps the distinct taxa of `order`, in that order, without a second copy of the distances.
    pub fn select(&mut self, order: &[usize]) -> Result<()> {
        let taxa = Taxa::from_names(order.iter().map(|&taxon| &self.taxa[taxon]))?;
        self.0.distances.select(order)?;
        self.0.taxa = taxa;
        self.0.listing.select(order);
        Ok(())
    }
}

fn misfit(names: usize, found: usize, things: &str) -> Error {
    Error::new(format!("{found} {things} do not make a matrix of {names} taxa"))
        .because(ErrorKind::Request)
}
