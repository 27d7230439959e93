//! Lists of names.

use crate::limits::{MAX_CELL_BYTES, MAX_TAXA, checked_name, too_many_taxa};
use crate::unfinished::{LEAST_SENT, check_not_failed, cut_line};
use crate::{Error, Input, Result};

/// Reads a list of names, one a line.
///
/// Any start of a list is a list, so one from a pipe is refused if it could be all that a killed
/// writer has left: nothing at all, or a long list with no last line end.
pub fn read_names(mut input: Input) -> Result<Vec<String>> {
    input.set_line_limit(MAX_CELL_BYTES);
    if input.is_pipe() && input.peek(1)?.is_empty() {
        let error = Error::new("no list came down the pipe, so its writer may have failed");
        return Err(error.in_file(input.name()).help("for no names, give an empty line or file"));
    }
    let (mut names, mut length) = (Vec::new(), 0);
    while input.skip_blank_lines()? {
        let line = input.line();
        let text = input.next_line()?.unwrap_or_default();
        length += text.len() + 1;
        let name = check_not_failed(text).and_then(|()| checked_name(text.trim_ascii()));
        let name = name.map(str::to_owned).and_then(|name| match names.len() {
            MAX_TAXA => Err(too_many_taxa()),
            _ if input.is_pipe() && input.line() == line && length >= LEAST_SENT => Err(cut_line()),
            _ => Ok(name),
        });
        names.push(name.map_err(|error| error.in_file(input.name()).at_line(line))?);
    }
    Ok(names)
}
