//! Text from a file or a pipe, with lookahead and a line count.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::decompress::{Bytes, decompress};
use crate::limits::{self, MAX_MATRIX_LINE_BYTES};
use crate::{Error, Result};

/// Small inputs start with a small buffer, because touching a large one takes longer than
/// reading them; it doubles up to `BUFFER` as more arrives.
const FIRST_BUFFER: usize = 1 << 12;
const BUFFER: usize = 1 << 18;

/// Decompressed text (UTF-16 is turned into UTF-8) that knows its name and current line.
///
/// Lines end in LF, CRLF or CR.
pub struct Input {
    name: String,
    source: Bytes,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    line: u64,
    after_cr: bool,
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            widen_pipe(io::stdin());
            return Self::new("stdin", io::stdin());
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::from(error).in_file(&name))?;
        widen_pipe(&file);
        Self::new(&name, file)
    }

    /// Reads bytes held in memory; `name` stands for the file in errors.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::new(name, Cursor::new(bytes.into()))
    }

    /// Reads any source; `name` stands for the file in errors.
    pub fn new(name: &str, source: impl Read + Send + 'static) -> Result<Self> {
        let plain = decompress(Box::new(source)).map_err(|e| Error::from(e).in_file(name))?;
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain);
        Ok(Self {
            name: name.to_owned(),
            source: Box::new(text),
            buffer: Vec::new(),
            start: 0,
            end: 0,
            exhausted: false,
            line: 1,
            after_cr: false,
        })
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
    /// `find` sees each byte once, in consecutive pieces.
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

    /// Consumes and returns `count` bytes that have been peeked.
    #[inline]
    pub fn advance(&mut self, count: usize) -> &[u8] {
        let taken = &self.buffer[self.start..self.end][..count];
        self.line += count_line_ends(taken, self.after_cr);
        self.after_cr = taken.last().map_or(self.after_cr, |&last| last == b'\r');
        self.start += count;
        taken
    }

    /// The rest of the current line without its end, or `None` at the end of the input.
    pub fn peek_line(&mut self) -> Result<Option<&[u8]>> {
        if self.peek(1)?.is_empty() {
            return Ok(None);
        }
        self.peek_until(|bytes| memchr::memchr2(b'\n', b'\r', bytes)).map(Some)
    }

    /// Consumes the line that [`peek_line`](Self::peek_line) shows, and its end.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>> {
        let Some(length) = self.peek_line()?.map(<[u8]>::len) else { return Ok(None) };
        let ending = match self.peek(length + 2)?[length..] {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        Ok(Some(&self.advance(length + ending)[..length]))
    }

    /// Consumes whole lines, about `wanted` bytes of them, without copying: the buffer that holds
    /// them is exchanged for `buffer`. Returns where they lie in it, which is nowhere at the end.
    pub fn take_lines(&mut self, wanted: usize, buffer: &mut Vec<u8>) -> Result<Range<usize>> {
        let length = self.whole_lines(wanted)?;
        let lines = self.start..self.start + length;
        self.advance(length);
        let rest = &self.buffer[self.start..self.end];
        buffer.resize(rest.len() + if self.exhausted { 0 } else { wanted }, 0);
        buffer[..rest.len()].copy_from_slice(rest);
        (self.start, self.end) = (0, rest.len());
        std::mem::swap(&mut self.buffer, buffer);
        Ok(lines)
    }

    /// The length of the whole lines among at least `wanted` unread bytes.
    fn whole_lines(&mut self, mut wanted: usize) -> Result<usize> {
        loop {
            let length = self.peek(wanted)?.len();
            if self.exhausted {
                return Ok(length);
            }
            let unread = &self.buffer[self.start..self.end];
            // A last CR may be half of a CRLF.
            let unread = unread.strip_suffix(b"\r").unwrap_or(unread);
            if let Some(last) = memchr::memrchr2(b'\n', b'\r', unread) {
                return Ok(last + 1);
            }
            if length > MAX_MATRIX_LINE_BYTES {
                return Err(limits::line_too_long().in_file(&self.name).at_line(self.line));
            }
            wanted = (2 * length).min(MAX_MATRIX_LINE_BYTES + 1);
        }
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

    /// Consumes lines that hold only white space; false if the input ends there.
    pub fn skip_blank_lines(&mut self) -> Result<bool> {
        while let Some(line) = self.peek_line()? {
            if !line.trim_ascii().is_empty() {
                return Ok(true);
            }
            self.next_line()?;
        }
        Ok(false)
    }

    #[cold]
    fn read_more(&mut self) -> Result<()> {
        if self.end == self.buffer.len() {
            self.make_room()?;
        }
        match self.source.read(&mut self.buffer[self.end..]) {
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
fn count_line_ends(text: &[u8], after_cr: bool) -> u64 {
    const WORTH_VECTORS: usize = 32;
    let follows_cr = |at: usize| at.checked_sub(1).map_or(after_cr, |before| text[before] == b'\r');
    let ends_line = |&at: &usize| text[at] == b'\r' || (text[at] == b'\n' && !follows_cr(at));
    if text.len() <= WORTH_VECTORS {
        (0..text.len()).filter(ends_line).count() as u64
    } else if !after_cr && memchr::memchr(b'\r', text).is_none() {
        memchr::memchr_iter(b'\n', text).count() as u64
    } else {
        memchr::memchr2_iter(b'\n', b'\r', text).filter(ends_line).count() as u64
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

/// Asks Linux for a 1 MiB pipe buffer, which saves most of the switches between two filters.
#[cfg(target_os = "linux")]
pub fn widen_pipe(pipe: impl std::os::fd::AsFd) {
    // Fails, harmlessly, on anything but a pipe.
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Only Linux can resize a pipe.
#[cfg(not(target_os = "linux"))]
pub fn widen_pipe<T>(_pipe: T) {}
