//! Streams of trees, in Newick or Nexus.

mod between;
mod nexus;
mod source;
#[cfg(test)]
mod tests;

use std::str::FromStr;
use std::sync::Arc;

use sneath_error::{Error, Result};
use sneath_io::unfinished::refuse_failure_notice;
use sneath_io::{Input, Kind};

use crate::weight::Weight;
use crate::{Tree, newick};
use between::{Between, is_heading, skip_comments};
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
    Newick(Between),
    Nexus(Box<TreesBlocks>),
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
        let (input, mut weight) = (&mut self.input, None);
        if let Form::Undetected = self.form {
            self.form = detect(input, &mut weight)?;
        }
        let (found, kind) = match &mut self.form {
            Form::Undetected | Form::Finished => return Ok(None),
            Form::Newick(between) => (between.skip_to_tree(input, &mut weight)?, Kind::Empty),
            Form::Nexus(blocks) => (blocks.skip_to_tree(input, &mut weight)?, Kind::Nexus),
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
        let mut source =
            Source { text, translation: None, weight, file, line, number: self.trees_read };
        if let Form::Nexus(blocks) = &mut self.form {
            blocks.translate(&mut source);
        }
        Ok(Some(source))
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

fn detect(input: &mut Input, weight: &mut Option<Weight>) -> Result<Form> {
    let newick = Ok(Form::Newick(Between::default()));
    if skip_comments(input, weight)? == Some(b'(') {
        return newick;
    }
    let kind = Kind::of(input)?;
    let lines = input.peek(1)?.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.clone().next().unwrap_or_default();
    let is_lone_tip = memchr::memchr(b';', first).is_some_and(|at| at + 1 == first.len());
    // A lone tip may be called `#NEXUS_1`.
    let has_block = || {
        let mut starts = lines.clone().flat_map(|line| line.windows(5));
        starts.any(|start| start.eq_ignore_ascii_case(b"begin"))
    };
    let content = lines.clone().find(|line| !is_heading(line)).unwrap_or_default();
    match kind {
        Kind::Nexus if !is_lone_tip || has_block() => Ok(Form::Nexus(Box::default())),
        _ if kind == Kind::Tree || is_lone_tip || content.starts_with(b"(") => newick,
        _ => Err(kind.mismatch(input, "a tree")),
    }
}
