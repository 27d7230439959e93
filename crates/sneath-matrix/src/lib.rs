//! Distance matrices with their readers and writers.

mod cell;
mod matrix;
mod taxa;
mod triangle;
pub mod write;

pub use cell::Cell;
pub use matrix::Matrix;
pub use taxa::Taxa;
pub use triangle::Triangle;
