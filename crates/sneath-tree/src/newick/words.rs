//! The words and comments of Newick text.
//!
//! Mail, editors and some programs break long lines anywhere, even inside a name or a number. Such
//! a word is put together again, unless the layout shows two words that lack a comma.

use std::borrow::Cow;

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;

/// A place in the text of one tree.
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// The rest of the line, for messages.
    pub fn ahead(&self) -> String {
        first_line(&self.text[self.at..])
    }

    /// Consumes text up to the next mark. Blanks inside it are kept.
    #[inline]
    pub fn word(&mut self) -> Cow<'a, str> {
        let start = self.at;
        let piece = self.piece();
        match self.peek() {
            Some(b'\n') => self.wrapped_word(start),
            _ => piece.trim_ascii_end().into(),
        }
    }

    #[inline]
    fn piece(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.bytes().position(is_mark).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    #[cold]
    fn wrapped_word(&mut self, start: usize) -> Cow<'a, str> {
        let mut word = self.text[start..self.at].to_owned();
        while let Some(next) = self.continuation(start) {
            self.at = next;
            word.push_str(self.piece());
        }
        word.truncate(word.trim_ascii_end().len());
        word.into()
    }

    /// Where the word that began at `start` goes on, if the cursor is at a break in it. A line as
    /// wide as its neighbour was cut to that width. Otherwise the break is between two words if the
    /// next line is indented, or if the word has its line to itself.
    fn continuation(&self, start: usize) -> Option<usize> {
        let (before, rest) = self.text.split_at(self.at);
        let below = rest.strip_prefix('\n')?.lines().next().filter(|line| !line.is_empty())?;
        let mut upwards = before.rsplit('\n');
        let (line, neighbour) = (upwards.next()?, upwards.next().unwrap_or(below));
        let is_alone = line.trim_ascii_start().len() == self.at - start;
        let is_indented = below.as_bytes()[0].is_ascii_whitespace();
        let is_cut = line.len() == neighbour.len() || !(is_alone || is_indented);
        is_cut.then_some(self.at + 1)
    }

    /// Consumes a quoted word, in which a doubled quote stands for one.
    pub fn quoted(&mut self, quote: u8) -> Result<String> {
        let (mut word, opening) = (String::new(), self.at);
        self.at += 1;
        loop {
            let rest = &self.text[self.at..];
            let length = memchr::memchr2(quote, b'\n', rest.as_bytes());
            word.push_str(&rest[..length.unwrap_or(0)]);
            self.at += length.unwrap_or(rest.len());
            if self.peek() == Some(quote) {
                self.at += 1;
                if self.peek() != Some(quote) {
                    return Ok(word);
                }
                word.push(quote.into());
                self.at += 1;
            } else if let Some(next) = self.continuation(opening).filter(|_| !word.ends_with(';')) {
                self.at = next;
            } else {
                self.at = opening;
                return Err(Error::new(format!("a quote is never closed: {}", self.ahead())));
            }
        }
    }

    /// Consumes a comment and gives it with its brackets. Line ends and the other control
    /// characters, which could command a terminal, become blanks.
    pub fn comment(&mut self) -> Result<Cow<'a, str>> {
        let rest = &self.text[self.at..];
        let mut depth = 0;
        let last = memchr::memchr2_iter(b'[', b']', rest.as_bytes()).find(|&at| {
            depth += if rest.as_bytes()[at] == b'[' { 1 } else { -1 };
            depth == 0
        });
        let last = last.ok_or_else(|| Error::new("a comment opens with [ and is never closed"))?;
        self.at += last + 1;
        Ok(match &rest[..=last] {
            comment if is_plain(comment) => comment.into(),
            comment => comment.replace(char::is_control, " ").into(),
        })
    }
}

/// Whether `text` is printable ASCII, which needs no further check.
#[inline]
pub fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

#[inline]
pub fn is_mark(byte: u8) -> bool {
    matches!(byte, b'(' | b')' | b',' | b':' | b';' | b'[' | b']' | b'\n')
}

pub fn first_line(text: &str) -> String {
    excerpt(text.lines().next().unwrap_or_default().as_bytes())
}
