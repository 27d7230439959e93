//! Work on a stream with several threads, keeping its order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use sneath_error::Result;

/// Applies `work` to each item on as many threads as rayon has, and hands the results to
/// `consume` in order. The first error in stream order ends the run, so neither results nor
/// errors depend on the number of threads.
///
/// Each thread fetches its own item and, where it can, consumes its own result, so both stay in
/// its cache. Only a few items per thread exist at once, and a single item starts no thread.
/// `work` may itself use rayon.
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
    let threads = rayon::current_num_threads();
    let stream = Stream {
        source: Mutex::new(Source {
            items: [Ok(first), second].into_iter().chain(items),
            taken: 0,
            failed: false,
        }),
        queue: Mutex::new(Queue {
            ready: BTreeMap::new(),
            consumed: 0,
            stopped: false,
            outcome: Ok(()),
        }),
        consume: Mutex::new(consume),
        advanced: Condvar::new(),
        window: 2 * threads,
    };
    // Not rayon's own threads: one that blocked here could not run the tasks that `work` spawns.
    std::thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|| stream.serve(&work));
        }
        stream.serve(&work);
    });
    stream.queue.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

struct Stream<I, U, C> {
    source: Mutex<Source<I>>,
    queue: Mutex<Queue<U>>,
    consume: Mutex<C>,
    advanced: Condvar,
    /// How far fetching may run ahead of consuming.
    window: usize,
}

struct Source<I> {
    items: I,
    taken: usize,
    failed: bool,
}

struct Queue<U> {
    ready: BTreeMap<usize, Result<U>>,
    consumed: usize,
    stopped: bool,
    outcome: Result<()>,
}

impl<T, I: Iterator<Item = Result<T>>, U, C: FnMut(U) -> Result<()>> Stream<I, U, C> {
    fn serve(&self, work: &impl Fn(T) -> Result<U>) {
        let _release = ReleaseOnPanic(&self.queue, &self.advanced);
        while let Some((index, item)) = self.fetch() {
            self.deliver(index, item.and_then(work));
        }
    }

    fn fetch(&self) -> Option<(usize, Result<T>)> {
        let mut source = lock(&self.source);
        let too_far =
            |queue: &mut Queue<U>| !queue.stopped && source.taken >= queue.consumed + self.window;
        if self.advanced.wait_while(lock(&self.queue), too_far).ok()?.stopped || source.failed {
            return None;
        }
        let item = source.items.next()?;
        source.failed = item.is_err();
        source.taken += 1;
        Some((source.taken - 1, item))
    }

    /// Whichever thread finds the next result due consumes it.
    fn deliver(&self, index: usize, result: Result<U>) {
        let mut queue = lock(&self.queue);
        queue.ready.insert(index, result);
        while let (false, due) = (queue.stopped, queue.consumed)
            && let Some(result) = queue.ready.remove(&due)
        {
            drop(queue);
            let outcome = result.and_then(&mut *lock(&self.consume));
            queue = lock(&self.queue);
            queue.consumed += 1;
            queue.stopped |= outcome.is_err();
            queue.outcome = outcome;
            self.advanced.notify_all();
        }
    }
}

/// Without this, the other threads would wait for ever for a panicked thread's result.
struct ReleaseOnPanic<'a, U>(&'a Mutex<Queue<U>>, &'a Condvar);

impl<U> Drop for ReleaseOnPanic<'_, U> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(self.0).stopped = true;
            self.1.notify_all();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use sneath_error::Error;

    #[test]
    fn results_keep_their_order_and_the_first_error_wins() {
        let mut seen = Vec::new();
        let work = |n: u64| {
            std::thread::sleep(std::time::Duration::from_micros(n * 37 % 200));
            if n >= 150 { Err(Error::new(format!("item {n}"))) } else { Ok(n) }
        };
        let outcome = map_ordered((0..200).map(Ok), work, |n| {
            seen.push(n);
            Ok(())
        });
        assert_eq!(outcome.unwrap_err().to_string(), "item 150");
        assert_eq!(seen, (0..150).collect::<Vec<_>>());
    }
}
