//! Lists of names.

use crate::limits::checked_name;
use crate::unfinished::check_not_failed;
use crate::{Input, Result};

/// Reads a list of names, one a line.
pub fn read_names(mut input: Input) -> Result<Vec<String>> {
    let mut names = Vec::new();
    while input.skip_blank_lines()? {
        let line = input.line();
        let text = input.next_line()?.unwrap_or_default().trim_ascii();
        let name = check_not_failed(text).and_then(|()| checked_name(text));
        names.push(
            name.map(str::to_owned).map_err(|error| error.in_file(input.name()).at_line(line))?,
        );
    }
    Ok(names)
}
