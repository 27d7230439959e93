//! Which delimiter a table uses.

use super::cell::is_formula;

/// How a table parts its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// A tab, semicolon, comma or, failing those, a blank.
    pub delimiter: u8,
}

impl Dialect {
    /// Judges by the first lines: the delimiter is the one that parts most of them.
    pub fn of(head: &[u8]) -> Self {
        Self::of_lines(lines(head))
    }

    /// As [`of`](Self::of), for text that is already split into lines.
    pub fn of_lines<'a>(lines: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        const LINES: usize = 10;
        let lines = lines.filter(|line| !line.trim_ascii().is_empty());
        let mut sample: Vec<_> = lines.clone().filter(|line| line[0] != b'#').take(LINES).collect();
        if sample.is_empty() {
            sample.extend(lines.take(LINES));
        }
        let parted = |delimiter: &u8| {
            let outside_quotes = |line: &&&[u8]| {
                line.split(|&byte| byte == b'"').step_by(2).any(|part| part.contains(delimiter))
            };
            sample.iter().filter(outside_quotes).count()
        };
        // The last of equals wins: commas may be decimal marks, or part of names.
        let best = [b',', b';', b'\t'].into_iter().max_by_key(parted);
        // One comma in a title does not make a table of blanks comma-separated.
        Self { delimiter: best.filter(|best| 4 * parted(best) > sample.len()).unwrap_or(b' ') }
    }

    /// Whether `byte` only pads a cell.
    #[inline]
    pub(super) fn is_padding(self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self.delimiter != b'\t')
    }

    /// Takes off the apostrophe of [`guard`](super::guard), in the dialects of spreadsheets.
    #[inline]
    pub fn unguard(self, cell: &[u8]) -> &[u8] {
        match cell {
            [b'\'', rest @ ..] if b",;".contains(&self.delimiter) && is_formula(rest) => rest,
            _ => cell,
        }
    }
}

/// The lines of `text`.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}
