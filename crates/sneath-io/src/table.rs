//! Delimited tables: which delimiter a file uses, and a `csv` reader for it.

use std::io::Read;

/// How a table parts its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// A tab, semicolon, comma or, failing those, a blank.
    pub delimiter: u8,
}

impl Dialect {
    /// Judges by the first lines: the delimiter is the one that parts most of them.
    pub fn of(head: &[u8]) -> Self {
        const LINES: usize = 10;
        let lines = head.split(|&byte| byte == b'\n' || byte == b'\r');
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).take(LINES).collect();
        let parted = |delimiter: &u8| {
            let outside_quotes = |line: &&&[u8]| {
                line.split(|&byte| byte == b'"').step_by(2).any(|part| part.contains(delimiter))
            };
            lines.iter().filter(outside_quotes).count()
        };
        // The last of equals wins: commas may be decimal marks, or part of names.
        let best = [b',', b';', b'\t'].into_iter().max_by_key(parted);
        Self { delimiter: best.filter(|best| parted(best) > 0).unwrap_or(b' ') }
    }

    /// A reader of this dialect that returns the header as a record and allows ragged rows.
    pub fn reader<R: Read>(self, source: R) -> csv::Reader<R> {
        csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(source)
    }
}
