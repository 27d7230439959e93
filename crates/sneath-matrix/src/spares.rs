//! Buffers that threads hand on, because a fresh large one costs a page fault every 4 KiB.

use std::sync::Mutex;

#[derive(Debug, Default)]
pub(crate) struct Spares<T>(Mutex<Vec<T>>);

impl<T: Default> Spares<T> {
    /// The buffer given back last, with its old contents, or a new one.
    pub fn take(&self) -> T {
        self.0.lock().ok().and_then(|mut spares| spares.pop()).unwrap_or_default()
    }

    pub fn give(&self, buffer: T) {
        if let Ok(mut spares) = self.0.lock() {
            spares.push(buffer);
        }
    }
}
