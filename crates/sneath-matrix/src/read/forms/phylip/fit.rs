//! Finding one PHYLIP row, which may be wrapped over several lines.
//!
//! Its name ends at a tab, after the last word that is no number, or, while the file keeps to
//! them, after ten columns. Nothing looser is tried, or a row with a number too many would be read
//! as a longer name.

use sneath_error::{Error, Result};
use sneath_io::limits::{MAX_NAME_BYTES, excerpt};

use super::RowFinder;
use crate::read::fault::{not_a_number, too_few_rows};
use crate::read::shape::Shape;
use crate::read::text::{Line, Lines, TEXT, parse_cell, words};
use crate::write::PHYLIP_WIDTH;

/// Where one row lies.
pub(super) struct Fit {
    pub name_end: usize,
    /// The words of the first line that the name takes, or starts.
    pub name_words: usize,
    /// A distance that follows the name with no blank between.
    pub touching: Option<f64>,
    pub lines: usize,
    is_strict: bool,
}

impl RowFinder {
    /// Row `taxon`, if it starts `ahead` lines on.
    pub(super) fn fit(
        &mut self,
        lines: &mut Lines,
        ahead: usize,
        taxon: usize,
    ) -> Result<Option<Fit>> {
        let wanted = self.wanted(taxon);
        let line = lines.peek(ahead)?.filter(|&line| !self.is_comment(line, taxon));
        let Some(line) = line else { return Ok(None) };
        let cells = line.values().len();
        for mut fit in self.name_ends(line).map(|end| self.split(line, end?)).into_iter().flatten()
        {
            let mut found = cells - fit.name_words + usize::from(fit.touching.is_some());
            fit.lines += wrapped_lines(lines, ahead + 1, &mut found, wanted)?;
            if found == wanted {
                self.is_strict &= fit.is_strict;
                return Ok(Some(fit));
            }
        }
        Ok(None)
    }

    /// Where the name on `line` may end, the likeliest first.
    fn name_ends(&self, line: Line) -> [Option<usize>; 3] {
        let text = line.text();
        let after_words = words(text).nth(line.text_cells().max(1) - 1).map(|word| word.end);
        let Some(tab) = first_tab(line) else {
            let strict = self.is_strict.then_some(text.len().min(PHYLIP_WIDTH));
            return [after_words, strict, self.uses_tabs.then_some(text.len())];
        };
        let precedes_decimals = |&end: &usize| end < tab && text[end..tab].contains(&self.mark);
        [Some(tab), after_words.filter(precedes_decimals), None]
    }

    /// The first line of a row, if only distances follow `name_end`.
    fn split(&self, line: Line, name_end: usize) -> Option<Fit> {
        let (name, rest) = line.text().split_at(name_end);
        let (name_words, first) = (words(name).count(), words(rest).next());
        if name_words < line.text_cells().max(1) {
            return None;
        }
        let is_strict = name_end <= PHYLIP_WIDTH
            && first.as_ref().is_none_or(|word| name_end + word.start >= PHYLIP_WIDTH);
        let touching = match first {
            Some(word) if word.start == 0 && !name.last()?.is_ascii_whitespace() => {
                Some(self.touching(&rest[word])?)
            }
            _ => None,
        };
        Some(Fit { name_end, name_words, touching, lines: 1, is_strict })
    }

    /// Digits alone are more likely the end of a long name, which only a square would show up.
    fn touching(&self, word: &[u8]) -> Option<f64> {
        let is_likely = self.shape == Shape::Square || word.contains(&self.mark);
        Some(parse_cell(word, self.mark).0).filter(|&value| is_likely && value != TEXT)
    }

    /// Why the next line is not row `taxon`.
    #[cold]
    pub(super) fn misfit(&self, lines: &mut Lines, taxon: usize) -> Result<Error> {
        let (size, wanted) = (self.size, self.wanted(taxon));
        let Some(line) = lines.peek(0)? else {
            return Ok(lines.error_at_end(too_few_rows(size, taxon)));
        };
        let (text, values, number) = (line.text(), line.values(), line.number());
        if count(text).is_some() {
            return Ok(line.error(too_few_rows(size, taxon)));
        }
        let name_words = match first_tab(line) {
            Some(tab) => words(&text[..tab]).count(),
            None if values.len() == wanted + 1 => 1,
            None => 1 + values[1..].iter().take_while(|&&value| value == TEXT).count(),
        };
        let name = words(text).nth(name_words - 1).map_or(text, |word| &text[..word.end]);
        let name = excerpt(name.trim_ascii());
        let text_cell = words(text).zip(values).skip(name_words).find(|&(_, &value)| value == TEXT);
        if let Some((word, _)) = text_cell {
            return Ok(not_a_number(&text[word], &format!("in row {name}")).at_line(number));
        }
        let mut found = values.len() - name_words;
        let may_be_name = found > wanted && first_tab(line).is_none();
        wrapped_lines(lines, 1, &mut found, wanted)?;
        let need = match taxon {
            0 => "no shape fits that".to_owned(),
            _ => format!("it needs {wanted} in {}", self.shape),
        };
        let message =
            format!("row {name} has {found} distances, but {need} with a count of {size}");
        let mut error = Error::new(message).at_line(number);
        if may_be_name {
            error = error.help("a name that ends in a number needs a tab after it");
        }
        Ok(error)
    }
}

/// Adds lines of bare numbers, from `ahead` on, until `found` reaches `wanted`; returns how many.
fn wrapped_lines(
    lines: &mut Lines,
    ahead: usize,
    found: &mut usize,
    wanted: usize,
) -> Result<usize> {
    let mut count = 0;
    while *found < wanted
        && let Some(line) = lines.peek(ahead + count)?.filter(|line| line.text_cells() == 0)
    {
        *found += line.values().len();
        count += 1;
    }
    Ok(count)
}

/// The first tab between two words, if it is near enough to end a name.
pub(super) fn first_tab(line: Line) -> Option<usize> {
    let text = line.text().trim_ascii();
    let indent = line.text().len() - line.text().trim_ascii_start().len();
    memchr::memchr(b'\t', &text[..text.len().min(MAX_NAME_BYTES + 1)]).map(|tab| indent + tab)
}

/// The number of taxa, if `line` is a PHYLIP count, which some programs write twice.
pub(crate) fn count(line: &[u8]) -> Option<usize> {
    let mut words = words(line).map(|word| &line[word]);
    let first = words.next().filter(|word| word.iter().all(u8::is_ascii_digit))?;
    let is_alone = words.next().is_none_or(|second| second == first) && words.next().is_none();
    is_alone.then(|| str::from_utf8(first).ok()?.parse().ok())?
}
