//! The line with which a failed tool marks its output as unfinished.
//!
//! What has gone down a pipe cannot be taken back, and its start may pass for a whole result. So
//! the writer adds a line that every reader refuses, and the next filter fails too.
//!
//! ```
//! use sneath_io::unfinished;
//!
//! assert!(unfinished::check_not_failed(unfinished::notice("nj").as_bytes()).is_err());
//! ```

use crate::limits::excerpt;
use crate::{Error, Input, Result};

/// What follows the tool's name.
pub(crate) const ENDING: &str = " failed: the output above is incomplete";

/// The line that `tool` ends with, without a line break.
pub fn notice(tool: &str) -> String {
    format!("{tool}{ENDING}")
}

/// Refuses a line that is a [`notice`].
#[inline]
pub fn check_not_failed(line: &[u8]) -> Result<()> {
    if line.ends_with(ENDING.as_bytes()) {
        return Err(Error::new(format!("the input is cut short: {}", excerpt(line))));
    }
    Ok(())
}

/// Refuses a [`notice`] among the next `length` bytes. Text that is skipped, or taken as it is,
/// could otherwise hide it.
pub fn refuse_failure_notice(input: &mut Input, length: usize) -> Result<()> {
    let unread = input.peek(length)?;
    let unread = &unread[..length.min(unread.len())];
    let Some(at) = memchr::memmem::find(unread, ENDING.as_bytes()) else { return Ok(()) };
    input.advance(at);
    Err(input.error("the tool that wrote this input failed, and left it incomplete"))
}

/// The error for a last line that lacks both its end and some of its cells.
pub fn cut_line() -> Error {
    Error::new("the input ends in the middle of a line")
}
