//! What can be wrong with a cell, and the words for it.

use sneath_error::{Error, ErrorKind};
use sneath_io::limits::{MAX_DISTANCE, excerpt};
use sneath_io::number::shortest;

use super::options::ReadCause;
use crate::Taxa;

/// A problem with the distance between two taxa, whose names may not have been read yet.
#[derive(Debug)]
pub(super) struct Fault {
    pub taxa: [usize; 2],
    pub problem: Problem,
}

#[derive(Debug)]
pub(super) enum Problem {
    Missing,
    /// Negative or huge.
    OutOfRange(f64),
    AboveMaximum {
        similarity: f64,
        maximum: f64,
    },
    Diagonal {
        found: f64,
        maximum: Option<f64>,
    },
    Conflict(f64, f64),
    /// As `Conflict`, where the values were not kept.
    Asymmetric,
    InexactCount(f64),
    /// Not about these taxa.
    Other(Error),
}

impl Problem {
    #[cold]
    pub fn at(self, a: usize, b: usize) -> Fault {
        Fault { taxa: [a.min(b), a.max(b)], problem: self }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Problem::Other(error).at(0, 0)
    }
}

impl Fault {
    #[cold]
    pub fn explain(self, taxa: &Taxa) -> Error {
        let [a, b] = self.taxa.map(|taxon| match taxon < taxa.len() {
            true => format!("'{}'", &taxa[taxon]),
            false => format!("taxon {}", taxon + 1),
        });
        let is = |what: &str| Error::new(format!("the distance between {a} and {b} is {what}"));
        match self.problem {
            Problem::Missing => is("missing").because(ReadCause::Missing),
            Problem::OutOfRange(-1.0) => {
                is("-1, which marks one that could not be computed").because(ReadCause::Missing)
            }
            Problem::OutOfRange(value @ ..0.0) => is(&format!("negative ({})", shortest(value))),
            Problem::OutOfRange(f64::INFINITY) => is("infinite").because(ReadCause::Infinite),
            Problem::OutOfRange(_) => {
                is(&format!("over {MAX_DISTANCE:e}, the limit")).because(ErrorKind::Limit)
            }
            Problem::AboveMaximum { similarity, maximum } => Error::new(format!(
                "the similarity of {a} and {b} is {similarity}, above the maximum of {maximum}"
            )),
            Problem::Diagonal { found, maximum: Some(maximum) } => Error::new(format!(
                "the similarity of {a} to itself is {found}, not the maximum of {maximum}"
            )),
            Problem::Diagonal { found, maximum: None } => {
                let maximum =
                    [1.0, 100.0].into_iter().find(|full| (found / full - 1.0).abs() < 0.02);
                let error =
                    Error::new(format!("the distance from {a} to itself is {found}, not 0"));
                match maximum {
                    Some(maximum) => error.because(ReadCause::Similarities { maximum }),
                    None => {
                        error.help("each taxon needs a row and a column; in R, write as.matrix(d)")
                    }
                }
            }
            Problem::Conflict(first, second) => {
                let (first, second) = (shortest(first), shortest(second));
                is(&format!("given as both {first} and {second}")).because(ReadCause::Asymmetric)
            }
            Problem::Asymmetric => Error::new(format!(
                "the matrix is not symmetric: the rows of {a} and {b} differ from their columns"
            ))
            .because(ReadCause::Asymmetric),
            Problem::InexactCount(count) => {
                is(&format!("{count}, which 4 bytes cannot hold exactly"))
                    .because(ReadCause::InexactCount)
            }
            Problem::Other(error) => error,
        }
    }
}

/// The error for `cell`, which should have been a distance of the taxa that `place` names.
#[cold]
pub(super) fn not_a_number(cell: &[u8], place: &str) -> Error {
    let error = Error::new(format!("{} {place} is not a number", excerpt(cell)));
    let is_grouped = cell.first().is_some_and(u8::is_ascii_digit)
        && cell.iter().all(|byte| byte.is_ascii_digit() || b".,' ".contains(byte));
    if is_grouped {
        return error.help("it may hold a thousands separator; write 1234.5 in that form");
    }
    error
}

#[cold]
pub(super) fn not_a_distance(cell: &[u8], a: &[u8], b: &[u8]) -> Error {
    not_a_number(cell, &format!("for {} and {}", excerpt(a), excerpt(b)))
}

pub(super) fn too_few_rows(size: usize, found: usize) -> String {
    format!("the count is {size}, but the matrix ends after {found} rows")
}
