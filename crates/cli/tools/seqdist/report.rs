//! The text that `seqdist` writes for one alignment, a block of rows at a time.

use std::ops::Range;

use sneath_error::Result;
use sneath_matrix::DistanceRow;
use sneath_matrix::write::{Digits, Format, Layout, Pairs};
use sneath_seq::{ClosePair, Closeness, Distances, Workspace};

/// What is written. It serves an alignment and all its replicates.
pub(super) enum Report<'a> {
    Matrix(Layout<'a>),
    /// Every pair, with its shared sites.
    Pairs(PairLines<'a>),
    Close(PairLines<'a>, Closeness),
}

pub(super) struct PairLines<'a> {
    distances: &'a Distances,
    /// A row's sample, then a column's.
    across: Pairs<'a>,
    /// Two rows' samples.
    among: Pairs<'a>,
    /// Whether each pair comes once, and so has its earlier sample first.
    halved: bool,
}

impl<'a> Report<'a> {
    /// With queries, `format` must be long, TSV or CSV.
    pub fn new(
        distances: &'a Distances,
        format: Format,
        digits: Digits,
        closeness: Option<Closeness>,
    ) -> Self {
        let (rows, columns) = (distances.rows(), distances.columns());
        let lines = PairLines {
            distances,
            across: Pairs::new(rows, columns, digits),
            among: Pairs::new(rows, rows, digits),
            halved: !distances.has_queries()
                && closeness.is_none_or(|close| close.nearest.is_none()),
        };
        match (closeness, format) {
            (Some(closeness), _) => Self::Close(lines, closeness),
            (None, Format::Long) => Self::Pairs(lines),
            (None, _) => Self::Matrix(
                Layout::rectangle(rows, columns, format, digits)
                    .unwrap_or_else(|| Layout::new(rows, format, digits)),
            ),
        }
    }

    /// The samples that `row` is measured against.
    pub fn columns(&self, row: usize) -> Range<usize> {
        match self {
            Self::Matrix(layout) => layout.columns(row),
            Self::Pairs(lines) | Self::Close(lines, _) => match lines.distances.columns().len() {
                // A lone sample is in no pair but its own.
                all if all == 1 || !lines.halved => 0..all,
                _ => 0..row,
            },
        }
    }

    pub fn header(&self, text: &mut Vec<u8>) {
        match self {
            Self::Matrix(layout) => layout.header(text),
            Self::Pairs(lines) | Self::Close(lines, _) => lines.across.header(text, true),
        }
    }

    /// Appends `rows` of `distances`, which is this report's alignment or a replicate of it.
    pub fn rows(
        &self,
        text: &mut Vec<u8>,
        distances: &Distances,
        rows: Range<usize>,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let columns = |row| self.columns(row);
        match self {
            Self::Matrix(layout) => distances.measure(rows, columns, workspace, |row| {
                layout.row(text, row.sample, row.distances);
            }),
            Self::Pairs(lines) => distances.measure(rows, columns, workspace, |row| {
                let DistanceRow { sample, distances, sites } = row;
                for (other, (&distance, &sites)) in distances.iter().zip(sites).enumerate() {
                    lines.write(text, ClosePair { sample, other: Some(other), distance, sites });
                }
            }),
            Self::Close(lines, closeness) => {
                let pairs = distances.close_pairs(rows, *closeness, workspace)?;
                pairs.into_iter().for_each(|pair| lines.write(text, pair));
                Ok(())
            }
        }
    }

    pub fn footer(&self, text: &mut Vec<u8>) {
        if let Self::Matrix(layout) = self {
            layout.footer(text);
        }
    }
}

impl PairLines<'_> {
    #[inline]
    fn write(&self, text: &mut Vec<u8>, ClosePair { sample, other, distance, sites }: ClosePair) {
        let (pairs, a, b) = match other {
            None => (&self.among, sample, sample),
            Some(earlier) if self.halved => (&self.among, earlier, sample),
            Some(other) => (&self.across, sample, other),
        };
        pairs.pair(text, a, b, distance, Some(sites.into()));
    }
}
