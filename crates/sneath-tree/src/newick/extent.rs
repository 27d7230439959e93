//! Finding where a tree's text ends without parsing it, so that other threads can do the parsing.

use sneath_error::Result;
use sneath_io::Input;

/// The longest text of one tree.
const MAX_TREE_BYTES: usize = 1_000_000_000;

/// The length of the tree that starts at the next byte: up to and including the first `;` outside
/// quotes and comments, or else all that is left.
pub fn peek_tree(input: &mut Input) -> Result<usize> {
    let (mut state, mut seen) = (State::BeforeWord, 0);
    let text = input.peek_until(|piece| {
        seen += piece.len();
        state.find_end(piece).or((seen > MAX_TREE_BYTES).then_some(piece.len()))
    })?;
    let length = text.len();
    if length > MAX_TREE_BYTES {
        return Err(input.error("this tree's text is over 1 GB, the limit"));
    }
    Ok(input.peek(length + 1)?.len().min(length + 1))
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
    fn find_end(&mut self, piece: &[u8]) -> Option<usize> {
        let mut start = 0;
        if matches!(self, Self::BeforeWord | Self::InWord) {
            // Most trees have no quotes or comments, and are skipped at vector speed.
            let end = memchr::memchr(b';', piece).unwrap_or(piece.len());
            let plain = memchr::memchr3(b'\'', b'"', b'[', &piece[..end]).unwrap_or(end);
            start = piece[..plain].trim_ascii_end().len().saturating_sub(1);
        }
        (start..piece.len()).find(|&at| self.ends_at(piece[at]))
    }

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
