//! A stream whose results are taken one by one.

use std::sync::Arc;

use sneath_error::Result;

use super::crew::Crew;
use super::lock;
use super::stream::{ReleaseOnPanic, Stream};

/// No help is asked for with the first items, which may be all.
const ITEMS_WITHOUT_HELP: usize = 2;

/// What `work` makes of each item of a source, in order. Idle helpers make them ahead of time.
pub struct ReadAhead<I, T, U> {
    stream: Arc<Stream<I, U>>,
    work: Arc<dyn Fn(T) -> Result<U> + Send + Sync>,
    crew: Option<Arc<Crew>>,
}

impl<I, T, U> ReadAhead<I, T, U>
where
    I: Iterator<Item = Result<T>> + Send + 'static,
    T: 'static,
    U: Send + 'static,
{
    /// Nothing is fetched before the first result is wanted, nor after an error of the source.
    pub fn new(source: I, work: impl Fn(T) -> Result<U> + Send + Sync + 'static) -> Self {
        Self { stream: Arc::new(Stream::new(source)), work: Arc::new(work), crew: None }
    }

    /// The source, once all results have been taken.
    pub fn into_source(self) -> Option<I> {
        let mut state = lock(&self.stream.state);
        (state.ended && state.results.is_empty()).then(|| state.source.take()).flatten()
    }

    fn hire(&self) -> Arc<Crew> {
        let (stream, work) = (Arc::clone(&self.stream), Arc::clone(&self.work));
        Crew::new(move |crew| {
            let _release = ReleaseOnPanic(&stream);
            let mut state = lock(&stream.state);
            while state.can_fetch() && crew.pool.room() >= 0 {
                state = stream.produce(state, Some(crew), &*work);
                stream.wake_owner(&mut state);
            }
        })
    }
}

impl<I, T, U> Iterator for ReadAhead<I, T, U>
where
    I: Iterator<Item = Result<T>> + Send + 'static,
    T: 'static,
    U: Send + 'static,
{
    type Item = Result<U>;

    fn next(&mut self) -> Option<Result<U>> {
        let (stream, mut state) = (&self.stream, lock(&self.stream.state));
        if self.crew.is_none() && state.consumed == ITEMS_WITHOUT_HELP {
            self.crew = Some(self.hire());
            state.widen();
        }
        loop {
            if let Some(error) = state.failure.take() {
                state.results.clear();
                return Some(Err(error));
            } else if let Some(result) = stream.take_due(&mut state, self.crew.as_ref()) {
                return Some(result);
            } else if state.can_fetch() {
                state = stream.produce(state, self.crew.as_ref(), &*self.work);
            } else if state.ended && state.results.is_empty() {
                return None;
            } else {
                state = stream.wait(state, self.crew.as_ref()?);
            }
        }
    }
}

/// Does not wait for the helpers, one of which may be waiting for input that never comes.
impl<I, T, U> Drop for ReadAhead<I, T, U> {
    fn drop(&mut self) {
        lock(&self.stream.state).ended = true;
        self.crew.as_ref().inspect(|crew| crew.dismiss());
    }
}
