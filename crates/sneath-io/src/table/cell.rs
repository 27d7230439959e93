//! Writing a cell so that it reads back as the same text, in a spreadsheet too.

use std::borrow::Cow;

/// `text`, with an apostrophe before it if a spreadsheet would run it as a formula.
///
/// ```
/// assert_eq!(sneath_io::table::guard("=1+1"), "'=1+1");
/// assert_eq!(sneath_io::table::guard("ward 4"), "ward 4");
/// ```
pub fn guard(text: &str) -> Cow<'_, str> {
    if is_formula(text.as_bytes()) { format!("'{text}").into() } else { text.into() }
}

/// Appends `text` in double quotes, with its own doubled.
pub fn write_quoted(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    let start = out.len();
    out.resize(start + 2 * text.len(), 0);
    let (_, _, written) = csv_core::quote(text.as_bytes(), &mut out[start..], b'"', b'"', true);
    out.truncate(start + written);
    out.push(b'"');
}

/// Apostrophes are looked past, so that taking one off gives back exactly the text.
pub(super) fn is_formula(text: &[u8]) -> bool {
    text.iter().find(|&&byte| byte != b'\'').is_some_and(|first| b"=+-@\t\r".contains(first))
}
