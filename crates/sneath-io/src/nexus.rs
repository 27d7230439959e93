//! The Nexus skeleton that matrices, alignments and trees share: blocks, commands, words and
//! comments (Maddison, Swofford and Maddison 1997).
//!
//! ```
//! use sneath_io::{Input, nexus};
//!
//! let text = "#NEXUS begin taxa; taxlabels a 'b c'; end; begin data; format gap=-; end;";
//! let mut input = Input::from_bytes("x.nex", text)?;
//! let mut scanner = nexus::Scanner::default();
//! assert_eq!(scanner.next_command(&mut input, &["data"])?.as_deref(), Some("format"));
//! assert_eq!(nexus::settings(&mut input)?.get("gap"), Some("-"));
//! assert_eq!(scanner.taxa(), ["a", "b c"]);
//! # Ok::<(), sneath_error::Error>(())
//! ```

use crate::limits::{checked_name, excerpt};
use crate::unfinished::{self, refuse_failure_notice};
use crate::{Input, Result};

/// Walks the blocks of a Nexus file and stops at the commands of the wanted ones.
#[derive(Debug, Default)]
pub struct Scanner {
    block: Option<String>,
    blocks_begun: usize,
    taxa: Vec<String>,
}

impl Scanner {
    /// The name, in lower case, of the next command in one of the `wanted` blocks.
    ///
    /// The caller must consume the command's rest, up to and including its `;`.
    pub fn next_command(&mut self, input: &mut Input, wanted: &[&str]) -> Result<Option<String>> {
        while skip_filler(input)?.is_some() {
            let Some(word) = word(input)? else { continue };
            let command = String::from_utf8_lossy(&word).to_lowercase();
            match (self.block.as_deref(), command.as_str()) {
                (None, "#nexus") => self.taxa.clear(),
                (None, "begin") => {
                    let name = words(input)?.into_iter().next().unwrap_or_default();
                    self.block = Some(String::from_utf8_lossy(&name).to_lowercase());
                    self.blocks_begun += 1;
                }
                (None, _) => {
                    let found = excerpt(&word);
                    return Err(input.error(format!("{found} stands outside any Nexus block")));
                }
                (Some(_), "end" | "endblock") => {
                    skip_command(input)?;
                    self.block = None;
                }
                (Some(_), "taxlabels") => self.taxa = labels(input)?,
                (Some(block), _) if wanted.contains(&block) => return Ok(Some(command)),
                (Some(_), _) => skip_command(input)?,
            }
        }
        match &self.block {
            Some(block) => Err(input.error(format!("the file ends inside the {block} block"))),
            None => Ok(None),
        }
    }

    /// The names of the latest `TAXLABELS` command.
    pub fn taxa(&self) -> &[String] {
        &self.taxa
    }

    /// How many blocks have begun; settings do not outlive their block.
    pub fn blocks_begun(&self) -> usize {
        self.blocks_begun
    }
}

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
    while let Some(key) = words.next() {
        let value = words.next_if_eq("=").and_then(|_| words.next());
        items.push((key.to_lowercase(), value.unwrap_or_default()));
    }
    Ok(Settings(items))
}

/// Consumes the rest of a command.
pub fn skip_command(input: &mut Input) -> Result<()> {
    while word(input)?.is_some() {}
    Ok(())
}

/// Consumes the rest of a command as words.
pub fn words(input: &mut Input) -> Result<Vec<Vec<u8>>> {
    std::iter::from_fn(|| word(input).transpose()).collect()
}

fn labels(input: &mut Input) -> Result<Vec<String>> {
    let words = words(input)?;
    let names: Result<_> = words.iter().map(|word| checked_name(word).map(str::to_owned)).collect();
    names.map_err(|error| error.in_file(input.name()).at_line(input.line()))
}

/// The command's next word, unquoted; `=` and `,` are words. Consumes the closing `;` as `None`.
pub fn word(input: &mut Input) -> Result<Option<Vec<u8>>> {
    let ends_word = |byte: &u8| byte.is_ascii_whitespace() || b";=,[".contains(byte);
    let length = match skip_filler(input)? {
        None => return Err(input.error("the file ends inside a Nexus command")),
        Some(b'\'' | b'"') => return quoted(input).map(Some),
        Some(b';' | b'=' | b',') => 1,
        Some(_) => input.peek_until(|bytes| bytes.iter().position(ends_word))?.len(),
    };
    refuse_failure_notice(input, length + unfinished::ENDING.len())?;
    Ok(Some(input.advance(length)).filter(|word| word != b";").map(<[u8]>::to_vec))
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
    let length = input.peek_until(|bytes| bytes.iter().position(&mut closes))?.len();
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
        let length = input.peek_until(|bytes| memchr::memchr(quote, bytes))?.len();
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
