//! Sharing the blocks of one short step among threads.
//!
//! A step lasts some microseconds, less than it takes to wake a sleeping thread, and is fast only
//! if each thread meets the blocks that are already in its cache. So a team's helpers stay awake
//! from step to step, each in a seat, and leave when no step has come for about a millisecond.
//! Nothing waits for a helper that has not started: on a busy machine the leader takes the work back.
#![allow(unsafe_code)]

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicPtr, AtomicU8};
use std::sync::{Arc, Mutex};
use std::thread;

use super::crew::Crew;
use super::{lock, threads};

/// A step over fewer blocks than this for each thread is over before the threads could meet.
const BLOCKS_PER_THREAD: usize = 3;

/// How often a waiting thread looks before it offers its core to other programs.
const LOOKS_PER_YIELD: usize = 1 << 10;

/// How often a helper offers its core before it leaves its seat.
const YIELDS_BEFORE_LEAVING: usize = 50;

/// The calling thread, and the helpers that are idle while it takes its steps.
pub struct Team(Option<Helpers>);

struct Helpers {
    seats: Arc<[Seat]>,
    crew: Arc<Crew>,
}

impl Team {
    /// A team for steps over at most `blocks` blocks. With few it asks for no help.
    pub fn new(blocks: usize) -> Self {
        let helpers = match blocks / BLOCKS_PER_THREAD {
            0 | 1 => 0,
            useful => useful.min(threads()) - 1,
        };
        Self((helpers > 0).then(|| {
            let seats: Arc<[Seat]> = (0..helpers).map(|_| Seat::default()).collect();
            let shared = Arc::clone(&seats);
            let crew = Crew::new(move |_| {
                let taken = (1..).zip(&*shared).find(|(_, seat)| seat.change(EMPTY, IDLE));
                taken.into_iter().for_each(|(number, seat)| seat.serve(number));
            });
            Helpers { seats, crew }
        }))
    }

    /// Deals `blocks` out like cards, runs `work` on each hand, and returns what each gave.
    /// Dealing evens out a cost that grows with a block's number. How many hands there are depends
    /// on who has come, so it must not show in what is made of the results.
    pub fn share<T: Send, U: Send>(
        &mut self,
        blocks: impl ExactSizeIterator<Item = T>,
        work: impl Fn(&mut [T]) -> U + Sync,
    ) -> Vec<U> {
        let wanted = (blocks.len() / BLOCKS_PER_THREAD).saturating_sub(1);
        let seats = self.0.as_ref().map_or(&[][..], |helpers| helpers.seated(wanted));
        if seats.is_empty() {
            return vec![work(&mut blocks.collect::<Vec<_>>())];
        }
        let threads = seats.len() + 1;
        let each = blocks.len().div_ceil(threads);
        let mut hands: Vec<_> = (0..threads).map(|_| (Vec::with_capacity(each), None)).collect();
        for (index, block) in blocks.enumerate() {
            hands[index % threads].0.push(block);
        }
        let hands: Vec<_> = hands.into_iter().map(|hand| OwnLine(Mutex::new(hand))).collect();
        run(seats, &|number| {
            let (hand, result) = &mut *lock(&hands[number].0);
            *result = Some(panic::catch_unwind(AssertUnwindSafe(|| work(hand))));
        });
        let results = hands.into_iter().filter_map(|hand| hand.0.into_inner().ok()?.1);
        results.map(|result| result.unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    }
}

impl Helpers {
    /// Up to `wanted` seats that have a helper. Those that are missing are asked for.
    fn seated(&self, wanted: usize) -> &[Seat] {
        let seats = &self.seats[..wanted.min(self.seats.len())];
        let is_empty = |seat: &Seat| seat.state.load(Acquire) == EMPTY;
        let Some(first_empty) = seats.iter().position(is_empty) else { return seats };
        self.crew.ask(seats.iter().filter(|seat| is_empty(seat)).count());
        &seats[..first_empty]
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        self.crew.dismiss();
        self.seats.iter().for_each(|seat| seat.state.store(DISMISSED, Release));
    }
}

type Job<'a> = &'a (dyn Fn(usize) + Sync);

/// Runs `job` with 0, and with the number of each seat.
fn run(seats: &[Seat], job: Job<'_>) {
    /// Keeps `job` alive while any helper has it, even if the leader panics.
    struct Recall<'a>(&'a [Seat]);
    impl Drop for Recall<'_> {
        fn drop(&mut self) {
            for seat in self.0 {
                seat.take_back();
                while !happens_soon(|| seat.state.load(Acquire) != WORKING) {}
            }
        }
    }
    let _recall = Recall(seats);
    let mut unseated = Vec::new();
    for (number, seat) in (1..).zip(seats) {
        seat.job.store(std::ptr::from_ref(&job).cast_mut().cast(), Release);
        unseated.extend((!seat.change(IDLE, OFFERED)).then_some(number));
    }
    job(0);
    unseated.into_iter().for_each(job);
    (1..).zip(seats).filter(|(_, seat)| seat.take_back()).for_each(|(number, _)| job(number));
}

/// Keeps what one thread writes out of the cache lines that another is using.
#[repr(align(128))]
struct OwnLine<T>(T);

const EMPTY: u8 = 0;
const IDLE: u8 = 1;
const OFFERED: u8 = 2;
const WORKING: u8 = 3;
const DISMISSED: u8 = 4;

/// Where the leader leaves a job for one helper.
#[derive(Default)]
#[repr(align(128))]
struct Seat {
    state: AtomicU8,
    job: AtomicPtr<()>,
}

impl Seat {
    /// Changes the state, unless the other side was first.
    fn change(&self, from: u8, to: u8) -> bool {
        self.state.compare_exchange(from, to, AcqRel, Acquire).is_ok()
    }

    fn take_back(&self) -> bool {
        self.state.load(Acquire) == OFFERED && self.change(OFFERED, IDLE)
    }

    fn serve(&self, number: usize) {
        struct Finish<'a>(&'a Seat);
        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                self.0.state.store(if thread::panicking() { EMPTY } else { IDLE }, Release);
            }
        }
        let is_called = || self.state.load(Acquire) != IDLE;
        while self.state.load(Acquire) != DISMISSED {
            if !(0..YIELDS_BEFORE_LEAVING).any(|_| happens_soon(is_called))
                && self.change(IDLE, EMPTY)
            {
                return;
            }
            if self.change(OFFERED, WORKING) {
                let _finish = Finish(self);
                // SAFETY: `run` stored a pointer to its job before the offer, and neither returns
                // nor unwinds while this seat is working.
                let job = unsafe { *self.job.load(Acquire).cast::<Job<'_>>() };
                job(number);
            }
        }
    }
}

/// Looks for some microseconds, and offers the core to others if it was in vain.
fn happens_soon(done: impl Fn() -> bool) -> bool {
    let look = |_| {
        std::hint::spin_loop();
        done()
    };
    let happened = (0..LOOKS_PER_YIELD).any(look);
    if !happened {
        thread::yield_now();
    }
    happened
}
