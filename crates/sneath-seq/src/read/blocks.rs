//! Clustal and Stockholm: blocks of lines that each hold a name and a piece of its sequence.

use foldhash::HashMap;
use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::excerpt;

use super::builder::{Record, check_letters};
use super::encode::is_blank;
use super::{first_word, starts_with};

/// Sequences that arrive in named pieces.
#[derive(Debug, Default)]
pub(super) struct Pieces {
    pub records: Vec<Record>,
    places: HashMap<Vec<u8>, usize>,
    /// The record that the last piece went to.
    last: usize,
    /// Whether the first block, which brings every name, is over.
    named: bool,
}

impl Pieces {
    /// Adds a piece. Every block must hold the same names in the same order.
    pub fn add(&mut self, name: &[u8], text: &[u8], line: u64) -> Result<()> {
        check_letters(name, text).map_err(|error| error.at_line(line))?;
        let letters = text.iter().filter(|&&byte| !is_blank(byte));
        let place = self.places.get(name).copied();
        if !self.named && place != Some(0) {
            self.last = self.records.len();
            self.places.insert(name.to_owned(), self.last);
            self.records.push(Record {
                name: name.to_owned(),
                text: letters.copied().collect(),
                line,
            });
            return Ok(());
        }
        (self.named, self.last) = (true, (self.last + 1) % self.records.len());
        let due = &mut self.records[self.last];
        if due.name != name {
            let (due, found) = (excerpt(&due.name), excerpt(name));
            return Err(
                Error::new(format!("{due} is due in this block, not {found}")).at_line(line)
            );
        }
        due.text.extend(letters);
        Ok(())
    }

    /// The records, unless the last block is cut short.
    pub fn finish(self, line: u64) -> Result<Vec<Record>> {
        match self.records.get(self.last + 1) {
            Some(due) => {
                Err(Error::new(format!("the last block lacks {}", excerpt(&due.name)))
                    .at_line(line))
            }
            None => Ok(self.records),
        }
    }
}

/// Whether a line is the title that opens a Clustal alignment.
pub(super) fn opens_clustal(line: &[u8]) -> bool {
    let is_title =
        ["clustal ", "clustalw", "muscle ("].iter().any(|start| starts_with(line, start));
    is_title || line.trim_ascii().eq_ignore_ascii_case(b"clustal")
}

/// Reads from a title to the next, or to the end.
pub(super) fn read_clustal(input: &mut Input) -> Result<Vec<Record>> {
    let mut pieces = Pieces::default();
    input.next_line()?;
    while input.peek_line()?.is_some_and(|line| !opens_clustal(line)) {
        let line = input.line();
        let text = input.next_line()?.unwrap_or_default();
        let marks_conservation = text.iter().all(|byte| b" \t*:.".contains(byte));
        if !marks_conservation {
            let (name, rest) = first_word(text);
            // A line may end with the number of residues so far.
            let count = rest.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            pieces.add(name, &rest[..rest.len() - count], line)?;
        }
    }
    pieces.finish(input.line())
}

/// Reads up to and including `//`.
pub(super) fn read_stockholm(input: &mut Input) -> Result<Vec<Record>> {
    let mut pieces = Pieces::default();
    loop {
        let line = input.line();
        match input.next_line()?.map(first_word) {
            None => return Err(input.error("the alignment is cut short: it does not end with //")),
            Some((b"//", _)) => return pieces.finish(line),
            Some(([] | [b'#', ..], _)) => {}
            Some((name, text)) => pieces.add(name, text, line)?,
        }
    }
}
