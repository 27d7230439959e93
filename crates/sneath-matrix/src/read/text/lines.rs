//! Parsed lines with lookahead.

use std::collections::VecDeque;

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_machine::simd;

use super::block::{Block, Line};
use super::prefetch::Prefetcher;
use super::source::{Extent, Source};
use super::syntax::Syntax;

/// The lines of an input that are not blank.
pub(crate) struct Lines {
    prefetcher: Prefetcher,
    syntax: Syntax,
    blocks: VecDeque<Block>,
    /// The index of the next line, counted from the start of `blocks`.
    next: usize,
    /// How many lines `blocks` hold.
    held: usize,
    ended: bool,
    last_number: u64,
}

impl Lines {
    pub fn new(input: Input, extent: Extent, syntax: Syntax) -> Self {
        Self {
            last_number: input.line(),
            prefetcher: Prefetcher::new(Source { input, extent }, syntax),
            syntax,
            blocks: VecDeque::new(),
            next: 0,
            held: 0,
            ended: false,
        }
    }

    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// Parses the lines from here on with `syntax`.
    pub fn set_syntax(&mut self, syntax: Syntax) -> Result<()> {
        self.syntax = syntax;
        self.prefetcher.set_syntax(syntax);
        self.blocks.iter_mut().try_for_each(|block| conform(block, syntax))
    }

    /// The line `ahead` lines after the next one, if the input has it.
    #[inline]
    pub fn peek(&mut self, ahead: usize) -> Result<Option<Line<'_>>> {
        while self.next + ahead >= self.held && !self.ended {
            self.fetch()?;
        }
        Ok(self.peeked(ahead))
    }

    /// As [`peek`](Self::peek), for a line no further ahead than one that has been peeked at.
    #[inline]
    pub fn peeked(&self, ahead: usize) -> Option<Line<'_>> {
        self.locate(ahead).map(|(block, index)| block.line(index))
    }

    /// The next line, once peeked at, and the rest of its block: the quick way through short lines.
    #[inline]
    pub fn rest_of_block(&self) -> impl Iterator<Item = Line<'_>> {
        let (block, index) = self.locate(0).expect("the next line has been peeked at");
        block.lines_from(index)
    }

    #[inline]
    fn locate(&self, ahead: usize) -> Option<(&Block, usize)> {
        let mut index = self.next + ahead;
        for block in &self.blocks {
            if index < block.len() {
                return Some((block, index));
            }
            index -= block.len();
        }
        None
    }

    /// Consumes lines that have been peeked at.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.next += count;
    }

    /// An error at the last line of the input, for when it ends too soon.
    pub fn error_at_end(&self, message: impl Into<String>) -> Error {
        Error::new(message).at_line(self.last_number)
    }

    /// The rest of the input, once there are no more lines.
    pub fn into_input(self) -> Input {
        self.prefetcher.into_input()
    }

    #[cold]
    fn fetch(&mut self) -> Result<()> {
        while let Some(length) = self.blocks.front().map(Block::len)
            && length <= self.next
        {
            (self.next, self.held) = (self.next - length, self.held - length);
            self.blocks.pop_front().into_iter().for_each(|used| self.prefetcher.recycle(used));
        }
        match self.prefetcher.next()? {
            None => self.ended = true,
            Some(block) if block.len() == 0 => self.prefetcher.recycle(block),
            Some(mut block) => {
                conform(&mut block, self.syntax)?;
                self.held += block.len();
                self.last_number = block.line(block.len() - 1).number();
                self.blocks.push_back(block);
            }
        }
        Ok(())
    }
}

fn conform(block: &mut Block, syntax: Syntax) -> Result<()> {
    if block.syntax == syntax { Ok(()) } else { block.parse(syntax, simd::level()) }
}
