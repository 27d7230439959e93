//! Buffers that threads hand on, because a fresh large one costs a page fault every 4 KiB.

use std::sync::Mutex;

/// A pool of buffers that jobs reuse, whichever thread runs them.
#[derive(Debug, Default)]
pub struct Spares<T>(Mutex<Vec<T>>);

impl<T: Default> Spares<T> {
    /// A used buffer as it was left, or a new one.
    pub fn take(&self) -> T {
        self.0.lock().expect("no holder panics").pop().unwrap_or_default()
    }

    /// Keeps a buffer for the next taker.
    pub fn give(&self, buffer: T) {
        self.0.lock().expect("no holder panics").push(buffer);
    }
}
