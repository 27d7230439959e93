//! Distances written as they are measured: threads take blocks of rows, and no matrix is held.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use sneath_error::{Error, ErrorKind, Result};
use sneath_io::Progress;
use sneath_machine::Spares;
use sneath_machine::parallel::map_ordered;

use super::list::List;
use super::{Digits, Format, Layout};
use crate::pairs::{Closeness, Coverage, Pair, close_pairs};
use crate::{DistanceSource, Taxa};

/// What is written of a source.
#[derive(Clone, Copy, Debug)]
pub enum Content {
    /// Every distance. The long form has the shared sites too.
    All(Format),
    /// A list of the close pairs. Their distances count as they are printed.
    Close(Closeness),
}

/// The samples that a [`Stream`] writes about.
#[derive(Clone, Copy, Debug)]
pub struct Samples<'a> {
    /// Those of the source.
    pub taxa: &'a Taxa,
    /// If there are any, the rows are these, and the source numbers them after its taxa.
    pub queries: Option<&'a Taxa>,
    /// Which of them all a list marks as poor. Empty if none is.
    pub poor: &'a [bool],
}

/// A stretch of the output. Stretches that follow each other join into the whole.
#[derive(Clone, Debug)]
pub struct Part {
    /// The rows, counted from 0.
    pub rows: Range<usize>,
    /// Whether the header comes before them.
    pub is_first: bool,
    /// Whether the footer comes after them.
    pub is_last: bool,
}

/// The text of the distances among some samples, for one source or for many replicates.
///
/// ```
/// use std::sync::Arc;
///
/// use sneath_matrix::Matrix;
/// use sneath_matrix::write::{Content, Digits, Format, Samples, Stream};
///
/// let source: Arc<Matrix> = Arc::new(Matrix::from_lower(["a", "b"], &[2.0])?);
/// let samples = Samples { taxa: &source.taxa, queries: None, poor: &[] };
/// let stream = Stream::new(samples, Content::All(Format::Lower), Digits::Fixed(0))?;
/// let mut text = Vec::new();
/// stream.write(&mut text, 0..1, |_| Ok(source.clone()), stream.whole(), None)?;
/// assert_eq!(text, b"2\na\nb\t2\n");
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub struct Stream<'a> {
    /// The source's numbers of the rows.
    rows: Range<usize>,
    columns: usize,
    text: Text<'a>,
}

