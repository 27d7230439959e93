//! Trees as Newick text.

mod extent;
mod parse;
mod write;

pub(crate) use extent::peek_tree;
pub(crate) use parse::parse;
pub use write::write;
