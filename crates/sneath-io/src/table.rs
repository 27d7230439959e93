//! Delimited tables: which delimiter a file uses, and the cells of a line.

use crate::limits::checked_name;
use crate::unfinished::check_not_failed;
use crate::{Input, Result};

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
}

/// The lines of `text`, with an empty one inside each CRLF.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// Reads a list of names, one a line.
pub fn read_names(mut input: Input) -> Result<Vec<String>> {
    let mut names = Vec::new();
    while input.skip_blank_lines()? {
        let line = input.line();
        let text = input.next_line()?.unwrap_or_default().trim_ascii();
        let name = check_not_failed(text).and_then(|()| checked_name(text));
        names.push(
            name.map(str::to_owned).map_err(|error| error.in_file(input.name()).at_line(line))?,
        );
    }
    Ok(names)
}

/// Splits single lines into cells, for readers that find the lines themselves.
///
/// ```
/// use sneath_io::table::{Dialect, Splitter};
///
/// let mut splitter = Splitter::new(Dialect { delimiter: b',' });
/// let mut cells = Vec::new();
/// splitter.split(br#""Lyon, FR", 3 ,"#, |cell| cells.push(cell.to_vec()));
/// assert_eq!(cells, [&b"Lyon, FR"[..], b"3", b""]);
/// ```
#[derive(Debug)]
pub struct Splitter {
    delimiter: u8,
    /// Built at the first quote, since that takes longer than reading a small table.
    unquoter: Option<csv_core::Reader>,
    unquoted: Vec<u8>,
}

impl Splitter {
    /// A splitter of lines in `dialect`.
    pub fn new(dialect: Dialect) -> Self {
        Self { delimiter: dialect.delimiter, unquoter: None, unquoted: Vec::new() }
    }

    /// Shows `visit` each cell, without its quotes or the blanks around it.
    #[inline]
    pub fn split(&mut self, line: &[u8], mut visit: impl FnMut(&[u8])) {
        let mut rest = Some(line);
        while let Some(text) = rest.filter(|text| self.has_cell(text)) {
            let cell;
            (cell, rest) = self.first_cell(text);
            visit(cell);
        }
    }

    /// The first cell of `text`, and what follows its delimiter if it has one.
    #[inline]
    pub fn first_cell<'a, 'text: 'a>(
        &'a mut self,
        text: &'text [u8],
    ) -> (&'a [u8], Option<&'text [u8]>) {
        let delimiter = self.delimiter;
        let is_padding = |byte: u8| byte == b' ' || (byte == b'\t' && delimiter != b'\t');
        let text = &text[text.iter().take_while(|&&byte| is_padding(byte)).count()..];
        if text.first() == Some(&b'"') {
            return self.quoted_cell(text);
        }
        let parts = |&byte: &u8| byte == delimiter || (byte == b'\t' && delimiter == b' ');
        match text.iter().position(parts) {
            Some(end) => (text[..end].trim_ascii_end(), Some(&text[end + 1..])),
            None => (text.trim_ascii_end(), None),
        }
    }

    /// Blanks, unlike other delimiters, part no empty cells.
    #[inline]
    fn has_cell(&self, text: &[u8]) -> bool {
        self.delimiter != b' ' || !text.trim_ascii_start().is_empty()
    }

    fn quoted_cell<'text>(&mut self, text: &'text [u8]) -> (&[u8], Option<&'text [u8]>) {
        let unquoter = self.unquoter.get_or_insert_with(|| {
            csv_core::ReaderBuilder::new().delimiter(self.delimiter).build()
        });
        unquoter.reset();
        self.unquoted.resize(self.unquoted.len().max(text.len()), 0);
        let (outcome, read, written) = unquoter.read_field(text, &mut self.unquoted);
        let delimited = matches!(outcome, csv_core::ReadFieldResult::Field { .. });
        // Blanks after the closing quote are padding.
        let raw = &text[..read - usize::from(delimited)];
        let padding = raw.len() - raw.trim_ascii_end().len();
        (&self.unquoted[..written - padding], delimited.then(|| &text[read..]))
    }
}
