//! What every sneath reader and writer shares: opening text, telling what it holds, tables, limits,
//! numbers as text, the signs of unfinished output, and a count of the work done.
//!
//! ```
//! use sneath_io::Input;
//!
//! let mut input = Input::from_bytes("notes.txt", "first\r\nsecond\r\n")?;
//! assert_eq!(input.next_line()?, Some(&b"first"[..]));
//! assert_eq!(input.error("no good").to_string(), "notes.txt:2: no good");
//! # Ok::<(), sneath_error::Error>(())
//! ```

pub mod dates;
mod input;
mod kind;
pub mod limits;
pub mod nexus;
pub mod number;
pub mod platform;
mod progress;
pub mod table;
pub mod unfinished;

pub use input::Input;
pub use kind::{Foreign, Kind, is_clustal_title};
pub use progress::Progress;
pub use sneath_error::{Error, Result};
