//! The words, comments and settings of a Nexus command.

use crate::limits::{MAX_CELL_BYTES, MAX_LINE_BYTES, too_long};
use crate::unfinished::{self, refuse_failure_notice};
use crate::{Input, Result};

/// The `key` and `key=value` items of a command such as `FORMAT`, with keys in lower case.
#[derive(Debug, Default)]
pub struct Settings(Vec<(String, String)>);

impl Settings {
    /// The value of `key`; empty if it stands alone.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

/// Consumes the rest of a command as settings.
pub fn settings(input: &mut Input) -> Result<Settings> {
    let words = words(input)?;
    let mut words = words.iter().map(|word| String::from_utf8_lossy(word).into_owned()).peekable();
    let mut items = Vec::new();
    while let Some(mut key) = words.next() {
        // SplitsTree writes NODIAGONAL as two words.
        if key.eq_ignore_ascii_case("no") {
            key.extend(words.next());
        }
        let value = words.next_if_eq("=").and_then(|_| words.next());
        items.push((key.to_lowercase(), value.unwrap_or_default()));
    }
    Ok(Settings(items))
}

/// Consumes the rest of a command.
pub fn skip_command(input: &mut Input) -> Result<()> {
    loop {
        match first_of_word(input)? {
            b';' => return word(input).map(drop),
            b'\'' | b'"' | b'=' | b',' => drop(word(input)?),
            // It may be a whole genome, so it is not held.
            _ => drop(input.skip_while(|byte| !ends_word(&byte))?),
        }
        refuse_failure_notice(input, unfinished::ENDING.len())?;
    }
}

/// Consumes the rest of a short command as words.
pub fn words(input: &mut Input) -> Result<Vec<Vec<u8>>> {
    let (mut words, mut length) = (Vec::new(), 0);
    while let Some(word) = word(input)? {
        length += word.len() + 1;
        if length > MAX_CELL_BYTES {
            return Err(too_long("the command", MAX_CELL_BYTES).at_line(input.line()));
        }
        words.push(word);
    }
    Ok(words)
}

/// The command's next word, unquoted; `=` and `,` are words. Consumes the closing `;` as `None`.
pub fn word(input: &mut Input) -> Result<Option<Vec<u8>>> {
    let find = |bytes: &[u8]| bytes.iter().position(ends_word);
    let length = match first_of_word(input)? {
        b'\'' | b'"' => return quoted(input).map(Some),
        b';' | b'=' | b',' => 1,
        _ => input.peek_within("a name or other word", MAX_CELL_BYTES, find)?.len(),
    };
    refuse_failure_notice(input, length + unfinished::ENDING.len())?;
    Ok(Some(input.advance(length)).filter(|word| word != b";").map(<[u8]>::to_vec))
}

fn first_of_word(input: &mut Input) -> Result<u8> {
    skip_filler(input)?.ok_or_else(|| input.error("the file ends inside a Nexus command"))
}

fn ends_word(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || b";=,[".contains(byte)
}

/// Consumes white space and `[comments]`, and shows the byte after them.
pub fn skip_filler(input: &mut Input) -> Result<Option<u8>> {
    loop {
        match input.skip_space()? {
            Some(b'[') => comment(input)?,
            next => return Ok(next),
        };
    }
}

/// Consumes the comment that starts at the next byte, and returns it with its brackets.
pub fn comment(input: &mut Input) -> Result<&[u8]> {
    let mut depth = 0_usize;
    let mut closes = |&byte: &u8| {
        depth = depth + usize::from(byte == b'[') - usize::from(byte == b']');
        depth == 0
    };
    let find = |bytes: &[u8]| bytes.iter().position(&mut closes);
    let length = input.peek_within("a comment", MAX_LINE_BYTES, find)?.len();
    refuse_failure_notice(input, length)?;
    if depth > 0 {
        return Err(input.error("a comment opens with [ and is never closed"));
    }
    Ok(input.advance(length + 1))
}

/// Consumes the quoted word that starts at the next byte; a doubled quote stands for one.
pub fn quoted(input: &mut Input) -> Result<Vec<u8>> {
    let line = input.line();
    let mut text = Vec::new();
    let Some(&quote) = input.peek(1)?.first() else { return Ok(text) };
    loop {
        input.advance(1);
        let find = |bytes: &[u8]| memchr::memchr(quote, bytes);
        let length = input.peek_within("a quoted word", MAX_CELL_BYTES, find)?.len();
        if text.len() + length > MAX_CELL_BYTES {
            return Err(too_long("a quoted word", MAX_CELL_BYTES).at_line(line));
        }
        refuse_failure_notice(input, length)?;
        text.extend_from_slice(input.advance(length));
        if input.peek(1)?.is_empty() {
            return Err(input.error_at(line, "a quote is never closed"));
        }
        input.advance(1);
        if input.peek(1)?.first() != Some(&quote) {
            return Ok(text);
        }
        text.push(quote);
    }
}

/// Appends a name as a Newick or Nexus word, quoted if it holds a blank or one of `punctuation`.
pub fn write_word(out: &mut Vec<u8>, name: &str, punctuation: &[u8]) {
    if name.bytes().any(|byte| byte.is_ascii_whitespace() || punctuation.contains(&byte)) {
        out.push(b'\'');
        out.extend_from_slice(name.replace('\'', "''").as_bytes());
        out.push(b'\'');
    } else {
        out.extend_from_slice(name.as_bytes());
    }
}
