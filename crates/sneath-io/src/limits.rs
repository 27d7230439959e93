//! The stated limits on input, and the one check that every name passes.

use sneath_error::{ErrorKind, printable};

use crate::{Error, Result};

/// The longest name, in bytes.
pub const MAX_NAME_BYTES: usize = 10_000;

/// The most taxa in a matrix or an alignment.
pub const MAX_TAXA: usize = 10_000_000;

/// The longest line or comment, in bytes. Only sequences and trees may be longer.
pub const MAX_LINE_BYTES: usize = 64_000_000;

/// The longest cell of a table, in bytes.
pub const MAX_CELL_BYTES: usize = 1_000_000;

/// The largest distance. Sums of such distances cannot overflow, even in 4-byte cells.
pub const MAX_DISTANCE: f64 = 1e30;

/// The error for a line past [`MAX_LINE_BYTES`].
pub fn line_too_long() -> Error {
    too_long("the line", MAX_LINE_BYTES)
}

/// The error for more taxa than [`MAX_TAXA`].
pub fn too_many_taxa() -> Error {
    Error::new(format!("there are more than {MAX_TAXA} taxa, the limit")).because(ErrorKind::Limit)
}

/// The error for something, such as "a cell", that is longer than `limit` bytes.
pub fn too_long(what: &str, limit: usize) -> Error {
    let size = match limit {
        1_000_000.. => format!("{} MB", limit / 1_000_000),
        _ => format!("{limit} bytes"),
    };
    Error::new(format!("{what} is over {size} long, the limit")).because(ErrorKind::Limit)
}

/// Checks that a name is text that every output format can carry.
pub fn checked_name(name: &[u8]) -> Result<&str> {
    if name.is_empty() {
        return Err(Error::new("a name is empty"));
    }
    if name.len() > MAX_NAME_BYTES {
        let start = excerpt(name);
        return Err(too_long(&format!("the name {start}"), MAX_NAME_BYTES));
    }
    let is = |what| Error::new(format!("the name {} {what}", excerpt(name)));
    match str::from_utf8(name) {
        // Controls beyond ASCII stay: names decoded twice are full of them, and must still match.
        Ok(text) if !name.iter().any(u8::is_ascii_control) => Ok(text),
        Ok(_) => Err(is("holds a tab or other control character")),
        Err(_) => Err(is("is not UTF-8 text").help("save the file as UTF-8")),
    }
}

/// The start of some input, quoted and safe to show in a message.
pub fn excerpt(text: &[u8]) -> String {
    const SHOWN: usize = 60;
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    let shown = printable(&shown, &[]);
    format!("'{shown}{}'", if text.len() > SHOWN { "…" } else { "" })
}
