//! The stated limits on input, and the one check that every name passes.

use sneath_error::ErrorKind;

use crate::{Error, Result};

/// The longest name, in bytes.
pub const MAX_NAME_BYTES: usize = 10_000;

/// The most taxa in a matrix or an alignment.
pub const MAX_TAXA: usize = 10_000_000;

/// The longest line of a matrix, in bytes.
pub const MAX_MATRIX_LINE_BYTES: usize = 64_000_000;

/// The longest cell of a table, in bytes.
pub const MAX_CELL_BYTES: usize = 1_000_000;

/// The largest distance. Sums of such distances cannot overflow, even in 4-byte cells.
pub const MAX_DISTANCE: f64 = 1e30;

/// The error for a line past [`MAX_MATRIX_LINE_BYTES`].
pub fn line_too_long() -> Error {
    too_long("the line", MAX_MATRIX_LINE_BYTES)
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
        return Err(Error::new(format!("the name {start} is over {MAX_NAME_BYTES} bytes long")));
    }
    if name.iter().any(u8::is_ascii_control) {
        let name = excerpt(name);
        return Err(Error::new(format!("the name {name} holds a tab or other control character")));
    }
    str::from_utf8(name).map_err(|_| {
        Error::new(format!("the name {} is not UTF-8 text", excerpt(name)))
            .help("save the file as UTF-8")
    })
}

/// The start of some input, quoted and safe to show in a message.
pub fn excerpt(text: &[u8]) -> String {
    const SHOWN: usize = 60;
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    let shown: String = shown
        .chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect();
    format!("'{shown}{}'", if text.len() > SHOWN { "…" } else { "" })
}
