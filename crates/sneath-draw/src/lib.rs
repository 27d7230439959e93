//! Pictures of phylogenetic trees and spanning networks: for terminals, as SVG and as web pages.
//!
//! A [`Figure`] or a [`Network`] says what is shown, with its [`Annotations`]; [`text`], [`svg`]
//! and [`html`] render it. Output grows no faster than the number of nodes, whatever the shape.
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

mod cause;
mod clades;
mod colors;
mod figure;
mod geometry;
mod heatmap;
pub mod html;
mod layout;
mod letters;
mod metadata;
mod network;
mod scene;
pub mod svg;
pub mod text;

pub use cause::DrawCause;
pub use figure::{Figure, Options};
pub use heatmap::Heatmap;
pub use metadata::{Annotations, Groups, Matched, Palette, Table};
pub use network::Network;
