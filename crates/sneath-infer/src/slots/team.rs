//! Sharing the blocks of one step among threads.
//!
//! A step lasts some microseconds, less than it takes to wake a sleeping thread, and is fast only
//! if each thread meets the blocks that are already in its cache. Rayon offers neither, so a team
//! has helpers of its own that stay awake. Nothing waits for a helper that has not started: on a
//! busy machine the leader takes the work back.
#![allow(unsafe_code)]

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicPtr, AtomicU8};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

/// A step over fewer blocks than this for each thread is over before the threads could meet.
const BLOCKS_PER_THREAD: usize = 3;

/// How often a waiting thread looks before it offers its core to other programs.
const LOOKS_PER_YIELD: usize = 1 << 10;

/// The calling thread and its helpers.
#[derive(Debug)]
pub(crate) struct Team {
    helpers: Vec<(Arc<Seat>, JoinHandle<()>)>,
}

impl Team {
    /// A team for steps over at most `blocks` blocks. A small matrix starts no threads.
    pub fn new(blocks: usize) -> Self {
        let threads = match blocks / BLOCKS_PER_THREAD {
            0 | 1 => 1,
            useful => useful.min(rayon::current_num_threads()),
        };
        let hire = |number| {
            let seat = Arc::new(Seat::default());
            let own = Arc::clone(&seat);
            Some((seat, thread::Builder::new().spawn(move || own.serve(number)).ok()?))
        };
        Self { helpers: (1..threads).map_while(hire).collect() }
    }

    /// Deals `blocks` out like cards, runs `work` on each hand, and returns what each gave.
    /// Dealing evens out the cost, which grows with a block's number.
    pub fn share<T: Send, U: Send>(
        &mut self,
        blocks: impl ExactSizeIterator<Item = T>,
        work: impl Fn(&mut [T]) -> U + Sync,
    ) -> Vec<U> {
        let threads = (blocks.len() / BLOCKS_PER_THREAD).clamp(1, self.helpers.len() + 1);
        let each = blocks.len().div_ceil(threads);
        let mut hands: Vec<_> = (0..threads).map(|_| (Vec::with_capacity(each), None)).collect();
        for (index, block) in blocks.enumerate() {
            hands[index % threads].0.push(block);
        }
        let hands: Vec<_> = hands.into_iter().map(|hand| OwnLine(Mutex::new(hand))).collect();
        self.run(threads, &|number| {
            let (hand, result) = &mut *hands[number].0.lock().expect("each hand has one thread");
            *result = Some(panic::catch_unwind(AssertUnwindSafe(|| work(hand))));
        });
        let results = hands.into_iter().filter_map(|hand| hand.0.into_inner().ok()?.1);
        results.map(|result| result.unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    }

    /// Runs `job`, which must not panic, once for each number below `threads`.
    fn run(&mut self, threads: usize, job: Job<'_>) {
        let seats = || self.helpers[..threads - 1].iter().map(|(seat, _)| seat);
        for seat in seats() {
            seat.job.store(std::ptr::from_ref(&job).cast_mut().cast(), Release);
            seat.state.store(OFFERED, Release);
        }
        job(0);
        for (number, seat) in (1..).zip(seats()) {
            if seat.state.load(Acquire) == OFFERED && seat.claim(IDLE) {
                job(number);
            }
        }
        seats().for_each(|seat| wait_until(|| seat.state.load(Acquire) == IDLE));
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        for (seat, helper) in self.helpers.drain(..) {
            seat.state.store(DISMISSED, Release);
            drop(helper.join());
        }
    }
}

type Job<'a> = &'a (dyn Fn(usize) + Sync);

/// Keeps what one thread writes out of the cache lines that another is using.
#[repr(align(128))]
struct OwnLine<T>(T);

const IDLE: u8 = 0;
const OFFERED: u8 = 1;
const WORKING: u8 = 2;
const DISMISSED: u8 = 3;

/// Where the leader leaves a job for one helper.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Seat {
    state: AtomicU8,
    job: AtomicPtr<()>,
}

impl Seat {
    /// Takes the offered job, unless the other side was first.
    fn claim(&self, state: u8) -> bool {
        self.state.compare_exchange(OFFERED, state, AcqRel, Acquire).is_ok()
    }

    fn serve(&self, number: usize) {
        while self.state.load(Acquire) != DISMISSED {
            wait_until(|| self.state.load(Acquire) != IDLE);
            if self.claim(WORKING) {
                // SAFETY: `Team::run` stored a pointer to its job before the offer, and does not
                // return while this seat is working.
                let job = unsafe { *self.job.load(Acquire).cast::<Job<'_>>() };
                job(number);
                self.state.store(IDLE, Release);
            }
        }
    }
}

fn wait_until(done: impl Fn() -> bool) {
    let look = |_| {
        std::hint::spin_loop();
        done()
    };
    while !(0..LOOKS_PER_YIELD).any(look) {
        thread::yield_now();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::with_threads;

    #[test]
    fn every_block_is_worked_on_once_a_step_and_a_panic_reaches_the_leader() {
        with_threads(4, || {
            let (mut team, mut counts) = (Team::new(20), [0; 20]);
            for _ in 0..500 {
                let hands =
                    team.share(counts.iter_mut(), |hand| hand.iter_mut().for_each(|n| **n += 1));
                assert_eq!(hands.len(), 4);
            }
            assert_eq!(counts, [500; 20]);
            let failing = || team.share(0..20, |hand| assert!(!hand.contains(&3)));
            assert!(panic::catch_unwind(AssertUnwindSafe(failing)).is_err());
        });
    }
}
