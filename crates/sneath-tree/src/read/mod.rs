//! Streams of trees, in Newick or Nexus.

mod nexus;
mod source;
#[cfg(test)]
mod tests;

use std::str::FromStr;
use std::sync::Arc;

use sneath_error::{Error, Result};
use sneath_io::nexus::skip_filler;
use sneath_io::unfinished::refuse_failure_notice;
use sneath_io::{Input, Kind};

use crate::{Tree, newick};
pub(crate) use nexus::Translation;
use nexus::TreesBlocks;
pub use source::{Source, map_sources, map_trees};

/// The trees of one input, in order. An input without any is an error.
///
/// Every tip has a valid name of its own, and every length is finite.
///
/// ```
/// let input = sneath_io::Input::from_bytes("two.nwk", "(A,B,C);\n((A:1,B:2)90:1,C:3);\n")?;
/// let trees: Vec<_> = sneath_tree::Reader::new(input).collect::<Result<_, _>>()?;
/// assert_eq!(trees[1].label(1), "90");
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub struct Reader {
    input: Input,
    file: Arc<str>,
    form: Form,
    trees_read: usize,
}

enum Form {
    Undetected,
    Newick,
    Nexus(TreesBlocks),
    Finished,
}

impl Reader {
    /// Reads nothing until the first tree is asked for.
    pub fn new(input: Input) -> Self {
        Self { file: input.name().into(), input, form: Form::Undetected, trees_read: 0 }
    }

    /// The trees of `input` as text that knows its place, to be parsed on any thread.
    pub fn sources(input: Input) -> impl Iterator<Item = Result<Source>> + Send {
        let mut reader = Self::new(input);
        std::iter::from_fn(move || reader.next_source())
    }

    fn next_source(&mut self) -> Option<Result<Source>> {
        let source = self.find_source().map_err(|error| error.in_file(&self.file)).transpose();
        if !matches!(source, Some(Ok(_))) {
            self.form = Form::Finished;
        }
        source
    }

    fn find_source(&mut self) -> Result<Option<Source>> {
        let input = &mut self.input;
        if let Form::Undetected = self.form {
            self.form = detect(input)?;
        }
        let (found, translation, kind) = match &mut self.form {
            Form::Undetected | Form::Finished => return Ok(None),
            Form::Newick => (skip_to_newick(input)?, None, Kind::Empty),
            Form::Nexus(blocks) => (blocks.skip_to_tree(input)?, blocks.translation(), Kind::Nexus),
        };
        if !found {
            return if self.trees_read == 0 {
                Err(kind.mismatch(input, "a tree"))
            } else {
                Ok(None)
            };
        }
        self.trees_read += 1;
        let (line, length) = (input.line(), newick::peek_tree(input)?);
        refuse_failure_notice(input, length)?;
        let (text, file) = (input.advance(length).to_vec(), self.file.clone());
        Ok(Some(Source { text, translation, file, line, number: self.trees_read }))
    }
}

impl Iterator for Reader {
    type Item = Result<Tree>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_source().map(|source| source?.parse())
    }
}

impl FromStr for Tree {
    type Err = Error;

    /// Reads text that holds exactly one tree.
    fn from_str(text: &str) -> Result<Self> {
        let mut trees = Reader::new(Input::from_bytes("text", text)?);
        let tree = trees.next().expect("a reader gives a tree or an error")?;
        match trees.next().transpose()? {
            None => Ok(tree),
            Some(_) => Err(Error::new("the text holds more than one tree")),
        }
    }
}

fn detect(input: &mut Input) -> Result<Form> {
    if skip_filler(input)? == Some(b'(') {
        return Ok(Form::Newick);
    }
    let kind = Kind::of(input)?;
    if kind == Kind::Nexus {
        return Ok(Form::Nexus(TreesBlocks::default()));
    }
    let head = input.peek(1)?;
    let heading: usize = lines(head).take_while(|line| is_heading(line)).map(<[u8]>::len).sum();
    let first = lines(&head[heading..]).next().unwrap_or_default().trim_ascii();
    let is_lone_tip = memchr::memchr(b';', first).is_some_and(|at| at + 1 == first.len());
    if first.starts_with(b"(") || kind == Kind::Tree || (heading == 0 && is_lone_tip) {
        input.advance(heading);
        return Ok(Form::Newick);
    }
    Err(kind.mismatch(input, "a tree"))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n' || byte == b'\r')
}

/// A `#` remark, or the counts that PHYLIP and PAML put before their trees.
fn is_heading(line: &[u8]) -> bool {
    let is_remark = line.starts_with(b"#") && !line.trim_ascii_end().ends_with(b";");
    is_remark || line.iter().all(|b| b.is_ascii_digit() || b.is_ascii_whitespace())
}

fn skip_to_newick(input: &mut Input) -> Result<bool> {
    // `cat` leaves the byte-order marks of later files in the stream.
    const MARK: &[u8] = "\u{feff}".as_bytes();
    while skip_filler(input)?.is_some() {
        if !input.peek(MARK.len())?.starts_with(MARK) {
            return Ok(true);
        }
        input.advance(MARK.len());
    }
    Ok(false)
}
