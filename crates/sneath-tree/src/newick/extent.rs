//! Finding where a tree's text ends without parsing it, so that other threads can do the parsing.

use sneath_error::Result;
use sneath_io::Input;
use sneath_io::limits::{MAX_LINE_BYTES, too_long};

use crate::tree::{MAX_TEXT_BYTES, check_text};

/// The length of the tree that starts at the next byte: up to and including the first `;` outside
/// quotes and comments, or else all that is left. It stops early at a name or a comment that is far
/// too long.
pub fn peek_tree(input: &mut Input) -> Result<usize> {
    let mut scan = Scan { state: State::BeforeWord, seen: 0, last_mark: 0 };
    let length = input.peek_until(|piece| scan.find_end(piece))?.len();
    check_text(length).map_err(|error| error.at_line(input.line()))?;
    if length - scan.last_mark > MAX_LINE_BYTES {
        input.advance(scan.last_mark);
        let what = match scan.state {
            State::InComments(_) => "a comment",
            State::InQuotes(_) => "the text after a quote",
            _ => "a name or a length",
        };
        return Err(too_long(what, MAX_LINE_BYTES).at_line(input.line()));
    }
    Ok(input.peek(length + 1)?.len().min(length + 1))
}

struct Scan {
    state: State,
    /// The bytes of earlier pieces.
    seen: usize,
    /// Where the name, length or comment that is being read began.
    last_mark: usize,
}

impl Scan {
    /// Where in `piece` the tree ends, or has passed a limit.
    fn find_end(&mut self, piece: &[u8]) -> Option<usize> {
        let mut start = 0;
        if matches!(self.state, State::BeforeWord | State::InWord) {
            // Most trees have no quotes or comments, and are skipped at vector speed.
            let end = memchr::memchr(b';', piece).unwrap_or(piece.len());
            let plain = memchr::memchr3(b'\'', b'"', b'[', &piece[..end]).unwrap_or(end);
            start = piece[..plain].trim_ascii_end().len().saturating_sub(1);
            let mark = memchr::memrchr3(b'(', b')', b',', &piece[..start]);
            self.last_mark = mark.map_or(self.last_mark, |at| self.seen + at);
        }
        let end = (start..piece.len()).find(|&at| {
            let is_end = self.state.ends_at(piece[at]);
            if self.state == State::BeforeWord && !piece[at].is_ascii_whitespace() {
                self.last_mark = self.seen + at;
            }
            is_end
        });
        self.seen += piece.len();
        let is_past_limit = self.seen > MAX_TEXT_BYTES.min(self.last_mark + MAX_LINE_BYTES);
        end.or(is_past_limit.then_some(piece.len()))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Only here does a quote open; the one in `d'Ivoire` is part of its name.
    BeforeWord,
    InWord,
    InQuotes(u8),
    InComments(usize),
}

impl State {
    fn ends_at(&mut self, byte: u8) -> bool {
        *self = match (*self, byte) {
            (Self::InQuotes(quote), _) if byte == quote => Self::BeforeWord,
            (Self::InComments(1), b']') => Self::BeforeWord,
            (Self::InComments(depth), b']') => Self::InComments(depth - 1),
            (Self::InComments(depth), b'[') => Self::InComments(depth + 1),
            (Self::InQuotes(_) | Self::InComments(_), _) => *self,
            (_, b';') => return true,
            (_, b'[') => Self::InComments(1),
            (_, b'(' | b')' | b',' | b':') => Self::BeforeWord,
            (Self::BeforeWord, b'\'' | b'"') => Self::InQuotes(byte),
            _ if byte.is_ascii_whitespace() => *self,
            _ => Self::InWord,
        };
        false
    }
}
