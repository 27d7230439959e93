//! Flat clusters at distance thresholds, with names that last from run to run.
//!
//! A [`Clusterer`] reads distances and gives each [`Clustering`]. A [`Register`] names its
//! clusters after those of earlier runs and says what became of each, and [`Metadata`] sums up
//! what is known of their samples. A [`Linker`] clusters pairs that come from anywhere else:
//!
//! ```
//! use sneath_infer::clusters::Linker;
//! use sneath_matrix::Taxa;
//!
//! let taxa = Taxa::from_names(["a", "b", "c"])?;
//! let mut linker = Linker::new(&[2.0, 5.0]);
//! linker.link(1, 2, 1.0);
//! linker.link(0, 1, 4.0);
//! assert_eq!(linker.clusters(&taxa), [[2, 1, 1], [1, 1, 1]]);
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod bridges;
mod cluster;
mod clusterer;
mod groups;
mod linker;
mod metadata;
mod names;
mod register;

pub use cluster::{Change, Cluster};
pub use clusterer::{Clusterer, Clustering};
pub use linker::Linker;
pub use metadata::Metadata;
pub use register::{NoThresholdColumn, Register};
