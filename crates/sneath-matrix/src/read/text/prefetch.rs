//! Parsed blocks in order, made ahead of time on other threads once the input proves long.
//!
//! Each thread reads a block and parses it while it is still in that core's cache.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_machine::simd;

use super::Syntax;
use super::block::Block;
use super::source::Source;
use sneath_machine::Spares;

/// One reader and one consumer cannot keep more parsers than this busy.
const MAX_THREADS: usize = 8;
const BLOCKS_AHEAD_PER_THREAD: usize = 2;
const BLOCKS_BEFORE_THREADS: usize = 2;

/// The next block, or `None` at the end.
type Fetched = Result<Option<Block>>;

pub(super) struct Prefetcher {
    shared: Arc<Shared>,
    /// A promise of each block, in order, once threads are running.
    promises: Option<Receiver<Receiver<Fetched>>>,
    fetched: usize,
}

struct Shared {
    source: Mutex<Option<Source>>,
    syntax: Mutex<Syntax>,
    spares: Spares<Block>,
}

impl Prefetcher {
    pub fn new(source: Source, syntax: Syntax) -> Self {
        let (source, syntax) = (Mutex::new(Some(source)), Mutex::new(syntax));
        let shared = Arc::new(Shared { source, syntax, spares: Spares::default() });
        Self { shared, promises: None, fetched: 0 }
    }

    /// Applies to blocks not yet begun.
    pub fn set_syntax(&self, syntax: Syntax) {
        *lock(&self.shared.syntax) = syntax;
    }

    pub fn next(&mut self) -> Fetched {
        if self.fetched == BLOCKS_BEFORE_THREADS {
            self.start_threads();
        }
        self.fetched += 1;
        let Some(promises) = &self.promises else {
            return self.shared.parse(self.shared.read(&mut lock(&self.shared.source)));
        };
        let kept = promises.recv().and_then(|promise| promise.recv());
        kept.unwrap_or_else(|_| Err(Error::new("a thread that was reading has stopped")))
    }

    pub fn recycle(&self, block: Block) {
        self.shared.spares.give(block);
    }

    /// The input, just after the last block; to be called once that has been fetched.
    pub fn into_input(self) -> Input {
        // A thread may hold the source while it waits to queue a promise.
        drop(self.promises);
        lock(&self.shared.source).take().expect("only this takes the source").input
    }

    fn start_threads(&mut self) {
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        if threads == 1 {
            return;
        }
        let (queue, promises) = mpsc::sync_channel(BLOCKS_AHEAD_PER_THREAD * threads);
        // Not rayon's own threads, which must not block: these wait for input and for room.
        let started = (0..threads).filter_map(|_| {
            let (shared, queue) = (self.shared.clone(), queue.clone());
            std::thread::Builder::new().spawn(move || while shared.serve(&queue) {}).ok()
        });
        self.promises = (started.count() > 0).then_some(promises);
    }
}

impl Shared {
    /// Makes one block; false when no more are wanted or to be had.
    fn serve(&self, queue: &SyncSender<Receiver<Fetched>>) -> bool {
        let (keep, promise) = mpsc::sync_channel(1);
        let mut source = lock(&self.source);
        if queue.send(promise).is_err() {
            return false;
        }
        let read = self.read(&mut source);
        drop(source);
        let fetched = self.parse(read);
        matches!(fetched, Ok(Some(_))) & keep.send(fetched).is_ok()
    }

    fn read(&self, source: &mut Option<Source>) -> Fetched {
        let Some(source) = source else { return Ok(None) };
        let mut block = self.spares.take();
        Ok(source.fill(&mut block)?.then_some(block))
    }

    fn parse(&self, read: Fetched) -> Fetched {
        let Some(mut block) = read? else { return Ok(None) };
        let syntax = *lock(&self.syntax);
        block.parse(syntax, simd::level())?;
        Ok(Some(block))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
