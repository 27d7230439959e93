//! Phylogenetic trees: Newick, rooting, splits, comparison and counting.

mod builder;
pub mod newick;
mod paths;
mod read;
mod tree;

pub use builder::Builder;
pub use paths::path_lengths;
pub use read::{Reader, Source, map_trees};
pub use tree::{NodeId, Tree};
