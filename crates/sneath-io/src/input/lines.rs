//! Reading by lines, none of which may be longer than a limit.

use std::ops::Range;

use super::Input;
use crate::Result;
use crate::limits::MAX_LINE_BYTES;

impl Input {
    /// Sets how long a line may be, in place of [`MAX_LINE_BYTES`].
    pub fn set_line_limit(&mut self, bytes: usize) {
        self.line_limit = bytes;
    }

    /// The rest of the current line without its end, or `None` at the end of the input.
    pub fn peek_line(&mut self) -> Result<Option<&[u8]>> {
        if self.peek(1)?.is_empty() {
            return Ok(None);
        }
        self.peek_within("the line", self.line_limit, |bytes| memchr::memchr(b'\n', bytes))
            .map(Some)
    }

    /// Consumes the line that [`peek_line`](Self::peek_line) shows, and its end.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>> {
        let Some(length) = self.peek_line()?.map(<[u8]>::len) else { return Ok(None) };
        let ending = usize::from(self.start + length < self.end);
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
            if let Some(last) = memchr::memrchr(b'\n', &self.buffer[self.start..self.end]) {
                return Ok(last + 1);
            }
            if length > self.line_limit {
                return Err(self.too_long("the line", self.line_limit));
            }
            wanted = (2 * length).min(self.line_limit + 1);
        }
    }

    /// Consumes lines that hold only white space; false if the input ends there.
    pub fn skip_blank_lines(&mut self) -> Result<bool> {
        loop {
            let is_telling = |&byte: &u8| byte == b'\n' || !byte.is_ascii_whitespace();
            let find = |bytes: &[u8]| bytes.iter().position(is_telling);
            let blanks = self.peek_within("the line", MAX_LINE_BYTES, find)?.len();
            match self.peek(blanks + 1)?.get(blanks) {
                Some(b'\n') => self.advance(blanks + 1),
                Some(_) => return Ok(true),
                None => {
                    self.advance(blanks);
                    return Ok(false);
                }
            };
        }
    }
}
