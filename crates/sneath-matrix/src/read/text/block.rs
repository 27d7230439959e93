//! A block of whole lines with their cells parsed.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use sneath_io::table::{Dialect, Splitter};
use sneath_io::{Error, Result};

use super::cells::{Cells, Decimals, Summary, TEXT};
use super::runs::OVERREAD;

/// The end of the line with which a tool marks its output as unfinished.
const FAILURE_NOTICE: &[u8] = b" failed: the output above is incomplete";

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How lines are parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Syntax {
    /// A blank stands for any run of blanks and tabs.
    pub delimiter: u8,
    /// The decimal mark.
    pub mark: u8,
    /// One more symbol for a missing distance.
    pub missing: u8,
    /// Whether cells may be in double quotes.
    pub quoted: bool,
    /// For the long form, which parses nothing else: the columns of the first name and the distance.
    pub pair_columns: Option<(usize, usize)>,
}

impl Syntax {
    /// Numbers and words parted by white space.
    pub const WORDS: Self =
        Self { delimiter: b' ', mark: b'.', missing: b'?', quoted: false, pair_columns: None };

    pub fn splitter(self) -> Splitter {
        Splitter::new(Dialect { delimiter: self.delimiter })
    }
}

impl Default for Syntax {
    fn default() -> Self {
        Self::WORDS
    }
}

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    block: &'a Block,
    span: &'a Span,
}

impl<'a> Line<'a> {
    #[inline]
    pub fn number(self) -> u64 {
        self.block.first_line + u64::from(self.span.line)
    }

    #[inline]
    pub fn text(self) -> &'a [u8] {
        &self.block.text[widen(&self.span.text)]
    }

    /// One value for each cell, names included; in the long form, the distance alone.
    #[inline]
    pub fn values(self) -> &'a [f64] {
        &self.block.values[widen(&self.span.values)]
    }

    /// The names of a line of the long form.
    #[inline]
    pub fn names(self) -> [&'a [u8]; 2] {
        let [start, middle, end] = self.span.names.map(|offset| offset as usize);
        [&self.block.names[start..middle], &self.block.names[middle..end]]
    }

    /// How many cells lie up to and including the last that is text.
    #[inline]
    pub fn text_cells(self) -> usize {
        self.span.summary.text_cells as usize
    }

    /// Whether every cell after the first `skipped` is missing or an ordinary distance.
    #[inline]
    pub fn is_plain_after(self, skipped: usize) -> bool {
        self.span.summary.odd_cells as usize <= skipped
    }

    #[inline]
    pub fn decimals(self) -> Decimals {
        self.span.summary.decimals
    }

    /// Whether the input ends in this line, without a line end.
    #[inline]
    pub fn is_unfinished(self) -> bool {
        self.span.text.end as usize == self.block.extent.end
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::new(message).at_line(self.number())
    }
}

/// Where the words of `text`, parted by blanks and tabs, lie.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut start = 0;
    let pieces = text.split(|&byte| byte == b' ' || byte == b'\t').map(move |piece| {
        let word = start..start + piece.len();
        start = word.end + 1;
        word
    });
    pieces.filter(|word| !word.is_empty())
}

#[derive(Debug, Default)]
struct Span {
    line: u32,
    text: Range<u32>,
    values: Range<u32>,
    names: [u32; 3],
    summary: Summary,
}

#[inline]
fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// Its buffers are used again for later blocks.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub text: Vec<u8>,
    /// The part of `text` that is input.
    pub extent: Range<usize>,
    pub first_line: u64,
    /// What the lines were last parsed with.
    pub syntax: Syntax,
    spans: Vec<Span>,
    values: Vec<f64>,
    names: Vec<u8>,
}

