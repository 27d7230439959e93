//! Changing a tree, each time in one or two passes over its nodes.
//!
//! ```
//! let tree: sneath_tree::Tree = "((A:1,B:2)90:3,(C:4,D:5)40:1,E:1);".parse()?;
//! let mut tree = tree.pruned(|name| name != "B").unwrap().ladderized();
//! tree.scale(10.0)?;
//! assert_eq!(tree.to_string(), "(A:40,E:10,(C:40,D:50)40:10);");
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod contents;
mod shape;
#[cfg(test)]
mod tests;

pub use contents::Detail;
