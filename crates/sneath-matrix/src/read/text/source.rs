//! Cutting an input into blocks of whole lines.

use std::borrow::Cow;

use sneath_error::Result;
use sneath_io::limits::{self, MAX_LINE_BYTES};
use sneath_io::{Input, nexus};

use super::block::Block;

/// A block and its numbers should stay in the cache of the core that parses it.
const BLOCK_BYTES: usize = 1 << 18;

/// Holds the place of a blank in a quoted label, so that every label is one word.
const HIDDEN_BLANK: u8 = 0;

/// How much of an input the lines cover.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent {
    /// All of it, as it is.
    Whole,
    /// Up to this byte, outside `[comments]` and `'quotes'`, which is left unread. Comments
    /// become blanks, and quoted labels single words for [`unquote`].
    Until(u8),
}

pub(super) struct Source {
    pub input: Input,
    pub extent: Extent,
}

impl Source {
    /// Fills `block` with the next lines; false if there are none.
    pub fn fill(&mut self, block: &mut Block) -> Result<bool> {
        block.first_line = self.input.line();
        block.extent = match self.extent {
            Extent::Whole => self.input.take_lines(BLOCK_BYTES, &mut block.text)?,
            Extent::Until(last) => {
                block.text.clear();
                while self.copy_piece(last, &mut block.text)? {}
                0..block.text.len()
            }
        };
        Ok(!block.extent.is_empty())
    }

    /// Copies plain text, a comment or a label; false once the block is complete.
    fn copy_piece(&mut self, last: u8, text: &mut Vec<u8>) -> Result<bool> {
        if text.len() > BLOCK_BYTES + MAX_LINE_BYTES {
            return Err(limits::line_too_long().at_line(self.input.line()));
        }
        let starts_word = text.last().is_none_or(u8::is_ascii_whitespace);
        let unread = self.input.peek(1)?;
        match unread.first() {
            None => return Ok(false),
            Some(&byte) if byte == last => {
                // The last line is whole, although it has no end of its own.
                text.extend((!text.is_empty()).then_some(b'\n'));
                return Ok(false);
            }
            Some(b'[') => {
                let comment = nexus::comment(&mut self.input)?;
                text.extend(comment.iter().filter(|byte| **byte == b'\n'));
                text.push(b' ');
            }
            Some(b'\'') if starts_word => {
                let hide = |byte| if byte == b' ' { HIDDEN_BLANK } else { byte };
                text.push(b'\'');
                text.extend(nexus::quoted(&mut self.input)?.into_iter().map(hide));
                text.push(b' ');
            }
            Some(_) => {
                let special = memchr::memchr3(last, b'[', b'\'', &unread[1..]);
                let plain = &unread[..special.map_or(unread.len(), |at| at + 1)];
                let room = BLOCK_BYTES.saturating_sub(text.len()).min(plain.len());
                let line_end = memchr::memchr(b'\n', &plain[room..]).map(|at| room + at + 1);
                let length = line_end.unwrap_or(plain.len());
                text.extend_from_slice(self.input.advance(length));
                return Ok(line_end.is_none());
            }
        }
        Ok(true)
    }
}

/// The name that a word of an [`Extent::Until`] stands for.
pub(crate) fn unquote(word: &[u8]) -> Cow<'_, [u8]> {
    let reveal = |&byte: &u8| if byte == HIDDEN_BLANK { b' ' } else { byte };
    word.strip_prefix(b"'").map_or(word.into(), |label| label.iter().map(reveal).collect())
}
