//! The rows of a delimited table, each with the line that it starts on.

use std::io::{self, Cursor, Read};

use csv::ByteRecord;

use crate::table::Dialect;
use crate::unfinished::check_not_failed;
use crate::{Input, Result};

const LOOKAHEAD: usize = 1 << 20;

/// Reads a table whose quoted cells may span lines. The header is a row like the others, rows may
/// be ragged, and empty lines are skipped.
///
/// ```
/// use sneath_io::{Input, Rows};
///
/// let mut input = Input::from_bytes("x.csv", "id,note\r\n\r\na,\"x\r\ny\"\r\nb,z")?;
/// let (mut rows, mut cells) = (Rows::new(&mut input)?, csv::ByteRecord::new());
/// for line in [Some(1), Some(3), Some(5), None] {
///     assert_eq!(rows.read(&mut cells)?, line);
/// }
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub struct Rows<'a> {
    dialect: Dialect,
    reader: csv::Reader<LineByLine<'a>>,
}

impl<'a> Rows<'a> {
    /// The rows of all that is left of `input`, in the dialect of its first lines.
    pub fn new(input: &'a mut Input) -> Result<Self> {
        let head = input.peek(LOOKAHEAD)?;
        let dialect = Dialect::of(&head[..head.len().min(LOOKAHEAD)]);
        let reader = csv::ReaderBuilder::new()
            .delimiter(dialect.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(LineByLine { input, unread: Cursor::default(), row_start: None });
        Ok(Self { dialect, reader })
    }

    /// How the cells are parted.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Puts the next row in `cells` and returns its line, or `None` at the end.
    pub fn read(&mut self, cells: &mut ByteRecord) -> Result<Option<u64>> {
        let is_row = self.reader.read_byte_record(cells)?;
        let lines = self.reader.get_mut();
        Ok(is_row.then(|| lines.row_start.take().unwrap_or(lines.input.line())))
    }
}

/// Keeps `csv` from reading ahead, because its own count of lines is off after a CR or an empty
/// line.
struct LineByLine<'a> {
    input: &'a mut Input,
    unread: Cursor<Vec<u8>>,
    /// The first line with text since the last row.
    row_start: Option<u64>,
}

impl Read for LineByLine<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            let line = self.input.line();
            let Some(text) = self.input.next_line()? else { return Ok(0) };
            check_not_failed(text).map_err(|error| error.at_line(line))?;
            if !text.is_empty() {
                self.row_start.get_or_insert(line);
            }
            self.unread = Cursor::new([text, b"\n"].concat());
        }
        self.unread.read(buffer)
    }
}
