//! Telling the notes and user trees that may follow a PHYLIP matrix from a further data set, which
//! must be read or refused but never dropped.

use crate::read::forms::evidence::is_number;
use crate::read::forms::phylip::count;

/// Whether `line`, which `next` follows, can be passed over.
pub(super) fn is_note(line: &[u8], next: &[u8]) -> bool {
    let start = line[..line.len().min(5)].to_ascii_lowercase();
    let opens_other_form = [&b">"[..], b"#nexu", b"#mega"].iter().any(|&o| start.starts_with(o));
    if count(line).is_some() {
        // The count of user trees.
        return is_tree(next);
    }
    // The line above a row of distances may be its header.
    let heads_data = count(next).is_none() && is_data(next);
    let are_two_pairs = may_be_pair(line) && may_be_pair(next);
    !(opens_other_form || is_data(line) || heads_data || are_two_pairs)
}

fn is_tree(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.starts_with(b"(")
        && (line.ends_with(b";") || words(line).count() == 1 && line.contains(&b','))
}

/// Whether it has a number as a row would: alone, after one word or another number, or in a cell.
fn is_data(line: &[u8]) -> bool {
    let numbers = Vec::from_iter(words(line).map(is_number));
    let mut cells = line.split(|byte| b"\t,;\"".contains(byte)).skip(1);
    !is_tree(line)
        && (matches!(numbers[..], [true] | [_, true])
            || numbers.windows(2).any(|two| two == [true; 2])
            || cells.any(is_number))
}

/// One such line alone is prose: "written in 2021".
fn may_be_pair(line: &[u8]) -> bool {
    let mut words = words(line);
    words.nth(1).is_some_and(|name| name != b"=" && !name.ends_with(b":"))
        && words.next().is_some_and(is_number)
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(|byte| b" \t".contains(byte)).filter(|word| !word.is_empty())
}
