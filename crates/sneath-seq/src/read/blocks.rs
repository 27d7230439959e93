//! Clustal, Stockholm and MSF: blocks of lines that each hold a name and a piece of its sequence.

use sneath_error::Result;
use sneath_io::Input;
use sneath_io::unfinished::check_not_failed;

use super::builder::Builder;
use super::form::Form;
use super::pieces::Pieces;
use super::text::{first_word, parse_count, peek_filled_line};
use super::{Dots, Hints};

/// Shows `take` each line that is not blank, and consumes it, until `take` returns false or the
/// input ends. Returns whether a line is left.
fn while_lines(
    input: &mut Input,
    mut take: impl FnMut(u64, &[u8]) -> Result<bool>,
) -> Result<bool> {
    while let Some((line, text)) = peek_filled_line(input)? {
        let length = text.len();
        check_not_failed(text).map_err(|error| error.at_line(line))?;
        if !take(line, text)? {
            return Ok(true);
        }
        input.advance(length);
    }
    Ok(false)
}

/// Reads from a title to the next, or to the end.
pub(super) fn read_clustal(input: &mut Input, hints: Hints) -> Result<Builder> {
    let (mut pieces, title) = (Pieces::new(hints), input.line());
    while_lines(input, |line, text| {
        if line == title || Form::of_title(text) == Some(Form::Clustal) {
            return Ok(line == title);
        }
        let marks_conservation = text.iter().all(|byte| b" \t*:.".contains(byte));
        if !marks_conservation {
            let (name, rest) = first_word(text);
            // A line may end with the number of residues so far.
            let count = rest.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            pieces.add(name, &rest[..rest.len() - count], line)?;
        }
        Ok(true)
    })?;
    pieces.finish(input.line())
}

/// Reads up to and including `//`.
pub(super) fn read_stockholm(input: &mut Input, hints: Hints) -> Result<Builder> {
    let mut pieces = Pieces::new(dots_are_gaps(hints));
    let is_ended = while_lines(input, |line, text| match first_word(text) {
        (b"//", _) => Ok(false),
        ([b'#', ..], _) => Ok(true),
        (name, text) => pieces.add(name, text, line).map(|_| true),
    })?;
    if !is_ended {
        return Err(input.error("the alignment is cut short: it does not end with //"));
    }
    let line = input.line();
    input.next_line()?;
    pieces.finish(line)
}

/// Reads all that is left: a header that lists the names, then `//`, then the blocks.
pub(super) fn read_msf(input: &mut Input, hints: Hints) -> Result<Builder> {
    let (mut taxa, mut sites) = (0, None);
    while_lines(input, |_, text| {
        if let (b"Name:", rest) = first_word(text) {
            let length = memchr::memmem::find(rest, b"Len:").map(|at| &rest[at + "Len:".len()..]);
            taxa += 1;
            sites = sites.max(length.and_then(|length| parse_count(first_word(length).0)));
        }
        Ok(text.trim_ascii() != b"//")
    })?;
    input.next_line()?;
    let mut pieces = Pieces::new(dots_are_gaps(hints));
    while_lines(input, |line, text| {
        let numbers_columns = text.iter().all(|byte| byte.is_ascii_digit() || *byte == b' ');
        if !numbers_columns {
            let (name, rest) = first_word(text);
            pieces.add(name, rest, line)?;
        }
        Ok(true)
    })?;
    pieces.finish_promised([("the header", Some(taxa)), ("the header", sites)], input.line())
}

fn dots_are_gaps(hints: Hints) -> Hints {
    Hints { dots: hints.dots.or(Some(Dots::Gap)), ..hints }
}
