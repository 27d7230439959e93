//! The one error type: what is wrong, where, and what would help.

use std::any::Any;
use std::{fmt, io};

use crate::{Cause, ErrorKind, printable};

/// The result of anything in sneath that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, shown as `FILE:LINE: what is wrong; what would help`, with any control
/// characters spelt out.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug, Default)]
struct Details {
    file: Option<String>,
    line: Option<u64>,
    message: String,
    help: Option<String>,
    cause: Option<Box<dyn Cause>>,
    io_kind: Option<io::ErrorKind>,
}

impl Error {
    /// An error with no place yet.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: &str) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Names the line (from 1), unless one is named already.
    #[must_use]
    pub fn at_line(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    /// Says what it is about, such as "tree 3", before the message.
    #[must_use]
    pub fn about(mut self, what: impl fmt::Display) -> Self {
        self.0.message = format!("{what}: {}", self.0.message);
        self
    }

    /// Says what would help.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Gives the reason that [`kind`](Self::kind) and [`cause`](Self::cause) report.
    #[must_use]
    pub fn because(mut self, cause: impl Cause) -> Self {
        self.0.cause = Some(Box::new(cause));
        self
    }

    /// The broad kind. An error that was given no cause is about its input.
    pub fn kind(&self) -> ErrorKind {
        self.0.cause.as_ref().map_or(ErrorKind::Input, |cause| cause.kind())
    }

    /// The exact reason, if it is a `C`.
    pub fn cause<C: Cause>(&self) -> Option<&C> {
        (self.0.cause.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The line at fault, if known.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The kind of the system's error, if this is one.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |text: &String| printable(text, &[]);
        match (self.0.file.as_ref().map(shown), self.0.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&shown(&self.0.message))?;
        self.0.help.iter().try_for_each(|help| write!(f, "; {}", shown(help)))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    /// An [`Error`] that travelled through [`io::Read`] or [`io::Write`] comes back whole.
    fn from(error: io::Error) -> Self {
        let kind = error.kind();
        let of_system = |error: io::Error| Self::new(error.to_string()).because(ErrorKind::System);
        let mut error = error.downcast().unwrap_or_else(of_system);
        error.0.io_kind.get_or_insert(kind);
        error
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::new(error.io_kind().unwrap_or(io::ErrorKind::InvalidData), error)
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        let message = error.to_string();
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            _ => Self::new(message),
        }
    }
}
