//! Plain bytes to the one form of text that readers see: UTF-8, with LF for every line end and no
//! byte-order marks, not even those that `cat` leaves between files.

use std::io::{self, Read};

use super::decompress::Bytes;

const MARK: &[u8] = "\u{feff}".as_bytes();

/// The least room that [`Tidy::read`] needs.
pub(super) const LEAST_ROOM: usize = MARK.len();

pub(super) struct Tidy {
    pub source: Bytes,
    /// Binary data pass through as they are.
    is_text: bool,
    after_cr: bool,
    /// How much of a mark the last piece ended with. It is held over for the next.
    held: usize,
}

impl Tidy {
    pub fn new(source: Bytes, is_text: bool) -> Self {
        Self { source, is_text, after_cr: false, held: 0 }
    }

    /// Tidies `text` in place and returns its new length.
    fn tidy(&mut self, text: &mut [u8]) -> usize {
        let (mut from, mut to) = (0, 0);
        while from < text.len() {
            from += usize::from(std::mem::take(&mut self.after_cr) && text[from] == b'\n');
            let plain = memchr::memchr2(b'\r', MARK[0], &text[from..]).unwrap_or(text.len() - from);
            if from != to {
                text.copy_within(from..from + plain, to);
            }
            (from, to) = (from + plain, to + plain);
            match &text[from..] {
                rest if rest.starts_with(MARK) => from += MARK.len(),
                rest if MARK.starts_with(rest) => (self.held, from) = (rest.len(), text.len()),
                rest => {
                    self.after_cr = rest[0] == b'\r';
                    text[to] = if self.after_cr { b'\n' } else { rest[0] };
                    (from, to) = (from + 1, to + 1);
                }
            }
        }
        to
    }
}

impl Read for Tidy {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let fresh = self.source.read(&mut buffer[self.held..])?;
            let held = std::mem::take(&mut self.held);
            buffer[..held].copy_from_slice(&MARK[..held]);
            if fresh == 0 || !self.is_text {
                return Ok(held + fresh);
            }
            if let length @ 1.. = self.tidy(&mut buffer[..held + fresh]) {
                return Ok(length);
            }
        }
    }
}
