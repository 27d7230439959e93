//! What a program can tell of an error without reading its message.

use std::any::Any;
use std::fmt::Debug;

/// The broad kinds of failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data are malformed, cut short, ambiguous or unfit for the job.
    Input,
    /// The request contradicts itself or does not suit the data.
    Request,
    /// The data are past a stated limit.
    Limit,
    /// The job would not fit in memory.
    Memory,
    /// The system failed to read, write or start something.
    System,
}

/// The exact reason for an error. An [`ErrorKind`] stands in where there is no more to say.
pub trait Cause: Any + Debug + Send + Sync {
    /// The broad kind that this reason falls under.
    fn kind(&self) -> ErrorKind;
}

impl Cause for ErrorKind {
    fn kind(&self) -> ErrorKind {
        *self
    }
}
