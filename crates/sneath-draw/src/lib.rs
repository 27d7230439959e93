//! Pictures of phylogenetic trees for terminals and as SVG.
//!
//! A [`Figure`] says what is shown and where each node lies; [`text`] and [`svg`] render it.
//! Output grows in proportion to the number of nodes, whatever the tree's shape.
//!
//! ```
//! use sneath_draw::{Figure, Options, text};
//!
//! let tree = "((A,B),C);".parse()?;
//! let figure = Figure::new(&tree, Options::default());
//! let mut picture = Vec::new();
//! text::write(&mut picture, &figure, text::Style { ascii: true, ..text::Style::default() })?;
//! assert_eq!(String::from_utf8_lossy(&picture).lines().next(), Some("     +------ A"));
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod figure;
mod groups;
mod heatmap;
mod layout;
mod palette;
pub mod svg;
mod table;
pub mod text;

pub use figure::{Figure, Options};
pub use groups::Groups;
pub use heatmap::Heatmap;
pub use table::Table;
