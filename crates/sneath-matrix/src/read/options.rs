//! What a caller tells the readers, and what they tell it back when they refuse.

use sneath_error::{Cause, ErrorKind};

use crate::Taxa;

/// How different values for one pair become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetrize {
    /// Their mean.
    Mean,
    /// The smallest distance.
    Min,
    /// The largest distance.
    Max,
}

/// What the text does not say about itself. Input that a hint does not suit is refused.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The heading of the distances in a list of pairs.
    pub column: Option<String>,
    /// The names of a matrix that has none.
    pub names: Option<Taxa>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Options {
    pub accept_missing: bool,
    pub similarity: Option<f64>,
    pub symmetrize: Option<Symmetrize>,
    pub sets_poor_aside: bool,
}

/// Why a matrix was refused, where a caller can do something about it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ReadCause {
    /// A distance is missing.
    Missing,
    /// A distance is infinite.
    Infinite,
    /// A pair has two values.
    Asymmetric,
    /// The values seem to be similarities.
    Similarities {
        /// The likely similarity of a taxon to itself.
        maximum: f64,
    },
    /// A whole number is too large for a 4-byte cell to hold exactly.
    InexactCount,
    /// The matrix has no names, and [`Hints::names`] gives none.
    Nameless,
    /// [`Hints::names`] is set for a data set that has names.
    AlreadyNamed,
    /// Several columns may hold the distances, and [`Hints::column`] names none.
    SeveralColumns,
    /// No heading speaks of distances, so it may be no list of pairs at all.
    UnmarkedColumns,
    /// [`Hints::column`] is set for a data set that is no list of pairs with a header.
    NoColumns,
    /// The rows are not named as the columns are, as in a table of profiles.
    OtherRowNames,
    /// It is a table of verdicts on matrices.
    Verdict,
}

impl Cause for ReadCause {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::AlreadyNamed | Self::NoColumns | Self::InexactCount => ErrorKind::Request,
            _ => ErrorKind::Input,
        }
    }
}
