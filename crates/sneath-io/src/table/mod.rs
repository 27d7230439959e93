//! Delimited tables, as people and programs really write them.
//!
//! [`Reader`] gives the rows of a headed table one by one, and [`Table`] holds them all. Both find
//! the delimiter, and see past titles, remarks, empty rows, trailing delimiters, repeated headers
//! and the corner cell that R leaves out.
//!
//! ```
//! use sneath_io::{Input, table::Table};
//!
//! let text = "Ward survey,,\r\n\r\nsample,ward,beds,\r\nA,\"east, old\",7.0,\r\n";
//! let table = Table::read(Input::from_bytes("wards.csv", text)?)?;
//! let (row, beds) = (&table.rows[0], table.header.column("Beds")?);
//! assert_eq!((row.line(), row.text(1)?, row.whole_number(beds)?), (4, "east, old", 7));
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod cell;
mod dialect;
mod names;
mod reader;
mod records;
mod row;
mod splitter;

pub use cell::{guard, write_quoted};
pub use dialect::Dialect;
pub(crate) use dialect::lines;
pub use names::{read_names, read_names_or_ids};
pub use reader::{Reader, Table, Width, is_remark, lacks_corner};
pub use row::Row;
pub use splitter::Splitter;
