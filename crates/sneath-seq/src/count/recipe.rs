//! What an index is built to count.

use super::tally::Tally;
use crate::alphabet::Symbols;
use crate::line::TILE;

/// What to count, and in what.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub samples: usize,
    pub sites: usize,
    pub symbols: Symbols,
    /// [`Tally::Sites`], if it is wanted, comes last.
    pub tallies: Vec<Tally>,
    /// Whether to skip the columns in which anyone is missing.
    pub complete: bool,
    /// Whether to count the bases.
    pub frequencies: bool,
    /// Whether columns will be given weights.
    pub weighted: bool,
}

impl Recipe {
    /// Whether shared sites may be counted from [`Gaps`](super::gaps::Gaps), which take no weights.
    pub(super) fn lists_gaps(&self) -> bool {
        self.tallies.last() == Some(&Tally::Sites) && !self.complete && !self.weighted
    }

    /// The samples, rounded up to whole tiles.
    pub(super) fn width(&self) -> usize {
        self.samples.next_multiple_of(TILE)
    }

    pub(super) fn row_length(&self) -> usize {
        self.tallies.len() * self.width()
    }
}
