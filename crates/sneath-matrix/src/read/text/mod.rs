//! Text to lines of numbers, on several threads.
//!
//! This layer knows nothing of rows or shapes, so any block of lines can be parsed without the
//! ones before it. The forms then walk the parsed [`Lines`] in order, which is little work.

mod block;
mod cells;
mod lines;
mod parse;
mod prefetch;
mod runs;
mod source;
mod syntax;

pub(super) use block::{Line, words};
pub(super) use cells::{Decimals, TEXT, parse_cell};
pub(super) use lines::Lines;
pub(super) use source::{Extent, unquote};
pub(super) use syntax::{PairColumns, Syntax};
