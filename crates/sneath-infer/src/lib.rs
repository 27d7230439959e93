//! Trees from distances: neighbour joining, linkage, minimum evolution and tree-likeness.
//!
//! Every method gives the same tree for any order of the matrix's rows, any number of threads
//! and any CPU.
//!
//! ```
//! use sneath_infer::joining::{self, Method};
//! use sneath_io::Input;
//! use sneath_matrix::Reader;
//!
//! let text = "4\nA\nB 0.6\nC 0.8 0.4\nD 1.2 0.8 0.6\n";
//! for matrix in Reader::<f64>::new(Input::from_bytes("four.phy", text)?) {
//!     let tree = joining::join(matrix?, Method::Nj, None)?;
//!     assert_eq!(tree.to_string(), "((A:0.5,B:0.1):0.2,C:0.1,D:0.5);");
//! }
//! # Ok::<(), sneath_error::Error>(())
//! ```

pub mod clusters;
pub mod evolution;
mod far;
mod forest;
pub mod incomplete;
pub mod joining;
pub mod likeness;
pub mod linkage;
mod meter;
mod slots;
mod span;
mod step;
#[cfg(test)]
mod testing;
pub mod tidy;
mod topology;
mod unfit;

pub use step::Step;
pub use topology::Topology;
pub use unfit::Unfit;
