//! Trees as unparsed text, and work on a stream of them with several threads.

use std::sync::Arc;

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_machine::parallel::map_ordered;

use super::Translation;
use crate::weight::Weight;
use crate::{Tree, newick};

/// Small trees go to a thread in batches of this much text, so a small input starts none.
const BATCH_BYTES: usize = 1 << 16;

/// The text of one tree, and where it came from.
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) text: Vec<u8>,
    pub(super) translation: Option<Arc<Translation>>,
    pub(super) weight: Option<Weight>,
    pub(super) file: Arc<str>,
    pub(super) line: u64,
    pub(super) number: usize,
}

impl Source {
    /// The tree.
    pub fn parse(&self) -> Result<Tree> {
        let tree = newick::parse(&self.text, self.line, self.translation.as_deref(), self.weight);
        tree.map_err(|error| error.in_file(&self.file))
    }

    /// The name of the input.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The tree's place in its input, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Places an error about this tree: its file, its line and, after the first, its number.
    pub fn locate(&self, error: Error) -> Error {
        let error = match self.number {
            1 => error,
            number => error.about(format_args!("tree {number}")),
        };
        error.in_file(&self.file).at_line(self.line)
    }
}

/// Parses each tree and applies `work` to it, on several threads, and hands the results to
/// `consume` in order. An error of `work` is given its tree's place.
///
/// ```
/// let input = sneath_io::Input::from_bytes("two.nwk", "(A,B); (A,B,C);")?;
/// let mut sizes = Vec::new();
/// let sources = sneath_tree::Reader::sources(input);
/// sneath_tree::map_trees(sources, |tree| Ok(tree.tips().count()), |n| Ok(sizes.push(n)))?;
/// assert_eq!(sizes, [2, 3]);
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub fn map_trees<T: Send>(
    sources: impl Iterator<Item = Result<Source>> + Send,
    work: impl Fn(Tree) -> Result<T> + Sync,
    mut consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    map_sources(sources, work, |_, result| consume(result))
}

/// As [`map_trees`], for a `consume` that must know which tree a result belongs to.
pub fn map_sources<T: Send>(
    sources: impl Iterator<Item = Result<Source>> + Send,
    work: impl Fn(Tree) -> Result<T> + Sync,
    mut consume: impl FnMut(&Source, T) -> Result<()> + Send,
) -> Result<()> {
    let batches = sources.batching(|sources| {
        let mut bytes = 0;
        let has_room = |source: &Result<Source>| {
            bytes += source.as_ref().map_or(BATCH_BYTES, |source| source.text.len());
            bytes < BATCH_BYTES
        };
        let batch = sources.take_while_inclusive(has_room).collect_vec();
        (!batch.is_empty()).then_some(Ok(batch))
    });
    let work_on = |source: Result<Source>| {
        let mut source = source?;
        let tree = source.parse()?;
        source.text = Vec::new();
        let result = work(tree).map_err(|error| source.locate(error))?;
        Ok((source, result))
    };
    map_ordered(
        batches,
        |batch| batch.into_iter().map(work_on).collect::<Result<Vec<_>>>(),
        |results| results.into_iter().try_for_each(|(source, result)| consume(&source, result)),
    )
}
