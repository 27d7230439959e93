//! Phylogenetic trees: Newick, rooting, splits, comparison and counting.

mod builder;
pub mod newick;
mod tree;

pub use builder::Builder;
pub use tree::{NodeId, Tree};
