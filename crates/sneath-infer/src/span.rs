//! The range of a matrix's distances, and the check that a tree can be made of them.

use fearless_simd::{dispatch, f64x8, prelude::*};
use sneath_error::{Error, ErrorKind, Result};
use sneath_machine::{parallel, simd};
use sneath_matrix::{Cell, Matrix, Triangle};

use crate::Unfit;
use crate::slots::{LANES, load};

/// Sums of millions of distances must stay far from overflow.
const LIMIT: f64 = 1e250;

/// The cells that a thread reads at a time.
const CHUNK: usize = 1 << 16;

/// The sizes of the known distances, whatever their signs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// The least that is not 0, or infinity.
    pub least: f64,
    pub largest: f64,
    pub has_holes: bool,
}

impl Span {
    const EMPTY: Self = Self { least: f64::INFINITY, largest: 0.0, has_holes: false };

    pub fn of<C: Cell>(distances: &Triangle<C>) -> Self {
        let of_chunk = |cells| dispatch!(simd::level(), simd => Self::of_cells(simd, cells));
        let chunks = parallel::map(distances.cells().chunks(CHUNK), CHUNK / 8, of_chunk);
        chunks.into_iter().fold(Self::EMPTY, Self::union)
    }

    /// The span of a matrix that has taxa, and no missing or absurd distance.
    pub fn of_complete<C: Cell>(matrix: &Matrix<C>) -> Result<Self> {
        Self::of(&matrix.distances).checked(&matrix.distances, false, |i| &matrix.taxa[i])
    }

    /// As [`of_complete`](Self::of_complete), for distances without names.
    pub fn of_numbered<C: Cell>(distances: &Triangle<C>) -> Result<Self> {
        Self::of(distances).checked(distances, false, |taxon| taxon)
    }

    /// As [`of_complete`](Self::of_complete), but distances may be missing.
    pub fn of_known<C: Cell>(matrix: &Matrix<C>) -> Result<Self> {
        Self::of(&matrix.distances).checked(&matrix.distances, true, |i| &matrix.taxa[i])
    }

    fn checked<C: Cell, N: std::fmt::Display>(
        self,
        distances: &Triangle<C>,
        accept_holes: bool,
        name: impl Fn(usize) -> N,
    ) -> Result<Self> {
        if distances.size() == 0 {
            return Err(Error::new("the matrix has no taxa"));
        }
        let first_that = |fails: fn(f64) -> bool, fault: &str| {
            let mut pairs = (0..distances.size()).flat_map(|i| (0..i).map(move |j| (i, j)));
            let (i, j) = pairs.find(|&(i, j)| fails(distances.get(i, j))).unwrap_or_default();
            Error::new(format!("the distance between '{}' and '{}' is {fault}", name(j), name(i)))
        };
        if self.has_holes && !accept_holes {
            Err(first_that(f64::is_nan, "missing").because(Unfit::MissingDistance))
        } else if self.largest > LIMIT {
            let fault = format!("over {LIMIT:e}, the limit");
            Err(first_that(|distance| distance.abs() > LIMIT, &fault).because(ErrorKind::Limit))
        } else {
            Ok(self)
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            largest: self.largest.max(other.largest),
            has_holes: self.has_holes || other.has_holes,
        }
    }

    #[inline(always)]
    fn of_cells<S: Simd, C: Cell>(simd: S, cells: &[C]) -> Self {
        let (whole, rest) = cells.as_chunks::<LANES>();
        let mut last = [C::nearest(0.0); LANES];
        last[..rest.len()].copy_from_slice(rest);
        let (zero, infinity) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, f64::INFINITY));
        let (mut least, mut largest, mut holes) = (infinity, zero, zero.is_nan());
        for cells in whole.iter().chain([&last]) {
            let sizes = load(simd, cells).abs();
            let positive = sizes.simd_gt(zero);
            least = least.min(positive.select(sizes, infinity));
            largest = largest.max(positive.select(sizes, zero));
            holes |= sizes.is_nan();
        }
        Self {
            least: least.reduce_min(),
            largest: largest.reduce_max(),
            has_holes: holes.any_true(),
        }
    }
}
