//! Work on a stream with several threads, keeping its order.
//!
//! One thread at a time fetches an item, and then works on it while it is still in its cache. Only
//! a few items a thread exist at once. A helper that can neither fetch nor consume goes back to the
//! pool, where the fetching or the work may have use for it, and is asked again when it can.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use sneath_error::{Error, ErrorKind, Result};

use super::crew::Crew;
use super::{lock, threads};

/// How far fetching may run ahead of consuming.
const ITEMS_PER_THREAD: usize = 2;

pub(super) struct Stream<I, U> {
    pub state: Mutex<State<I, U>>,
    /// Only the owner, the thread that began the stream, ever waits.
    changed: Condvar,
}

pub(super) struct State<I, U> {
    /// Absent while a thread fetches from it.
    pub source: Option<I>,
    /// Whether nothing more is to be fetched.
    pub ended: bool,
    /// A place for each item that has been fetched and not consumed.
    pub results: VecDeque<Option<Result<U>>>,
    /// The most places there may be.
    window: usize,
    pub consumed: usize,
    pub consuming: bool,
    owner_waits: bool,
    pub failure: Option<Error>,
}

type Locked<'a, I, U> = MutexGuard<'a, State<I, U>>;

impl<I, U> State<I, U> {
    /// Makes room for the items of all threads.
    pub fn widen(&mut self) {
        self.window = ITEMS_PER_THREAD * threads();
    }

    pub fn can_fetch(&self) -> bool {
        self.source.is_some() && !self.ended && self.results.len() < self.window
    }
}

impl<I, U> Stream<I, U> {
    pub fn new(source: I) -> Self {
        let state = State {
            source: Some(source),
            ended: false,
            results: VecDeque::new(),
            window: 1,
            consumed: 0,
            consuming: false,
            owner_waits: false,
            failure: None,
        };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Fetches an item and stores its result. The state is unlocked meanwhile.
    pub fn produce<'a, T>(
        &'a self,
        mut state: Locked<'a, I, U>,
        crew: Option<&Arc<Crew>>,
        work: impl Fn(T) -> Result<U>,
    ) -> Locked<'a, I, U>
    where
        I: Iterator<Item = Result<T>>,
    {
        let mut source = state.source.take();
        drop(state);
        let item = source.as_mut().and_then(Iterator::next);
        state = lock(&self.state);
        state.source = source;
        state.ended |= !matches!(item, Some(Ok(_)));
        let index = state.consumed + state.results.len();
        state.results.extend(item.is_some().then_some(None));
        self.offer_source(&mut state, crew);
        let Some(item) = item else { return state };
        drop(state);
        let result = item.and_then(work);
        state = lock(&self.state);
        let place = index - state.consumed;
        if let Some(place) = state.results.get_mut(place) {
            *place = Some(result);
        }
        state
    }

    pub fn take_due(&self, state: &mut State<I, U>, crew: Option<&Arc<Crew>>) -> Option<Result<U>> {
        let result = state.results.front_mut()?.take()?;
        state.results.pop_front();
        state.consumed += 1;
        self.offer_source(state, crew);
        Some(result)
    }

    /// Finds a thread for the next fetch: the owner if it is waiting, and otherwise a helper.
    fn offer_source(&self, state: &mut State<I, U>, crew: Option<&Arc<Crew>>) {
        if state.owner_waits && (state.can_fetch() || state.ended) {
            self.wake_owner(state);
        } else if state.can_fetch() {
            crew.inspect(|crew| crew.ask(1));
        }
    }

    pub fn wake_owner(&self, state: &mut State<I, U>) {
        if std::mem::take(&mut state.owner_waits) {
            self.changed.notify_one();
        }
    }

    pub fn wait<'a>(&'a self, mut state: Locked<'a, I, U>, crew: &Crew) -> Locked<'a, I, U> {
        state.owner_waits = true;
        crew.withdraw();
        let woken =
            crew.pool.sleeping(|| self.changed.wait_while(state, |state| state.owner_waits));
        woken.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fail(&self, state: &mut State<I, U>, error: Error) {
        (state.failure, state.ended) = (Some(error), true);
        self.wake_owner(state);
    }
}

/// Without this, the owner would wait for ever for a panicked thread's result.
pub(super) struct ReleaseOnPanic<'a, I, U>(pub &'a Stream<I, U>);

impl<I, U> Drop for ReleaseOnPanic<'_, I, U> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let error = Error::new("a thread has stopped").because(ErrorKind::System);
            self.0.fail(&mut lock(&self.0.state), error);
        }
    }
}
