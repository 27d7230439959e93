//! What every sneath reader and writer shares: opening text, errors that say where, numbers as
//! text, and the use of the machine's threads, vectors and memory.
//!
//! ```
//! use sneath_io::Input;
//!
//! let mut input = Input::from_bytes("notes.txt", "first\r\nsecond\r\n")?;
//! assert_eq!(input.next_line()?, Some(&b"first"[..]));
//! assert_eq!(input.error("no good").to_string(), "notes.txt:2: no good");
//! # Ok::<(), sneath_io::Error>(())
//! ```

mod decompress;
mod error;
mod input;
mod kind;
pub mod limits;
pub mod memory;
pub mod nexus;
pub mod number;
mod origin;
pub mod parallel;
pub mod prefetch;
mod progress;
mod rows;
pub mod simd;
mod spares;
pub mod table;
pub mod unfinished;

pub use error::{Error, Result};
pub use input::{Input, widen_pipe};
pub use kind::Kind;
pub use origin::Origin;
pub use progress::Progress;
pub use rows::Rows;
pub use spares::Spares;
