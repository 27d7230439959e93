//! MAFFT's `hat2`: 1, the count and a scale on a line each, then `1. =name` for each taxon, then
//! the upper triangle as bare numbers.

use sneath_error::Result;
use sneath_io::Input;

use super::declared::Words;
use super::phylip::count;
use crate::read::builder::Builder;
use crate::read::shape::Shape;
use crate::read::text::{Extent, Lines, Syntax};

pub(super) fn starts(input: &mut Input) -> Result<bool> {
    let mut lines = input.peek(1)?.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    Ok(lines.next() == Some(b"1")
        && lines.next().and_then(count).is_some()
        && lines.nth(1).is_some_and(|line| line.starts_with(b"1. ")))
}

/// Reads all of `input`.
pub(super) fn read(mut input: Input, builder: &mut Builder) -> Result<()> {
    input.next_line()?;
    let size = input.next_line()?.and_then(count).unwrap_or(0);
    builder.check_size(size).map_err(|error| error.at_line(2))?;
    input.next_line()?;
    for number in 1..=size {
        let (line, text) = (input.line(), input.next_line()?.unwrap_or_default().trim_ascii());
        let Some(name) = text.strip_prefix(format!("{number}. ").as_bytes()) else {
            return Err(
                input.error_at(line, format!("this hat2 matrix lacks name {number} of {size}"))
            );
        };
        let name = name.strip_prefix(b"=").unwrap_or(name).trim_ascii();
        builder.taxa.push(name).map_err(|error| error.at_line(line))?;
    }
    let words = Words::new(Lines::new(input, Extent::Whole, Syntax::WORDS));
    words.read_rows(Shape::Upper { diagonal: false }, size, false, builder).map(drop)
}
