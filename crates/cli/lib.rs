//! The command-line tools of sneath. Rust programs want the library crates instead:
//! `sneath-seq`, `sneath-matrix`, `sneath-infer`, `sneath-tree` and `sneath-draw`.

mod common;
mod help;
mod matrix_output;
mod output;
mod reporter;
mod tool;
pub mod tools;

pub use tool::{Tool, main};
