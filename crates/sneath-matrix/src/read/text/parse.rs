//! Parsing the lines of a block.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use sneath_error::Result;
use sneath_io::table::Splitter;
use sneath_io::unfinished::check_not_failed;

use super::block::{Block, Span, words};
use super::cells::{CellParser, Decimals, TEXT, parse_cell, parse_short};
use super::runs::{OVERREAD, WINDOW, delimiters};
use super::syntax::{PairColumns, Syntax};

impl Block {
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
        let mut parser =
            Parser { text, syntax: *syntax, splitter: syntax.splitter(), values, names };
        let (mut start, mut line) = (extent.start, 0);
        while start < extent.end {
            let end = start + line_length(simd, &text[start..]);
            let content = &text[start..end];
            let number = self.first_line + u64::from(line);
            check_not_failed(content).map_err(|error| error.at_line(number))?;
            if !content.trim_ascii_start().is_empty() {
                // Filled in place: copying a span that has just been written stalls the CPU.
                let index = spans.len();
                spans.push(Span { line, ..Span::default() });
                parser.parse(simd, start..end, &mut spans[index]);
            }
            (start, line) = (end + 1, line + 1);
        }
        Ok(())
    }
}

/// The length of the first line of `text`, which a line end and padding close. A pair fits in one
/// vector, and a call to search for its end would cost as much as parsing it.
#[inline(always)]
fn line_length<S: Simd>(simd: S, text: &[u8]) -> usize {
    match u8x64::from_slice(simd, &text[..WINDOW]).simd_eq(b'\n').to_bitmask() {
        0 => memchr::memchr(b'\n', text).unwrap_or(text.len()),
        ends => ends.trailing_zeros() as usize,
    }
}

/// Appends the values, and the names of the long form, of one line after another.
struct Parser<'a> {
    text: &'a [u8],
    syntax: Syntax,
    splitter: Splitter,
    values: &'a mut Vec<f64>,
    names: &'a mut Vec<u8>,
}

impl Parser<'_> {
    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, line: Range<usize>, span: &mut Span) {
        span.text = line.start as u32..line.end as u32;
        span.values.start = self.values.len() as u32;
        if let Some(columns) = self.syntax.pair_columns {
            let (distance, decimals) = match self.plain_pair(simd, &line, columns, span) {
                Some(parsed) => parsed,
                None => self.any_pair(line, columns, span),
            };
            span.summary.decimals = decimals;
            self.values.push(distance);
        } else {
            let mut cells = CellParser::new(self.values, self.syntax);
            let head =
                split_head(&self.text[line.clone()], self.syntax, &mut self.splitter, &mut cells);
            if let Some(left) = head {
                cells.extend(simd, self.text, line.end - left..line.end);
            }
            span.summary = cells.summary;
        }
        span.values.end = self.values.len() as u32;
    }

    /// The distance of a short line whose names need no unquoting or trimming.
    #[inline(always)]
    fn plain_pair<S: Simd>(
        &self,
        simd: S,
        line: &Range<usize>,
        columns: PairColumns,
        span: &mut Span,
    ) -> Option<(f64, Decimals)> {
        let Syntax { delimiter, mark, .. } = self.syntax;
        let text = &self.text[line.start..];
        let bytes = u8x64::from_slice(simd, text.get(..WINDOW)?);
        let line_end = 1_u64.checked_shl(line.len() as u32).unwrap_or(0);
        let ends =
            (delimiters(bytes, delimiter).to_bitmask() & line_end.wrapping_sub(1)) | line_end;
        let after_first = ends & ends.wrapping_sub(1);
        let after_second = after_first & after_first.wrapping_sub(1);
        let [a, b, end] = [ends, after_first, after_second].map(|ends| ends.trailing_zeros());
        let padding_or_quotes = (bytes.simd_le(b' ') | bytes.simd_eq(b'"')).to_bitmask() & !ends;
        if columns.distance != 2
            || end == u64::BITS
            || padding_or_quotes.trailing_zeros() < end
            || ends & (ends << 1 | 1) != 0
        {
            return None;
        }
        let start = line.start as u32;
        span.names = [start..start + a, start + a + 1..start + b];
        let (cell, length) = (&text[b as usize + 1..], (end - b - 1) as usize);
        Some(match parse_short(cell, length, mark) {
            Some((value, count)) => (value, Decimals::of(count, value)),
            None => parse_cell(&cell[..length], mark),
        })
    }

    /// The distance of any line; its names are copied.
    fn any_pair(
        &mut self,
        line: Range<usize>,
        columns: PairColumns,
        span: &mut Span,
    ) -> (f64, Decimals) {
        let mut rest = &self.text[line];
        span.has_copied_names = true;
        for column in 0..columns.distance {
            let (cell, Some(after)) = self.splitter.first_cell(rest) else {
                return (TEXT, Decimals::default());
            };
            if let Some(name) = span.names.get_mut(column.wrapping_sub(columns.first_name)) {
                *name = self.names.len() as u32..(self.names.len() + cell.len()) as u32;
                self.names.extend_from_slice(cell);
            }
            rest = after;
        }
        parse_cell(self.splitter.first_cell(rest).0, self.syntax.mark)
    }
}

/// Takes the first cell and any up to the last quote; returns how many bytes of cells are left.
#[inline]
fn split_head(
    line: &[u8],
    syntax: Syntax,
    splitter: &mut Splitter,
    cells: &mut CellParser,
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

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::prelude::*;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Runs of one spelling, broken now and then by any other.
    fn random_cells(random: &mut ChaCha8Rng) -> Vec<String> {
        let mut cells = vec!["name".to_owned()];
        for _ in 0..random.random_range(1..6) {
            let (whole, decimals) =
                (random.random_range(1..10), random.random_range(-5..18).max(0));
            for _ in 0..random.random_range(1..200) {
                let mut digits = |count| (0..count).map(|_| random.random_range(0..10)).join("");
                let number = format!("{}.{}", digits(whole), digits(decimals));
                let number = if decimals == 0 {
                    &number[random.random_range(0..whole) as usize..]
                } else {
                    &number
                };
                let odd = ["NA", "-0", "1e-3", "0.1x", "/.5", "0.:", ".5", "-2.5", "1.2.3", "é"];
                let odd = odd.choose(random).filter(|_| random.random_ratio(1, 60));
                cells.push(odd.map_or(number.trim_end_matches('.'), |odd| odd).to_owned());
            }
        }
        cells
    }

    #[test]
    fn every_level_parses_what_the_standard_library_does() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let styles = [(b' ', " ", "."), (b' ', "\t  ", "."), (b',', ", ", "."), (b';', ";", ",")];
        for (delimiter, separator, mark) in styles.into_iter().cycle().take(200) {
            let cells = random_cells(&mut random);
            let value =
                |cell: &String| cell.replace("NA", "NaN").parse().map_or(TEXT, |v: f64| v + 0.0);
            let expected = cells.iter().map(|cell| value(cell).to_bits()).collect_vec();
            let text = cells.join(separator).replace('.', mark).into_bytes();
            let (mark, quoted) = (mark.as_bytes()[0], delimiter != b' ');
            let mut block = Block { extent: 0..text.len(), text, ..Block::default() };
            for (name, level) in sneath_machine::simd::levels() {
                block.parse(Syntax { delimiter, mark, quoted, ..Syntax::WORDS }, level).unwrap();
                let found =
                    block.line(0).values().iter().map(|value| value.to_bits()).collect_vec();
                assert!(found == expected, "{name}: {cells:?}");
            }
        }
    }
}
