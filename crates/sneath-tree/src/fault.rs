//! The reasons for errors that a caller may want to give advice on.

use sneath_error::{Cause, ErrorKind};

/// Why a tree did not suit what was asked of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A branch lacks a length that the job needs.
    NoLength,
    /// No branch has a support.
    NoSupport,
    /// Two trees, or a tree and a matrix, do not have the same taxa.
    OtherTaxa,
    /// Two tips would be given one name.
    SameName,
    /// No branch parts the outgroup from the other tips.
    ScatteredOutgroup,
}

impl Cause for Fault {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoLength | Self::OtherTaxa => ErrorKind::Input,
            Self::NoSupport | Self::SameName | Self::ScatteredOutgroup => ErrorKind::Request,
        }
    }
}
