//! Lines, words and letters, as all the forms of sequences have them.

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::{MAX_LINE_BYTES, excerpt};

use crate::alphabet::GAPS;

/// The longest line that is read where `sites` letters may stand on one, with blanks among them.
pub(super) fn longest_line(sites: usize) -> usize {
    MAX_LINE_BYTES.max(sites.saturating_mul(3))
}

pub(super) fn line_end(bytes: &[u8]) -> Option<usize> {
    memchr::memchr(b'\n', bytes)
}

/// The number and text of the next line that is not blank. Only the blank ones are consumed.
pub(super) fn peek_filled_line(input: &mut Input) -> Result<Option<(u64, &[u8])>> {
    input.skip_blank_lines()?;
    let number = input.line();
    Ok(input.peek_line()?.map(|line| (number, line)))
}

/// The lines of `text` that are not blank.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
        .filter(|line| !line.trim_ascii_start().is_empty())
}

pub(super) fn starts_with(line: &[u8], start: &str) -> bool {
    line.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}

/// The first word of a line and the rest, without blanks around either.
pub(super) fn first_word(line: &[u8]) -> (&[u8], &[u8]) {
    let line = line.trim_ascii();
    let (word, rest) =
        line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
    (word, rest.trim_ascii_start())
}

pub(super) fn parse_count(word: &[u8]) -> Option<usize> {
    str::from_utf8(word).ok()?.parse().ok()
}

#[inline(always)]
pub(super) fn is_blank(byte: u8) -> bool {
    byte.is_ascii_whitespace()
}

/// Whether `text` holds only gaps, blanks and what passes `is_state`.
#[inline(always)]
fn holds_only(text: &[u8], is_state: impl Fn(u8) -> bool) -> bool {
    // Without an early exit the loop is vectorised.
    text.iter().fold(true, |all, &byte| {
        all & (is_state(byte) | is_blank(byte) | GAPS.iter().fold(false, |a, &g| a | (g == byte)))
    })
}

pub(super) fn is_letters(text: &[u8]) -> bool {
    holds_only(text, |byte| byte.is_ascii_alphabetic())
}

pub(super) fn is_binary(text: &[u8]) -> bool {
    holds_only(text, |byte| matches!(byte, b'0' | b'1' | b'N' | b'n'))
}

/// Refuses a piece of the sequence of `name` that is neither letters nor 0 and 1.
pub(super) fn check_states(name: &[u8], text: &[u8]) -> Result<()> {
    if is_letters(text) || is_binary(text) {
        return Ok(());
    }
    let legal = |test: fn(&[u8]) -> bool| text.chunks(1).take_while(|byte| test(byte)).count();
    Err(illegal_character(name, &text[legal(is_letters).max(legal(is_binary))..]))
}

/// `text` starts with the offending character.
pub(super) fn illegal_character(name: &[u8], text: &[u8]) -> Error {
    let name = excerpt(name);
    if text.starts_with(b">") {
        let header = excerpt(text);
        return Error::new(format!("the sequence of {name} runs into the header {header}"))
            .help("a file that was joined to another lacks its last line end");
    }
    let start = String::from_utf8_lossy(&text[..text.len().min(4)]);
    let character = excerpt(start.chars().take(1).collect::<String>().as_bytes());
    Error::new(format!("the sequence of {name} holds {character}, which is no residue or gap"))
}

/// A file's own characters for gaps and the like, each turned into the usual one.
#[derive(Debug)]
pub(super) struct Marks([u8; 256]);

impl Default for Marks {
    fn default() -> Self {
        Self(std::array::from_fn(|byte| byte as u8))
    }
}

impl Marks {
    pub fn set(&mut self, own: u8, usual: u8) {
        for own in [own.to_ascii_lowercase(), own.to_ascii_uppercase()] {
            self.0[usize::from(own)] = usual;
        }
    }

    /// Appends `text` in the usual spelling.
    pub fn respell(&self, text: &[u8], out: &mut Vec<u8>) {
        out.extend(text.iter().map(|&byte| self.0[usize::from(byte)]));
    }
}