enum Text<'a> {
    Matrix(Layout<'a>),
    Pairs(List<'a>),
    Close(List<'a>, Closeness),
}

impl<'a> Stream<'a> {
    /// With queries, the format must be long, TSV or CSV.
    pub fn new(samples: Samples<'a>, content: Content, digits: Digits) -> Result<Self> {
        let Samples { taxa, queries, poor } = samples;
        let list = |Closeness { max_distance: within, nearest }| {
            let coverage =
                Coverage { queries: queries.is_some(), spanning: false, nearest, within };
            List { taxa, queries, poor, digits, coverage: coverage.to_string() }
        };
        let text = match (content, queries) {
            (Content::Close(closeness), _) => {
                let max_distance = closeness.max_distance.map(|limit| digits.reach(limit));
                Text::Close(list(closeness), Closeness { max_distance, ..closeness })
            }
            (Content::All(Format::Long), _) => Text::Pairs(list(Closeness::default())),
            (Content::All(format), None) => Text::Matrix(Layout::new(taxa, format, digits)),
            (Content::All(format), Some(queries)) => {
                Text::Matrix(Layout::rectangle(queries, taxa, format, digits).ok_or_else(|| {
                    Error::new("this format cannot hold queries").because(ErrorKind::Request)
                })?)
            }
        };
        let rows = queries.map_or(0..taxa.len(), |queries| taxa.len()..taxa.len() + queries.len());
        Ok(Self { rows, columns: taxa.len(), text })
    }

    /// All rows, with the header and the footer.
    pub fn whole(&self) -> Part {
        Part { rows: 0..self.rows.len(), is_first: true, is_last: true }
    }

    /// What row `row` costs, compared with the others.
    pub fn work(&self, row: usize) -> usize {
        self.columns(self.rows.start + row).len() + 1
    }

    /// Writes `part` of each data set of `numbers`, all threads sharing one stream of blocks.
    /// Number 0 starts a file, and the others follow it.
    pub fn write<'p, S: DistanceSource + Send>(
        &self,
        out: &mut (impl Write + Send),
        numbers: Range<usize>,
        source: impl Fn(usize) -> Result<Arc<S>> + Sync,
        part: Part,
        progress: impl Into<Option<&'p Progress>>,
    ) -> Result<()> {
        let unwatched = Progress::default();
        let progress = progress.into().unwrap_or(&unwatched);
        let rows = self.rows.start + part.rows.start..self.rows.start + part.rows.end;
        let work = |rows: Range<usize>| rows.map(|row| self.columns(row).len() as u64 + 1).sum();
        progress.start("measuring", numbers.len() as u64 * work(rows.clone()));
        let jobs =
            numbers.map(|number| Ok((number, source(number)?))).map_ok(|(number, source)| {
                // A part with no rows may still have the header or the footer to write.
                let blocks =
                    source.row_blocks(rows.clone()).into_iter().pad_using(1, |_| rows.clone());
                blocks.map(move |block| (number, Arc::clone(&source), block))
            });
        let (texts, workspaces) = (Spares::<Vec<u8>>::default(), Spares::default());
        let format_block = |(number, source, block): (usize, Arc<S>, Range<usize>)| {
            let (mut text, mut workspace) = (texts.take(), workspaces.take());
            text.clear();
            match &self.text {
                _ if !part.is_first || block.start != rows.start => {}
                Text::Matrix(layout) if number == 0 => layout.header(&mut text),
                Text::Matrix(layout) => layout.later_header(&mut text),
                Text::Pairs(list) | Text::Close(list, _) => list.header(&mut text),
            }
            self.format(&mut text, &*source, block.clone(), &mut workspace)?;
            if let (Text::Matrix(layout), true) =
                (&self.text, part.is_last && block.end == rows.end)
            {
                layout.footer(&mut text);
            }
            workspaces.give(workspace);
            progress.advance(work(block));
            Ok(text)
        };
        map_ordered(jobs.flatten_ok(), format_block, |text| {
            out.write_all(&text)?;
            texts.give(text);
            Ok(())
        })
    }

    /// Whether each pair comes once, in the row of its later sample.
    fn is_halved(&self) -> bool {
        let wants_nearest = matches!(self.text, Text::Close(_, Closeness { nearest: Some(_), .. }));
        self.rows.start == 0 && !wants_nearest
    }

    /// The samples that the source's sample `row` is measured against.
    fn columns(&self, row: usize) -> Range<usize> {
        match &self.text {
            Text::Matrix(layout) => layout.columns(row - self.rows.start),
            // A lone sample is in no pair but its own.
            _ if self.is_halved() && self.columns > 1 => 0..row,
            _ => 0..self.columns,
        }
    }

    fn format<S: DistanceSource>(
        &self,
        text: &mut Vec<u8>,
        source: &S,
        rows: Range<usize>,
        workspace: &mut S::Workspace,
    ) -> Result<()> {
        let columns = |row| self.columns(row);
        // With the earlier sample first, a list reads back in its own order.
        let is_halved = self.is_halved();
        let turned =
            |pair: Pair| if is_halved { Pair { a: pair.b, b: pair.a, ..pair } } else { pair };
        match &self.text {
            Text::Matrix(layout) => source.rows(rows, columns, workspace, |row| {
                layout.row(text, row.sample - self.rows.start, row.distances);
            }),
            Text::Pairs(list) => source.rows(rows, columns, workspace, |row| {
                for other in 0..row.distances.len() {
                    list.pair(text, turned(Pair::in_row(row, other, other)));
                }
            }),
            Text::Close(list, closeness) => {
                let pairs = close_pairs(source, rows.clone(), *closeness, workspace)?;
                let mut pairs = pairs.into_iter().peekable();
                for row in rows {
                    if row >= self.columns && pairs.peek().is_none_or(|pair| pair.a != row) {
                        list.unmatched(text, row);
                    }
                    let own = pairs.peeking_take_while(|pair| pair.a == row);
                    own.for_each(|pair| list.pair(text, turned(pair)));
                }
                Ok(())
            }
        }
    }
}
