//! The budget of threads, and the helpers that are started out of it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::crew::Crew;
use super::lock;
use crate::memory;

/// The addresses that a thread takes, used or not: its stack and its arena in the C allocator.
const ADDRESSES_PER_THREAD: u64 = 66 << 20;

/// Where addresses are limited, threads may take one part in this many.
const SHARE_OF_ADDRESSES: u64 = 4;

static OF_PROCESS: OnceLock<Arc<Pool>> = OnceLock::new();

thread_local! {
    /// The pool that this thread belongs to, if not that of the process.
    static OF_THREAD: RefCell<Option<Arc<Pool>>> = const { RefCell::new(None) };
}

/// Sets the budget of the process, which is otherwise a thread for each core that it may use.
pub fn set_threads(threads: usize) {
    OF_PROCESS.get_or_init(|| Pool::new(threads)).budget.store(threads.max(1), Relaxed);
}

/// Runs `work` with a budget of its own.
pub fn with_threads<T>(threads: usize, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Arc<Pool>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            OF_THREAD.replace(self.0.take()).inspect(|own| own.close());
        }
    }
    let _restore = Restore(OF_THREAD.replace(Some(Pool::new(threads))));
    work()
}

/// The budget: how many threads may work at once.
pub fn threads() -> usize {
    Pool::current().budget()
}

pub(super) struct Pool {
    budget: AtomicUsize,
    /// The helpers that are at work, less the callers that are asleep until a helper is done.
    lent: AtomicIsize,
    state: Mutex<State>,
    bell: Condvar,
}

#[derive(Default)]
pub(super) struct State {
    /// A crew for each helper that it has asked for and not yet got, the oldest first.
    pub vacancies: VecDeque<Arc<Crew>>,
    pub started: usize,
    /// How many helpers the system has room for, once that is known.
    most: Option<usize>,
    asleep: usize,
    /// Helpers that have been woken or started, and have yet to look at the vacancies.
    coming: usize,
    /// Rings of the bell that no sleeper has answered yet.
    rings: usize,
    closed: bool,
}

impl Pool {
    fn new(threads: usize) -> Arc<Self> {
        let budget = AtomicUsize::new(threads.max(1));
        Arc::new(Self { budget, lent: 0.into(), state: Mutex::default(), bell: Condvar::new() })
    }

    pub fn current() -> Arc<Self> {
        let of_cores = || Self::new(thread::available_parallelism().map_or(1, usize::from));
        OF_THREAD
            .with_borrow(Clone::clone)
            .unwrap_or_else(|| OF_PROCESS.get_or_init(of_cores).clone())
    }

    pub fn budget(&self) -> usize {
        self.budget.load(Relaxed)
    }

    /// How many more threads may work. It is negative for a moment when a caller wakes up and
    /// finds a helper in its place.
    pub fn room(&self) -> isize {
        self.budget() as isize - 1 - self.lent.load(Relaxed)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Wakes or starts helpers for as many vacancies as there is room for.
    pub fn rouse(self: &Arc<Self>, state: &mut State) {
        while state.coming < state.vacancies.len().min(self.room().max(0) as usize) {
            if state.asleep > 0 {
                (state.asleep, state.rings) = (state.asleep - 1, state.rings + 1);
                self.bell.notify_one();
            } else if !self.start_helper(state) {
                return;
            }
            state.coming += 1;
        }
    }

    /// Lets a helper work in this thread's place while it sleeps in `wait`.
    pub fn sleeping<T>(self: &Arc<Self>, wait: impl FnOnce() -> T) -> T {
        self.lent.fetch_sub(1, Relaxed);
        self.rouse(&mut self.state());
        let awaited = wait();
        self.lent.fetch_add(1, Relaxed);
        awaited
    }

    /// A thread that cannot be started is done without.
    fn start_helper(self: &Arc<Self>, state: &mut State) -> bool {
        let fitting = |room| (room / SHARE_OF_ADDRESSES / ADDRESSES_PER_THREAD) as usize;
        let most =
            state.most.get_or_insert_with(|| memory::address_room().map_or(usize::MAX, fitting));
        if state.started >= self.budget().min(*most) {
            return false;
        }
        let pool = Arc::clone(self);
        let started = thread::Builder::new().spawn(move || pool.serve()).is_ok();
        if started {
            state.started += 1;
        } else {
            *most = state.started;
        }
        started
    }

    fn serve(self: Arc<Self>) {
        OF_THREAD.set(Some(Arc::clone(&self)));
        let mut state = self.state();
        loop {
            state.coming -= 1;
            while self.room() > 0
                && let Some(crew) = state.vacancies.pop_front()
            {
                self.lent.fetch_add(1, Relaxed);
                crew.help(state);
                state = self.state();
                self.lent.fetch_sub(1, Relaxed);
            }
            state.asleep += 1;
            let woken = self.bell.wait_while(state, |state| state.rings == 0 && !state.closed);
            state = woken.unwrap_or_else(PoisonError::into_inner);
            if state.closed {
                return;
            }
            state.rings -= 1;
        }
    }

    fn close(&self) {
        self.state().closed = true;
        self.bell.notify_all();
    }
}
