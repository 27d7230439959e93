//! Sharing the blocks of one step among threads.

use rayon::prelude::*;

/// A step over fewer blocks than this for each thread is over before the threads could meet.
const BLOCKS_PER_THREAD: usize = 3;

/// Deals `blocks` out like cards, runs `work` on each hand, and returns what each gave.
///
/// Dealing evens out the cost, which grows with a block's number, and gives a thread the same
/// blocks at every step, so that their state stays in its cache.
pub(crate) fn share<T: Send, U: Send>(
    blocks: impl ExactSizeIterator<Item = T>,
    work: impl Fn(&mut [T]) -> U + Sync,
) -> Vec<U> {
    let threads = match blocks.len() / BLOCKS_PER_THREAD {
        0 | 1 => 1,
        useful => useful.min(rayon::current_num_threads()),
    };
    if threads == 1 {
        return vec![work(&mut blocks.collect::<Vec<_>>())];
    }
    let each = blocks.len().div_ceil(threads);
    let mut hands: Vec<_> = (0..threads).map(|_| Vec::with_capacity(each)).collect();
    for (index, block) in blocks.enumerate() {
        hands[index % threads].push(block);
    }
    hands.par_iter_mut().map(|hand| work(hand)).collect()
}

/// Runs a loop of steps over `blocks` blocks on one of the pool's threads, from which sharing a
/// step is cheap. A small matrix starts no threads.
pub(crate) fn lead<U: Send>(blocks: usize, steps: impl FnOnce() -> U + Send) -> U {
    if blocks < 2 * BLOCKS_PER_THREAD { steps() } else { rayon::scope(|_| steps()) }
}
