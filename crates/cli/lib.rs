//! The command-line tools of sneath. Rust programs want the library crates instead:
//! `sneath-seq`, `sneath-matrix`, `sneath-infer`, `sneath-tree` and `sneath-draw`.

mod abrupt;
mod advice;
mod common;
mod data_set;
mod each_matrix;
mod help;
mod matrix_input;
mod matrix_output;
mod output;
mod replicates;
mod reporter;
mod samples;
mod shard;
mod subset;
mod threshold;
mod tip_list;
mod tool;
pub mod tools;
mod trace;
mod tree_output;
mod values;

pub use tool::{Tool, main};
