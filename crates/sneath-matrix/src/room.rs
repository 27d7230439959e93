//! Whether a matrix fits in memory.

use sneath_error::{Cause, Error, ErrorKind, Result};
use sneath_machine::memory;

/// The cause of a refusal to make a matrix that would not fit in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooBig {
    /// The bytes that it needs.
    pub needed: u64,
    /// The bytes of one cell.
    pub cell_bytes: usize,
}

impl Cause for TooBig {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Memory
    }
}

pub(crate) fn bytes<C>(size: usize) -> u64 {
    let pairs = (size as u64).saturating_mul((size as u64).saturating_sub(1)) / 2;
    pairs.saturating_mul(size_of::<C>() as u64)
}

/// The bytes for `size` items, if they are available when `held` of them are taken already.
pub(crate) fn room_for<C>(size: usize, held: u64) -> Result<u64> {
    match memory::shortfall(bytes::<C>(size).saturating_sub(held)) {
        Some(available) => Err(too_big::<C>(size, available + held)),
        None => Ok(bytes::<C>(size)),
    }
}

pub(crate) fn too_big<C>(size: usize, available: u64) -> Error {
    let (needed, cell_bytes) = (bytes::<C>(size), size_of::<C>());
    let [need, have] = [needed, available].map(memory::size);
    let fit = (2.0 * available as f64 / cell_bytes as f64).sqrt() as u64;
    let message =
        format!("{size} taxa need {need} of memory, but {have} is available, enough for {fit}");
    Error::new(message).because(TooBig { needed, cell_bytes })
}