impl Block {
    #[inline]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn line(&self, index: usize) -> Line<'_> {
        Line { block: self, span: &self.spans[index] }
    }

    /// Every syntax finds the same lines, so a block can be parsed again while it is being read.
    pub fn parse(&mut self, syntax: Syntax, level: Level) -> Result<()> {
        self.syntax = syntax;
        self.spans.clear();
        self.values.clear();
        self.names.clear();
        self.text.resize(self.text.len().max(self.extent.end + OVERREAD), 0);
        self.text[self.extent.end] = b'\n';
        dispatch!(level, simd => self.parse_lines(simd))
    }

    #[inline(always)]
    fn parse_lines<S: Simd>(&mut self, simd: S) -> Result<()> {
        let Self { text, extent, syntax, spans, values, names, .. } = self;
        let mut splitter = syntax.splitter();
        let (mut start, mut line) = (extent.start, 0);
        for end in memchr::memchr2_iter(b'\n', b'\r', &text[extent.start..=extent.end]) {
            // `cat` leaves the byte-order marks of later files in the stream.
            let mark =
                if text[start..].starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
            let whole = start + mark..extent.start + end;
            start = whole.end + 1;
            let content = &text[whole.clone()];
            if content.ends_with(FAILURE_NOTICE) {
                let message =
                    format!("the input is cut short: {}", String::from_utf8_lossy(content));
                return Err(Error::new(message).at_line(self.first_line + u64::from(line)));
            }
            if !content.trim_ascii_start().is_empty() {
                let first_value = values.len() as u32;
                let mut span =
                    Span { line, text: whole.start as u32..whole.end as u32, ..Span::default() };
                match syntax.pair_columns {
                    Some(columns) => {
                        let (distance, decimals);
                        (span.names, distance, decimals) = split_pair(
                            text,
                            whole.clone(),
                            columns,
                            syntax.mark,
                            &mut splitter,
                            names,
                        );
                        values.push(distance);
                        span.summary.decimals = decimals;
                    }
                    None => {
                        let mut cells = Cells::new(values, *syntax);
                        if let Some(left) = split_head(content, *syntax, &mut splitter, &mut cells)
                        {
                            cells.extend(simd, text, whole.end - left..whole.end);
                        }
                        span.summary = cells.summary;
                    }
                }
                span.values = first_value..values.len() as u32;
                spans.push(span);
            }
            line += u32::from(!text[whole.end..].starts_with(b"\r\n"));
        }
        Ok(())
    }
}

/// Takes the first cell and any up to the last quote; returns how many bytes of cells are left.
#[inline]
fn split_head(
    line: &[u8],
    syntax: Syntax,
    splitter: &mut Splitter,
    cells: &mut Cells,
) -> Option<usize> {
    if !syntax.quoted {
        let first = words(line).next()?;
        cells.push(&line[first.clone()]);
        return Some(line.len() - first.end);
    }
    let unquoted = line.len() - memchr::memrchr(b'"', line).unwrap_or(0);
    let mut rest = line;
    loop {
        let (cell, after) = splitter.first_cell(rest);
        cells.push(cell);
        rest = after?;
        if rest.len() < unquoted {
            return Some(rest.len());
        }
    }
}

/// Copies the two names of a line to `names`, and parses its distance.
#[inline]
fn split_pair(
    text: &[u8],
    line: Range<usize>,
    (first_name, distance): (usize, usize),
    mark: u8,
    splitter: &mut Splitter,
    names: &mut Vec<u8>,
) -> ([u32; 3], f64, Decimals) {
    let mut offsets = [names.len() as u32; 3];
    let mut rest = &text[line];
    for column in 0..distance {
        let (cell, Some(after)) = splitter.first_cell(rest) else {
            return (offsets, TEXT, Decimals::default());
        };
        if let which @ (0 | 1) = column.wrapping_sub(first_name) {
            names.extend_from_slice(cell);
            offsets[which + 1..].fill(names.len() as u32);
        }
        rest = after;
    }
    let (value, decimals) = super::parse_cell(splitter.first_cell(rest).0, mark);
    (offsets, value, decimals)
}
