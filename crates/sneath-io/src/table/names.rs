//! Lists of names.

use foldhash::HashSet;

use crate::limits::{MAX_CELL_BYTES, MAX_TAXA, checked_name, too_many_taxa};
use crate::unfinished::{LEAST_SENT, check_not_failed, cut_line};
use crate::{Error, Input, Result};

/// Reads a list of names, one a line.
///
/// Any start of a list is a list, so one from a pipe is refused if it could be all that a killed
/// writer has left: nothing at all, or a long list with no last line end.
pub fn read_names(input: Input) -> Result<Vec<String>> {
    read_lines(input, |line| checked_name(line).map(str::to_owned))
}

/// As [`read_names`], or reads PLINK's `.id` file, whose lines hold a family, a tab and an
/// individual. The name is the individual, or `family_individual` if two would then be alike.
pub fn read_names_or_ids(input: Input) -> Result<Vec<String>> {
    let text = |cell: &[u8]| checked_name(cell.trim_ascii()).map(str::to_owned);
    let mut ids = read_lines(input, |line| match memchr::memchr(b'\t', line) {
        Some(tab) => Ok((Some(text(&line[..tab])?), text(&line[tab + 1..])?)),
        None => Ok((None, text(line)?)),
    })?;
    if ids.first().is_some_and(|(_, heading)| ["IID", "#IID"].contains(&heading.as_str())) {
        ids.remove(0);
    }
    let are_distinct = HashSet::from_iter(ids.iter().map(|(_, id)| id)).len() == ids.len();
    let name = |(family, id): (Option<String>, String)| match family {
        Some(family) if !are_distinct => format!("{family}_{id}"),
        _ => id,
    };
    Ok(ids.into_iter().map(name).collect())
}

fn read_lines<T>(mut input: Input, parse: impl Fn(&[u8]) -> Result<T>) -> Result<Vec<T>> {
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
        let name = check_not_failed(text).and_then(|()| parse(text.trim_ascii()));
        let name = name.and_then(|name| match names.len() {
            MAX_TAXA => Err(too_many_taxa()),
            _ if input.is_pipe() && input.line() == line && length >= LEAST_SENT => Err(cut_line()),
            _ => Ok(name),
        });
        names.push(name.map_err(|error| error.in_file(input.name()).at_line(line))?);
    }
    Ok(names)
}
