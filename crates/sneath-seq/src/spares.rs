//! Reusing large buffers between jobs, whichever thread runs them.

use std::sync::Mutex;

/// A pool of buffers, such as [`Workspace`](crate::Workspace)s.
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
