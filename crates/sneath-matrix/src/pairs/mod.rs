//! Lists of chosen pairs, which stand in for a matrix that would be too big: the close pairs of
//! some samples, or their minimum spanning tree.
//!
//! ```
//! use sneath_matrix::Matrix;
//! use sneath_matrix::pairs::Spanning;
//!
//! let matrix: Matrix = Matrix::from_lower(["a", "b", "c"], &[5.0, 1.0, 2.0])?;
//! let tree = Spanning::default().tree(&matrix, None)?;
//! let edges: Vec<_> = tree.iter().map(|pair| (pair.a, pair.b, pair.distance)).collect();
//! assert_eq!(edges, [(0, 2, 1.0), (1, 2, 2.0)]);
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod close;
mod coverage;
mod list;
mod listing;
mod nearby;
mod neighbours;
mod sets;
mod spanning;

use sneath_error::Result;

pub use close::{Closeness, close_pairs};
pub use coverage::Coverage;
pub use list::PairList;
pub(crate) use listing::{HEADINGS, Notes, POOR_MARKS};
pub use listing::{Listing, PartialList};
pub use neighbours::{Neighbours, Seeker};
pub use sets::DisjointSets;
pub use spanning::{Spanning, spanning_forest};

use crate::{DistanceRow, DistanceSource};

/// Two samples, by their numbers, and how far apart they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// One sample.
    pub a: usize,
    /// The other; the same again for a sample that is in no other pair.
    pub b: usize,
    /// NaN if there is none.
    pub distance: f64,
    /// The sites that they share, if those were counted.
    pub sites: Option<u32>,
}

impl Pair {
    /// A pair whose shared sites are not known.
    pub fn new(a: usize, b: usize, distance: f64) -> Self {
        Self { a, b, distance, sites: None }
    }

    /// What stands for a sample that is in no pair.
    pub(crate) fn with_itself<S: DistanceSource>(
        source: &S,
        sample: usize,
        workspace: &mut S::Workspace,
    ) -> Result<Self> {
        let mut pair = Self::new(sample, sample, 0.0);
        let measured = |row: DistanceRow| pair = Self::in_row(row, 0, sample);
        source.rows(sample..sample + 1, |own| own..own + 1, workspace, measured)?;
        Ok(pair)
    }

    /// The pair at `place` in `row`, which is that with the sample `other`.
    #[inline]
    pub(crate) fn in_row(row: DistanceRow, place: usize, other: usize) -> Self {
        let (distance, sites) = (row.distances[place], row.sites.get(place).copied());
        Self { a: row.sample, b: other, distance, sites }
    }
}
