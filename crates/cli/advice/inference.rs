//! Advice on a matrix that gives no tree, and on jobs that do not fit in memory.

use sneath_error::{Error, ErrorKind};
use sneath_infer::Unfit;
use sneath_machine::memory;
use sneath_matrix::TooBig;

const OVERRIDE: &str = "if there is more, as with swap or ZFS, say so with --memory";

pub(super) fn advice(error: &Error, tool: &str) -> Option<String> {
    if let Some(too_big) = error.cause::<TooBig>() {
        return Some(format!("{}; {OVERRIDE}", instead_of_matrix(too_big, tool)));
    }
    match error.cause::<Unfit>() {
        Some(Unfit::TooManyMissing) => {
            Some("add some, or leave those taxa out with distconv --missing --drop".into())
        }
        Some(Unfit::TablesTooBig) if tool == "nj" => {
            Some(format!("plain nj on a complete matrix needs only the matrix; {OVERRIDE}"))
        }
        _ => (error.kind() == ErrorKind::Memory).then(|| OVERRIDE.into()),
    }
}

fn instead_of_matrix(too_big: &TooBig, tool: &str) -> String {
    let compact = match tool {
        "nj" | "upgma" if too_big.cell_bytes > size_of::<f32>() => {
            format!("--compact needs {}; ", memory::size(too_big.needed / 2))
        }
        _ => String::new(),
    };
    format!("{compact}seqtree and `seqdist --max-dist D | distclust` need no matrix")
}
