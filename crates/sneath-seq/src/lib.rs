//! Evolutionary distances from alignments, allele profiles and genotypes.
//!
//! An [`Alignment`] comes from slices or from a [`Reader`], and [`Genotypes`] from VCF or BCF.
//! [`Distances`] measures either under a [`Model`], a block of rows at a time, so that a matrix of
//! any size can be streamed out.
//!
//! ```
//! use sneath_seq::{Alignment, Distances, Model, Options};
//!
//! let alignment = Alignment::from_sequences(&["a", "b"], &["ACGTACGTAC-", "ACGTACGTATG"], None)?;
//! let options = Options { model: Some(Model::P), ..Options::default() };
//! let matrix = Distances::new(alignment, &options)?.to_matrix()?;
//! assert_eq!(matrix.distances.get(1, 0), 0.1);
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod alignment;
mod alphabet;
mod cause;
mod count;
mod distances;
mod genotypes;
mod line;
mod model;
mod options;
mod packed;
mod read;

pub use alignment::{Alignment, MAX_SITES};
pub use alphabet::{Ambiguous, DataType};
pub use cause::SampleFault;
pub use distances::{Distances, Workspace};
pub use model::Model;
pub use options::{Access, Deletion, Options, Undefined};
pub use packed::{Characters, Varying};
pub use read::{
    Absent, Dots, Genotypes, Reader, RecordCounts, Selection, VariantOptions, Variants,
};
