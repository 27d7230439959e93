//! Text that cannot command a terminal.

/// `text` with each control character spelt out, except those that are `kept`.
///
/// ```
/// assert_eq!(sneath_error::printable("a\u{1b}[2J\n", &['\n']), "a\\u{1b}[2J\n");
/// ```
pub fn printable(text: &str, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() && !kept.contains(&character) {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}
