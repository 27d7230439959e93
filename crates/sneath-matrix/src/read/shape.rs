//! Which cells of the square each row gives.

use std::fmt;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Square,
    Lower { diagonal: bool },
    Upper { diagonal: bool },
}

impl Shape {
    pub fn columns(self, row: usize, size: usize) -> Range<usize> {
        match self {
            Self::Square => 0..size,
            Self::Lower { diagonal } => 0..row + usize::from(diagonal),
            Self::Upper { diagonal } => row + usize::from(!diagonal)..size,
        }
    }

    /// Where the diagonal lies among the cells of a row, if it is given.
    pub fn diagonal(self, row: usize, size: usize) -> Option<usize> {
        let columns = self.columns(row, size);
        columns.contains(&row).then(|| row - columns.start)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Square => "a square matrix",
            Self::Lower { diagonal: false } => "a lower triangle",
            Self::Lower { diagonal: true } => "a lower triangle with its diagonal",
            Self::Upper { diagonal: false } => "an upper triangle",
            Self::Upper { diagonal: true } => "an upper triangle with its diagonal",
        })
    }
}
