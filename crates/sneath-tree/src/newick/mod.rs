//! Trees as Newick text.

mod extent;
mod parse;
mod whole;
mod words;
mod write;

pub(crate) use extent::peek_tree;
pub(crate) use parse::parse;
pub use write::write;

/// Whether `name`, bare and with no length, could be the end of a length with a decimal comma.
fn could_be_decimals(text_before: &[u8], name: &[u8]) -> bool {
    let Some(length) = text_before.strip_suffix(b",") else { return false };
    let before_digits = || length.iter().rfind(|&&byte| !byte.is_ascii_digit() && byte != b'-');
    !name.is_empty() && name.iter().all(u8::is_ascii_digit) && before_digits() == Some(&b':')
}
