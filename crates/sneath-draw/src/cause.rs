//! The failures for which a caller may have advice.

use sneath_error::{Cause, ErrorKind};

/// Why a picture could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawCause {
    /// A column of dates cannot be put in order.
    UnclearDates,
    /// There are more samples than a web page holds.
    TooManySamples,
}

impl Cause for DrawCause {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::UnclearDates => ErrorKind::Input,
            Self::TooManySamples => ErrorKind::Limit,
        }
    }
}
