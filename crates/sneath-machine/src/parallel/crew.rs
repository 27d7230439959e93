//! The helpers of one job.
#![allow(unsafe_code)]

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use super::lock;
use super::pool::{Pool, State};

/// What a helper does when it comes. It may ask for more help, and leaves by returning.
type Duty = Box<dyn Fn(&Arc<Crew>) + Send + Sync>;

/// The job must never count on help: there may be none to be had.
pub(super) struct Crew {
    pub pool: Arc<Pool>,
    duty: Duty,
    /// Its entries among the pool's vacancies. This and `dismissed` change under the pool's lock.
    vacancies: AtomicUsize,
    dismissed: AtomicBool,
    present: Mutex<Present>,
    emptied: Condvar,
}

#[derive(Default)]
struct Present {
    helpers: usize,
    panic: Option<Box<dyn Any + Send>>,
}

impl Crew {
    /// A crew whose `duty` owns what it uses, so that nobody need wait for it.
    pub fn new(duty: impl Fn(&Arc<Self>) + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            pool: Pool::current(),
            duty: Box::new(duty),
            vacancies: 0.into(),
            dismissed: false.into(),
            present: Mutex::default(),
            emptied: Condvar::new(),
        })
    }

    /// Runs `lead` with a crew whose `duty` borrows, and waits until the last helper has left.
    pub fn scoped(duty: &(dyn Fn(&Arc<Self>) + Sync), lead: impl FnOnce(&Arc<Self>)) {
        type Borrowed<'a> = dyn Fn(&Arc<Crew>) + Sync + 'a;
        let address = AtomicPtr::new(std::ptr::from_ref(&duty).cast_mut().cast::<()>());
        let crew = Self::new(move |crew| {
            // SAFETY: only a helper that is present runs this. Before `scoped` returns or unwinds,
            // the crew is dismissed, so that no more can come, and those present have left.
            let duty = unsafe { *address.load(Relaxed).cast::<&Borrowed<'_>>() };
            duty(crew);
        });
        let own_panic = panic::catch_unwind(AssertUnwindSafe(|| lead(&crew))).err();
        crew.dismiss();
        if lock(&crew.present).helpers > 0 {
            let stays = |present: &mut Present| present.helpers > 0;
            crew.pool.sleeping(|| drop(crew.emptied.wait_while(lock(&crew.present), stays)));
        }
        if let Some(panic) = own_panic.or(lock(&crew.present).panic.take()) {
            panic::resume_unwind(panic);
        }
    }

    /// Asks for so many helpers, counting those already asked for that have not come.
    pub fn ask(self: &Arc<Self>, helpers: usize) {
        let helpers = helpers.min(self.pool.budget() - 1);
        if self.vacancies.load(Relaxed) >= helpers {
            return;
        }
        let mut state = self.pool.state();
        if !self.dismissed.load(Relaxed) {
            let open = self.vacancies.fetch_max(helpers, Relaxed);
            state.vacancies.extend((open..helpers).map(|_| Arc::clone(self)));
            self.pool.rouse(&mut state);
        }
    }

    /// Takes back what was asked for.
    pub fn withdraw(&self) {
        self.leave_vacancies(&mut self.pool.state());
    }

    /// Lets no more helpers come.
    pub fn dismiss(&self) {
        let mut state = self.pool.state();
        self.dismissed.store(true, Relaxed);
        self.leave_vacancies(&mut state);
    }

    fn leave_vacancies(&self, state: &mut State) {
        if self.vacancies.swap(0, Relaxed) > 0 {
            state.vacancies.retain(|crew| !std::ptr::eq(&**crew, self));
        }
    }

    /// Fills a vacancy. The helper is counted present before the pool is unlocked, so that
    /// [`dismiss`](Self::dismiss) cannot miss it.
    pub fn help(self: Arc<Self>, pool: MutexGuard<'_, State>) {
        self.vacancies.fetch_sub(1, Relaxed);
        lock(&self.present).helpers += 1;
        drop(pool);
        let panic = panic::catch_unwind(AssertUnwindSafe(|| (self.duty)(&self))).err();
        let mut present = lock(&self.present);
        present.helpers -= 1;
        present.panic = present.panic.take().or(panic);
        if present.helpers == 0 && self.dismissed.load(Relaxed) {
            self.emptied.notify_one();
        }
    }
}
