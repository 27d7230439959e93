//! Distance matrices with their readers and writers.

mod cell;
mod farris;
mod matrix;
pub mod pairs;
mod read;
mod room;
mod source;
mod taxa;
mod triangle;
pub mod write;

pub use cell::Cell;
pub use farris::Farris;
pub use matrix::{Matrix, Parts};
pub use read::{ClosePairs, GoodPairs, Hints, ReadCause, Reader, Symmetrize};
pub use room::TooBig;
pub use source::{DistanceRow, DistanceSource};
pub use taxa::Taxa;
pub use triangle::Triangle;
