//! The use of the machine: its threads, vector instructions and memory.

pub mod memory;
pub mod parallel;
pub mod prefetch;
pub mod simd;
mod spares;

pub use spares::Spares;
