//! MEGA distance files: `!Commands;`, a `#name` for each taxon, then a triangle of bare numbers.

use sneath_error::Result;
use sneath_io::limits::{MAX_CELL_BYTES, excerpt};
use sneath_io::nexus::{self, Settings};
use sneath_io::{Input, Kind};

use super::declared::Words;
use crate::read::builder::Builder;
use crate::read::shape::Shape;
use crate::read::text::{Extent, Lines, Syntax};

/// Whether `#mega` is the next word.
pub(super) fn starts(input: &mut Input) -> Result<bool> {
    let text = input.peek(1)?.trim_ascii_start();
    Ok(text.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"#mega")))
}

/// Reads the next matrix and returns the input after it, or `None` if it has ended.
pub(super) fn read(mut input: Input, builder: &mut Builder) -> Result<Option<Input>> {
    if input.skip_space()?.is_none() {
        return Ok(None);
    }
    if !take_word(&mut input, "#mega")? {
        return Err(input.error("a name follows the distances"));
    }
    let format = read_commands(&mut input)?;
    if format.get("datatype").is_some_and(|kind| !kind.eq_ignore_ascii_case("distance")) {
        return Err(Kind::Alignment.mismatch(&input, "a distance matrix"));
    }
    let shape = match format.get("dataformat").unwrap_or("lowerleft").to_lowercase().as_str() {
        "lowerleft" => Shape::Lower { diagonal: false },
        "upperright" => Shape::Upper { diagonal: false },
        other => {
            return Err(input.error(format!("DataFormat cannot be {}", excerpt(other.as_bytes()))));
        }
    };
    read_names(&mut input, builder)?;
    let size = builder.taxa.len();
    if let Some(count) = format.get("ntaxa").filter(|count| count.parse() != Ok(size)) {
        return Err(
            input.error(format!("NTaxa is {}, but {size} names follow", excerpt(count.as_bytes())))
        );
    }
    builder.check_size(size).map_err(|error| error.at_line(input.line()))?;
    // MEGA writes the decimal mark of the computer it runs on.
    let first = input.peek_within("a distance", MAX_CELL_BYTES, |bytes| {
        bytes.iter().position(u8::is_ascii_whitespace)
    })?;
    let mark = if first.contains(&b',') { b',' } else { b'.' };
    let lines = Lines::new(input, Extent::Until(b'#'), Syntax { mark, ..Syntax::WORDS });
    Words::new(lines).read_rows(shape, size, false, builder).map(Some)
}

/// Reads up to the first name, and returns the settings of `!Format`.
fn read_commands(input: &mut Input) -> Result<Settings> {
    let mut format = Settings::default();
    loop {
        match nexus::skip_filler(input)? {
            None | Some(b'#') => return Ok(format),
            Some(b'!') if take_word(input, "!format")? => format = nexus::settings(input)?,
            // Titles and descriptions are free text, in which a quote opens nothing.
            Some(b'!') => {
                input.skip_while(|byte| byte != b';')?;
                nexus::skip_command(input)?;
            }
            // The first versions wrote a title on a line of its own.
            Some(_) => drop(input.next_line()?),
        }
    }
}

fn read_names(input: &mut Input, builder: &mut Builder) -> Result<()> {
    while nexus::skip_filler(input)? == Some(b'#') {
        input.advance(1);
        let line = input.line();
        let length = input
            .peek_within("a name", MAX_CELL_BYTES, |bytes| memchr::memchr2(b'\n', b'[', bytes))?
            .len();
        builder
            .taxa
            .push(input.advance(length).trim_ascii())
            .map_err(|error| error.at_line(line))?;
    }
    Ok(())
}

/// Consumes `word`, in any letter case, if it comes next.
fn take_word(input: &mut Input, word: &str) -> Result<bool> {
    let next = input.peek(word.len())?.get(..word.len());
    let found = next.is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()));
    input.advance(if found { word.len() } else { 0 });
    Ok(found)
}
