//! A list of pairs held in memory.

use sneath_error::Result;
use sneath_io::Input;

use super::{Listing, Pair, spanning_forest};
use crate::{ClosePairs, Hints, Taxa};

/// The samples and pairs of one data set, whether it came as a list or as a matrix.
///
/// ```
/// use sneath_io::Input;
/// use sneath_matrix::pairs::{Pair, PairList};
///
/// let input = Input::from_bytes("pairs.tsv", "x\ty\t2\ny\tz\t1\nx\tz\t3\n")?;
/// let list = PairList::read(input, Default::default()).next().unwrap()?;
/// assert_eq!(list.spanning_forest(), [Pair::new(1, 2, 1.0), Pair::new(0, 1, 2.0)]);
/// # Ok::<(), sneath_error::Error>(())
/// ```
#[derive(Debug)]
pub struct PairList {
    /// Every sample, those in no pair included.
    pub taxa: Taxa,
    /// The pairs of two good samples, as often as they were given.
    pub pairs: Vec<Pair>,
    /// What the list is complete for, and its poor samples.
    pub listing: Listing,
}

impl PairList {
    /// The data sets of `input`. A pair whose distance is missing is left out.
    pub fn read(input: Input, hints: Hints) -> impl Iterator<Item = Result<Self>> + Send {
        let mut reader = ClosePairs::new(input).hints(hints).accept_missing(true);
        std::iter::from_fn(move || {
            let mut pairs = Vec::new();
            let keep = |a, b, distance| pairs.push(Pair::new(a, b, distance));
            let read = reader.read_good(f64::INFINITY, keep).transpose()?;
            Some(read.map(|read| Self { taxa: read.taxa, pairs, listing: read.listing }))
        })
    }

    /// The minimum spanning tree of each connected group, by distance and then by names. A poor
    /// sample is a leaf on its nearest good one.
    pub fn spanning_forest(&self) -> Vec<Pair> {
        let pairs = self.pairs.iter().chain(self.listing.poor.values().flatten());
        spanning_forest(&self.taxa, &self.listing.poor_flags(self.taxa.len()), pairs.copied())
    }
}
