//! Advice on input of the wrong kind.

use sneath_error::Error;
use sneath_io::Kind;

/// Names the tools that read what was found.
pub fn advice(error: &Error, _tool: &str) -> Option<String> {
    let advice = match error.cause::<Kind>()? {
        Kind::Alignment | Kind::Variants => "seqdist reads it and writes a matrix",
        Kind::Matrix => "nj and upgma read it and write a tree",
        Kind::Table => "nj and upgma read distances, seqdist allele profiles",
        Kind::Tree => "reroot and treedraw read it, and distconv gives its matrix",
        Kind::Nexus => "seqdist reads DATA, nj DISTANCES and reroot TREES",
        Kind::Empty | Kind::Foreign(_) | Kind::Unknown => return None,
    };
    Some(advice.to_owned())
}
