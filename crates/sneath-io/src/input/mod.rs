//! Text from a file or a pipe, with lookahead and a line count.

mod bgzip;
mod decompress;
mod gzip;
mod lines;
mod open;
mod text;

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read, Write};
use std::path::Path;

use self::open::Opened;
use self::text::LEAST_ROOM;
use crate::limits::{self, MAX_LINE_BYTES};
use crate::{Error, Result, platform};

/// Small inputs start with a small buffer, because touching a large one takes longer than
/// reading them; it doubles up to `BUFFER` as more arrives.
const FIRST_BUFFER: usize = 1 << 12;
const BUFFER: usize = 1 << 18;

/// Decompressed text that knows its name and current line.
///
/// Whatever the file had, it is UTF-8 without byte-order marks, and its lines end in LF.
pub struct Input {
    name: String,
    source: Opened,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    line: u64,
    line_limit: usize,
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        match path.as_ref() {
            path if path == Path::new("-") => {
                Self::of("stdin", platform::stdin().and_then(Opened::file))
            }
            path => Self::of(&path.display().to_string(), File::open(path).and_then(Opened::file)),
        }
    }

    /// Reads bytes held in memory; `name` stands for the file in errors.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::new(name, Cursor::new(bytes.into()))
    }

    /// Reads any source; `name` stands for the file in errors.
    pub fn new(name: &str, source: impl Read + Send + 'static) -> Result<Self> {
        Self::of(name, Opened::new(source))
    }

    fn of(name: &str, source: io::Result<Opened>) -> Result<Self> {
        Ok(Self {
            name: name.to_owned(),
            source: source.map_err(|error| Error::from(error).in_file(name))?,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            exhausted: false,
            line: 1,
            line_limit: MAX_LINE_BYTES,
        })
    }

    /// Sends `copy` the unpacked text as it is read, with its own line ends. Call this first.
    pub fn copy_into(&mut self, copy: impl Write + Send + 'static) {
        self.source.copy_into(copy);
    }

    /// Whether another program is writing the input, and so may have been killed.
    pub fn is_pipe(&self) -> bool {
        self.source.is_pipe
    }

    /// How many of a file's bytes have been read, and how many it has. A pipe cannot say.
    pub fn position(&self) -> Option<(u64, u64)> {
        self.source.position()
    }

    /// The name shown in errors.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line (from 1) of the next unread byte.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// An error at the next unread byte.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.error_at(self.line, message)
    }

    /// An error at a given line of this input.
    pub fn error_at(&self, line: u64, message: impl Into<String>) -> Error {
        Error::new(message).in_file(&self.name).at_line(line)
    }

    /// The unread bytes: at least `wanted` of them, unless the input ends first.
    #[inline]
    pub fn peek(&mut self, wanted: usize) -> Result<&[u8]> {
        while self.end - self.start < wanted && !self.exhausted {
            self.read_more()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// The unread bytes before the place that `find` first reports, or all that are left.
    ///
    /// `find` sees each byte once, in consecutive pieces, and must itself set a limit.
    #[inline]
    pub fn peek_until(&mut self, mut find: impl FnMut(&[u8]) -> Option<usize>) -> Result<&[u8]> {
        let mut length = 0;
        loop {
            let fresh = &self.peek(length + 1)?[length..];
            let found = find(fresh).or(fresh.is_empty().then_some(0));
            length += found.unwrap_or(fresh.len());
            if found.is_some() {
                return Ok(&self.buffer[self.start..][..length]);
            }
        }
    }

    /// As [`peek_until`](Self::peek_until), but refuses `what` ("a name") past `limit` bytes.
    #[inline]
    pub fn peek_within(
        &mut self,
        what: &str,
        limit: usize,
        mut find: impl FnMut(&[u8]) -> Option<usize>,
    ) -> Result<&[u8]> {
        let mut seen = 0;
        let found = self.peek_until(|piece| {
            seen += piece.len();
            find(piece).or((seen > limit).then_some(piece.len()))
        })?;
        match found.len() {
            length if length <= limit => Ok(&self.buffer[self.start..][..length]),
            _ => Err(self.too_long(what, limit)),
        }
    }

    #[cold]
    fn too_long(&self, what: &str, limit: usize) -> Error {
        limits::too_long(what, limit).in_file(&self.name).at_line(self.line)
    }

    /// Consumes and returns `count` bytes that have been peeked.
    #[inline]
    pub fn advance(&mut self, count: usize) -> &[u8] {
        let taken = &self.buffer[self.start..self.end][..count];
        self.line += count_line_ends(taken);
        self.start += count;
        taken
    }

    /// Consumes white space, line ends included, and shows the byte after it.
    #[inline]
    pub fn skip_space(&mut self) -> Result<Option<u8>> {
        self.skip_while(|byte| byte.is_ascii_whitespace())
    }

    /// Consumes the bytes that pass `is_skipped`, and shows the byte after them.
    #[inline]
    pub fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> Result<Option<u8>> {
        loop {
            let unread = self.peek(1)?;
            match unread.iter().take_while(|&&byte| is_skipped(byte)).count() {
                0 => return Ok(unread.first().copied()),
                blanks => self.advance(blanks),
            };
        }
    }

    #[cold]
    fn read_more(&mut self) -> Result<()> {
        if self.buffer.len() - self.end < LEAST_ROOM {
            self.make_room()?;
        }
        match self.source.text.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.exhausted = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::from(error).in_file(&self.name)),
        }
        Ok(())
    }

    fn make_room(&mut self) -> Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let size = self.buffer.len();
        if size < BUFFER || self.end > size / 2 {
            let extra = size.max(FIRST_BUFFER);
            self.buffer
                .try_reserve_exact(extra)
                .map_err(|_| self.error("a line or record is too long to hold in memory"))?;
            self.buffer.resize(size + extra, 0);
        }
        Ok(())
    }
}

#[inline]
fn count_line_ends(text: &[u8]) -> u64 {
    const WORTH_VECTORS: usize = 32;
    if text.len() <= WORTH_VECTORS {
        text.iter().filter(|&&byte| byte == b'\n').count() as u64
    } else {
        memchr::memchr_iter(b'\n', text).count() as u64
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(self.peek(1)?)
    }

    fn consume(&mut self, count: usize) {
        self.advance(count);
    }
}
