//! Names as each format spells them.

use sneath_io::{nexus, table};

/// The width of a name in strict PHYLIP.
pub(crate) const PHYLIP_WIDTH: usize = 10;

pub(super) fn write_padded(out: &mut Vec<u8>, name: &str) {
    out.extend_from_slice(name.as_bytes());
    out.resize(out.len() + PHYLIP_WIDTH.saturating_sub(name.len()), b' ');
}

/// Quotes only what would not read back, so that `cut` and `awk` see names as they are.
#[inline]
pub(super) fn write_tsv(out: &mut Vec<u8>, name: &str) {
    write_cell(out, name, name.starts_with('"'));
}

pub(super) fn write_csv(out: &mut Vec<u8>, name: &str) {
    write_cell(out, &table::guard(name), name.contains([',', ';', '"']));
}

pub(super) fn write_nexus(out: &mut Vec<u8>, name: &str) {
    // Other programs read an underscore outside quotes as a blank.
    nexus::write_word(out, name, b"()[]{}/\\,;:=*'\"`+-<>_");
}

#[inline]
fn write_cell(out: &mut Vec<u8>, name: &str, quote: bool) {
    if quote || name.starts_with(' ') || name.ends_with(' ') {
        table::write_quoted(out, name);
    } else {
        out.extend_from_slice(name.as_bytes());
    }
}
