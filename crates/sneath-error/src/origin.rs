//! Placing an error that is found after its data set has been read.

use std::sync::Arc;

use crate::Error;

/// Which data set of which file something is.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The file's name.
    pub file: Arc<str>,
    /// The data set's place in it, from 1.
    pub number: usize,
}

impl Origin {
    /// Says of an error that it is about this data set.
    pub fn blame(&self, error: Error) -> Error {
        match self.number {
            1 => error.in_file(&self.file),
            number => error.in_file(&format!("{}, data set {number}", self.file)),
        }
    }

    /// A new error about this data set.
    pub fn error(&self, message: impl ToString) -> Error {
        self.blame(Error::new(message.to_string()))
    }
}
