//! Parsed blocks in order, made ahead of time on other threads once the input proves long.

use std::sync::{Arc, Mutex};

use sneath_error::Result;
use sneath_io::Input;
use sneath_machine::parallel::ReadAhead;
use sneath_machine::{Spares, simd};

use super::Syntax;
use super::block::Block;
use super::source::Source;

pub(super) struct Prefetcher {
    blocks: ReadAhead<Unparsed, Block, Block>,
    syntax: Arc<Mutex<Syntax>>,
    spares: Arc<Spares<Block>>,
}

struct Unparsed {
    source: Source,
    spares: Arc<Spares<Block>>,
}

impl Prefetcher {
    pub fn new(source: Source, syntax: Syntax) -> Self {
        let (syntax, spares) = (Arc::new(Mutex::new(syntax)), Arc::default());
        let current = Arc::clone(&syntax);
        let parse = move |mut block: Block| {
            let syntax = *current.lock().expect("no holder panics");
            block.parse(syntax, simd::level()).map(|()| block)
        };
        let blocks = ReadAhead::new(Unparsed { source, spares: Arc::clone(&spares) }, parse);
        Self { blocks, syntax, spares }
    }

    /// Applies to blocks not yet begun.
    pub fn set_syntax(&self, syntax: Syntax) {
        *self.syntax.lock().expect("no holder panics") = syntax;
    }

    /// The next block, or `None` at the end.
    pub fn next(&mut self) -> Result<Option<Block>> {
        self.blocks.next().transpose()
    }

    pub fn recycle(&self, block: Block) {
        self.spares.give(block);
    }

    /// The input, just after the last block; to be called once that has been fetched.
    pub fn into_input(self) -> Input {
        self.blocks.into_source().expect("the last block has been fetched").source.input
    }
}

impl Iterator for Unparsed {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        let mut block = self.spares.take();
        self.source.fill(&mut block).map(|filled| filled.then_some(block)).transpose()
    }
}
