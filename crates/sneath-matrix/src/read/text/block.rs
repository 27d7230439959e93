//! A block of whole lines with their cells parsed.

use std::ops::Range;

use sneath_error::Error;

use super::cells::{Decimals, Summary};
use super::syntax::Syntax;

/// Its buffers are used again for later blocks.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub text: Vec<u8>,
    /// The part of `text` that is input.
    pub extent: Range<usize>,
    pub first_line: u64,
    /// What the lines were last parsed with.
    pub syntax: Syntax,
    pub spans: Vec<Span>,
    pub values: Vec<f64>,
    pub names: Vec<u8>,
}

impl Block {
    #[inline]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn lines_from(&self, first: usize) -> impl Iterator<Item = Line<'_>> {
        self.spans[first..].iter().map(|span| Line { block: self, span })
    }

    #[inline]
    pub fn line(&self, index: usize) -> Line<'_> {
        Line { block: self, span: &self.spans[index] }
    }
}

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    block: &'a Block,
    span: &'a Span,
}

impl<'a> Line<'a> {
    #[inline]
    pub fn number(self) -> u64 {
        self.block.first_line + u64::from(self.span.line)
    }

    #[inline]
    pub fn text(self) -> &'a [u8] {
        &self.block.text[widen(&self.span.text)]
    }

    /// One value for each cell, names included; in the long form, the distance alone.
    #[inline]
    pub fn values(self) -> &'a [f64] {
        &self.block.values[widen(&self.span.values)]
    }

    /// The names of a line of the long form.
    #[inline]
    pub fn names(self) -> [&'a [u8]; 2] {
        let buffer = if self.span.has_copied_names { &self.block.names } else { &self.block.text };
        [&buffer[widen(&self.span.names[0])], &buffer[widen(&self.span.names[1])]]
    }

    /// How many cells lie up to and including the last that is text.
    #[inline]
    pub fn text_cells(self) -> usize {
        self.span.summary.text_cells as usize
    }

    /// Whether every cell after the first `skipped` is missing or an ordinary distance.
    #[inline]
    pub fn is_plain_after(self, skipped: usize) -> bool {
        self.span.summary.odd_cells as usize <= skipped
    }

    #[inline]
    pub fn decimals(self) -> Decimals {
        self.span.summary.decimals
    }

    /// Whether the input ends in this line, without a line end.
    #[inline]
    pub fn is_unfinished(self) -> bool {
        self.span.text.end as usize == self.block.extent.end
    }

    pub fn syntax(self) -> Syntax {
        self.block.syntax
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::new(message).at_line(self.number())
    }
}

/// Where the words of `text`, parted by blanks and tabs, lie.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut start = 0;
    let pieces = text.split(|&byte| byte == b' ' || byte == b'\t').map(move |piece| {
        let word = start..start + piece.len();
        start = word.end + 1;
        word
    });
    pieces.filter(|word| !word.is_empty())
}

/// Where a line lies in the buffers of its block.
#[derive(Debug, Default)]
pub(super) struct Span {
    pub line: u32,
    pub text: Range<u32>,
    pub values: Range<u32>,
    /// In the block's text or, if they have been copied, in its names.
    pub names: [Range<u32>; 2],
    pub has_copied_names: bool,
    pub summary: Summary,
}

#[inline]
fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
