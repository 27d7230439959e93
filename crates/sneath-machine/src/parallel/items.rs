//! Work on items that are all at hand: those of a range, a slice or its chunks.
//!
//! Each function is told the `steps` that an item takes, a step being about a nanosecond. A rough
//! guess will do: it decides whether helpers are worth waking, and how many items one takes at once.

use std::sync::{Arc, Mutex};

use super::crew::Crew;
use super::lock;

/// A thread takes so much work at a time that taking it costs next to nothing.
const STEPS_PER_BATCH: usize = 1 << 14;

/// Less work than this for each thread is done before a helper could wake.
const STEPS_PER_THREAD: usize = 1 << 16;

/// Calls `work` with each item.
pub fn for_each<T>(
    items: impl ExactSizeIterator<Item = T> + Send,
    steps: usize,
    work: impl Fn(T) + Sync,
) {
    for_each_with(items, steps, || (), |(), item| work(item));
}

/// As [`for_each`], with a working space for each thread, which `scratch` makes.
pub fn for_each_with<T, S>(
    items: impl ExactSizeIterator<Item = T> + Send,
    steps: usize,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) + Sync,
) {
    let useful = (items.len().saturating_mul(steps) / STEPS_PER_THREAD).min(items.len());
    if useful < 2 {
        let mut scratch = scratch();
        return items.for_each(|item| work(&mut scratch, item));
    }
    let (items, at_once) = (Mutex::new(items.fuse()), STEPS_PER_BATCH.div_ceil(steps));
    let serve = |_: &Arc<Crew>| {
        let (mut own, mut batch) = (None, Vec::with_capacity(at_once));
        loop {
            batch.extend(lock(&items).by_ref().take(at_once));
            if batch.is_empty() {
                return;
            }
            let own = own.get_or_insert_with(&scratch);
            batch.drain(..).for_each(|item| work(own, item));
        }
    };
    Crew::scoped(&serve, |crew| {
        crew.ask(useful - 1);
        serve(crew);
    });
}

/// What `work` makes of each item, in order.
pub fn map<T, U: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    steps: usize,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    map_with(items, steps, || (), |(), item| work(item))
}

/// As [`map`], with a working space for each thread, which `scratch` makes.
pub fn map_with<T, S, U: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    steps: usize,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> U + Sync,
) -> Vec<U> {
    let mut results: Vec<Option<U>> = (0..items.len()).map(|_| None).collect();
    let store = |own: &mut S, (item, result): (T, &mut Option<U>)| *result = Some(work(own, item));
    for_each_with(items.zip(&mut results), steps, scratch, store);
    results.into_iter().flatten().collect()
}
