//! Trees as Newick text.

mod write;

pub use write::write;
