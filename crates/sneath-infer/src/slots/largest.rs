//! The scale of a matrix, and the check that it can be clustered at all.

use fearless_simd::{dispatch, f64x8, prelude::*};
use sneath_error::{Error, Result};
use sneath_machine::{parallel, simd};
use sneath_matrix::{Cell, Matrix, Triangle};

use super::{BLOCK, LANES, load};

/// Sums of millions of distances must stay far from overflow.
pub(crate) const LIMIT: f64 = 1e250;

/// The largest distance of a matrix that has taxa and no missing or absurd distance.
pub(crate) fn largest_distance<C: Cell>(matrix: &Matrix<C>) -> Result<f64> {
    let (taxa, distances) = (&matrix.taxa, &matrix.distances);
    if taxa.is_empty() {
        return Err(Error::new("the matrix has no taxa"));
    }
    let start = |block: usize| Triangle::<C>::row_start(taxa.len().min(block * BLOCK));
    let blocks =
        (0..taxa.len().div_ceil(BLOCK)).map(|b| &distances.cells()[start(b)..start(b + 1)]);
    let of_block = |cells: &[C]| dispatch!(simd::level(), simd => largest(simd, cells));
    let largest =
        parallel::map(blocks, BLOCK * taxa.len() / 16, of_block).into_iter().fold(0.0, f64::max);
    let mut pairs = (0..taxa.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let unusable = |&(i, j): &(usize, usize)| magnitude(distances.get(i, j)) > LIMIT;
    match (largest > LIMIT).then(|| pairs.find(unusable)).flatten() {
        None => Ok(largest),
        Some((i, j)) => Err(Error::new(format!(
            "the distance between '{}' and '{}' is missing or over {LIMIT:e}, the limit",
            &taxa[j], &taxa[i]
        ))),
    }
}

fn magnitude(distance: f64) -> f64 {
    if distance.is_nan() { f64::INFINITY } else { distance.abs() }
}

#[inline(always)]
fn largest<S: Simd, C: Cell>(simd: S, cells: &[C]) -> f64 {
    let (vectors, rest) = cells.as_chunks::<LANES>();
    let (mut largest, infinity) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, f64::INFINITY));
    for cells in vectors {
        let distances = load(simd, cells);
        largest = largest.max(distances.is_nan().select(infinity, distances.abs()));
    }
    rest.iter().map(|&cell| magnitude(cell.into())).fold(largest.reduce_max(), f64::max)
}
