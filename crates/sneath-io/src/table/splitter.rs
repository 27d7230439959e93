//! The cells of one line.

use super::Dialect;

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
        let is_padding = |byte| Dialect { delimiter }.is_padding(byte);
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
