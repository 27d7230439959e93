//! Sequences in MEGA's form: `#name` and letters, with `!Commands;` and comments among them.

use sneath_error::Result;
use sneath_io::limits::MAX_LINE_BYTES;
use sneath_io::unfinished::check_not_failed;
use sneath_io::{Input, nexus};

use super::builder::Builder;
use super::pieces::Pieces;
use super::text::{Marks, is_blank, line_end, lines, starts_with};
use super::{Dots, Hints};
use crate::DataType;

/// Reads all that is left of `input`.
pub(super) fn read(input: &mut Input, mut hints: Hints) -> Result<Builder> {
    input.next_line()?;
    let settings = read_header(input)?;
    let setting = |keys: &[&str]| keys.iter().find_map(|key| settings.get(key));
    let mut marks = Marks::default();
    for (keys, usual) in
        [(&["indel", "gap"][..], b'-'), (&["missing"], b'?'), (&["identical", "matchchar"], b'.')]
    {
        if let Some(&[own]) = setting(keys).map(str::as_bytes) {
            marks.set(own, usual);
        }
    }
    hints.dots = hints.dots.or(Some(Dots::Same));
    hints.data_type =
        hints.data_type.or(match setting(&["datatype"]).map(str::to_lowercase).as_deref() {
            Some("dna" | "rna" | "nucleotide") => Some(DataType::Dna),
            Some("protein") => Some(DataType::Protein),
            _ => None,
        });
    let pieces = read_sequences(input, Pieces::new(hints), &marks)?;
    let count = |keys| setting(keys).and_then(|count| count.parse().ok());
    let promised = [("NSeqs", count(&["nseqs", "ntaxa"])), ("NSites", count(&["nsites"]))];
    pieces.finish_promised(promised, input.line())
}

/// Consumes all before the first name, and returns what `!Format` says.
fn read_header(input: &mut Input) -> Result<nexus::Settings> {
    let mut settings = nexus::Settings::default();
    while let Some(next) = nexus::skip_filler(input)?.filter(|&next| next != b'#') {
        if starts_with(input.peek("!format".len())?, "!format") {
            settings = nexus::settings(input)?;
        } else if next == b'!' {
            skip_command(input)?;
        } else {
            // Old files have a title with no marks.
            skip_through(input, line_end)?;
        }
    }
    Ok(settings)
}

fn read_sequences(input: &mut Input, mut pieces: Pieces, marks: &Marks) -> Result<Pieces> {
    let (mut row, mut text) = (0, Vec::new());
    while let Some(next) = nexus::skip_filler(input)? {
        let line = input.line();
        let ends_word = |byte: &u8| is_blank(*byte) || (next != b'#' && b"[\"".contains(byte));
        match next {
            b'!' => skip_command(input)?,
            b'"' => drop(nexus::quoted(input)?),
            _ => {
                let find = |bytes: &[u8]| bytes.iter().position(ends_word);
                let length = input.peek_within("the line", MAX_LINE_BYTES, find)?.len();
                text.clear();
                match input.advance(length) {
                    [b'#', name @ ..] => row = pieces.add(without_group(name), b"", line)?,
                    letters => marks.respell(letters, &mut text),
                }
                pieces.extend(row, &text, line)?;
            }
        }
    }
    Ok(pieces)
}

/// `a_{group}` is the taxon `a`.
fn without_group(name: &[u8]) -> &[u8] {
    let group = name.iter().position(|&byte| byte == b'{').filter(|_| name.ends_with(b"}"));
    group.map_or(name, |at| name[..at].strip_suffix(b"_").unwrap_or(&name[..at]))
}

fn skip_command(input: &mut Input) -> Result<()> {
    skip_through(input, |bytes| memchr::memchr(b';', bytes))
}

fn skip_through(input: &mut Input, find: impl Fn(&[u8]) -> Option<usize>) -> Result<()> {
    let text = input.peek_within("the line", MAX_LINE_BYTES, find)?;
    let length = text.len();
    lines(text).try_for_each(check_not_failed)?;
    if input.peek(length + 1)?.len() == length {
        return Err(input.error("the file ends inside a title or command"));
    }
    input.advance(length + 1);
    Ok(())
}
