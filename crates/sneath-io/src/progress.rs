//! A count of work done, for whoever wants to show it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Long computations count their work here; another thread may watch.
#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<(&'static str, u64)>,
    done: AtomicU64,
}

impl Progress {
    /// Begins a stage, such as "joining", of `total` units.
    pub fn start(&self, stage: &'static str, total: u64) {
        *self.stage.lock().expect("no holder panics") = (stage, total);
        self.done.store(0, Relaxed);
    }

    /// Counts finished units.
    pub fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    /// The stage, the units done and their total.
    pub fn state(&self) -> (&'static str, u64, u64) {
        let (stage, total) = *self.stage.lock().expect("no holder panics");
        (stage, self.done.load(Relaxed).min(total), total)
    }
}
