//! A stream whose results go to a function.

use std::sync::{Arc, Mutex};

use sneath_error::Result;

use super::crew::Crew;
use super::lock;
use super::stream::{ReleaseOnPanic, Stream};

/// Applies `work` to each item, on several threads, and hands the results to `consume` in order.
/// The first error in stream order ends the run, so neither results nor errors depend on the
/// number of threads. A single item asks for no help.
///
/// ```
/// let mut squares = Vec::new();
/// let keep = |square| Ok(squares.push(square));
/// sneath_machine::parallel::map_ordered((1..=4).map(Ok), |n| Ok(n * n), keep)?;
/// assert_eq!(squares, [1, 4, 9, 16]);
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub fn map_ordered<T: Send, U: Send>(
    items: impl Iterator<Item = Result<T>> + Send,
    work: impl Fn(T) -> Result<U> + Sync,
    mut consume: impl FnMut(U) -> Result<()> + Send,
) -> Result<()> {
    let mut items = items.fuse();
    let Some(first) = items.next().transpose()? else { return Ok(()) };
    let Some(second) = items.next() else { return consume(work(first)?) };
    let stream = Stream::new([Ok(first), second].into_iter().chain(items));
    lock(&stream.state).widen();
    let consume = Mutex::new(consume);
    let serve = |crew: &Arc<Crew>, is_owner: bool| {
        let _release = ReleaseOnPanic(&stream);
        let mut state = lock(&stream.state);
        while state.failure.is_none() {
            // Whichever thread finds the next result due consumes it.
            if !state.consuming
                && let Some(result) = stream.take_due(&mut state, Some(crew))
            {
                state.consuming = true;
                drop(state);
                let outcome = result.and_then(&mut *lock(&consume));
                state = lock(&stream.state);
                state.consuming = false;
                outcome.unwrap_or_else(|error| stream.fail(&mut state, error));
            } else if state.can_fetch() && (is_owner || crew.pool.room() >= 0) {
                state = stream.produce(state, Some(crew), &work);
            } else if is_owner && !state.ended {
                state = stream.wait(state, crew);
            } else {
                return;
            }
        }
    };
    Crew::scoped(&|crew| serve(crew, false), |crew| serve(crew, true));
    lock(&stream.state).failure.take().map_or(Ok(()), Err)
}
