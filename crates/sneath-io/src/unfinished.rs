//! How the output of a tool that failed, or was killed, is kept from passing for a whole result.
//!
//! What has gone down a pipe cannot be taken back, and a killed writer cannot add a warning. So
//! until it has finished, a writer only ever stops at a [`stopping_point`]: inside a line, with at
//! least one cell of it still to come. A matrix or a table then has a short last row, a tree an
//! open bracket and Nexus an open block, and each reader refuses that. A writer that fails and can
//! still write also adds a [`notice`], which says why.
//!
//! ```
//! use sneath_io::unfinished;
//!
//! let pairs = b"a\tb\t1\na\tc\t2\n";
//! assert_eq!(&pairs[..unfinished::stopping_point(pairs)], b"a\tb\t1\na\tc");
//! assert!(unfinished::check_not_failed(unfinished::notice("nj").as_bytes()).is_err());
//! ```

use crate::limits::excerpt;
use crate::{Error, Input, Result};

/// A writer that has not finished has sent nothing, or at least this many bytes.
pub const LEAST_SENT: usize = 2048;

/// The length of a long start of `text` that no reader takes for whole; 0 if it has none.
///
/// It ends before the last separator of the surest kind there is, as a blank or a comma may be part
/// of a name. Text with no separator is left inside a line.
pub fn stopping_point(text: &[u8]) -> usize {
    // Only the end is searched, so that it takes no time and little is left to send.
    let from = text.len().saturating_sub(LEAST_SENT / 2);
    let follows_word = |&at: &usize| at > 0 && !b" \t\r\n;".contains(&text[at - 1]);
    let last = |separator| {
        memchr::memrchr_iter(separator, &text[from..]).map(|at| from + at).find(follows_word)
    };
    let before_separator = [b'\t', b',', b' '].into_iter().find_map(last);
    before_separator.or_else(|| (0..text.len()).rfind(follows_word)).unwrap_or(0)
}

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
    Error::new("the input ends in the middle of a line, as if its writer had been stopped")
        .help("if it is whole, end its last line")
}
