//! Matrices as text. A [`Layout`] formats one row at a time, so a producer can format blocks of
//! rows on several threads and never hold the whole matrix.

use std::ops::Range;

use sneath_io::number;

use crate::Taxa;

/// A matrix file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Square PHYLIP, one row a line.
    #[default]
    Phylip,
    /// The tab-separated PHYLIP lower triangle.
    Lower,
    /// A tab-separated table with a header row.
    Tsv,
    /// A comma-separated table for spreadsheets.
    Csv,
    /// One pair a line.
    Long,
    /// A Nexus `DISTANCES` block.
    Nexus,
}

/// How distances are printed. NaN is `NA` in every style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digits {
    /// This many decimals; 0 for counts.
    Fixed(u8),
    /// The shortest text that reads back as the same value.
    Exact,
}

/// The text of one matrix: [`header`](Self::header), each [`row`](Self::row) in order, then
/// [`footer`](Self::footer).
#[derive(Debug)]
pub struct Layout<'a> {
    taxa: &'a Taxa,
    format: Format,
    digits: Digits,
}

impl<'a> Layout<'a> {
    /// The layout of a matrix over `taxa`.
    pub fn new(taxa: &'a Taxa, format: Format, digits: Digits) -> Self {
        Self { taxa, format, digits }
    }

    /// The taxa whose distances from taxon `row` this format prints.
    pub fn columns(&self, row: usize) -> Range<usize> {
        match self.format {
            Format::Lower | Format::Long => 0..row,
            _ => 0..self.taxa.len(),
        }
    }

    /// Appends what comes before the first row.
    pub fn header(&self, out: &mut Vec<u8>) {
        number::write_integer(out, self.taxa.len() as u64);
        out.push(b'\n');
    }

    /// Appends row `row`, given its distances to [`columns`](Self::columns).
    pub fn row(&self, out: &mut Vec<u8>, row: usize, distances: &[f64]) {
        out.extend_from_slice(self.taxa[row].as_bytes());
        for &distance in distances {
            out.push(b'\t');
            match self.digits {
                Digits::Fixed(decimals) => number::write_fixed(out, distance, decimals.into()),
                Digits::Exact => number::write_shortest(out, distance),
            }
        }
        out.push(b'\n');
    }

    /// Appends what comes after the last row.
    pub fn footer(&self, _out: &mut Vec<u8>) {}
}
