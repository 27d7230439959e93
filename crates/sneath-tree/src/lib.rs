//! Phylogenetic trees: Newick and Nexus, editing, rooting, support, consensus, comparison and counting.
//!
//! ```
//! use sneath_tree::{Tree, root};
//!
//! let tree: Tree = "(A:1,B:2,C:6);".parse()?;
//! assert_eq!(root::midpoint(tree)?.ladderized().to_string(), "(C:4,(A:1,B:2):2);");
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod annotation;
mod builder;
pub mod count;
mod cutoff;
mod edit;
mod fault;
mod fit;
mod label;
pub mod newick;
mod paths;
mod reach;
mod read;
pub mod root;
mod splits;
mod summary;
#[cfg(test)]
mod testing;
mod tree;
mod weight;

pub use builder::Builder;
pub use cutoff::Cutoff;
pub use edit::Detail;
pub use fault::Fault;
pub use fit::Fit;
pub use label::Support;
pub use paths::path_lengths;
pub use read::{Reader, Source, map_sources, map_trees};
pub use splits::{compare, consensus, support};
pub use summary::Summary;
pub use tree::{NodeId, Tree};
