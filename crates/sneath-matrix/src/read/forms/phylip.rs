//! PHYLIP: a count, then a name and its distances for each taxon.
//!
//! The file says neither its shape nor where a name ends. The shape is the one that the first rows
//! fit. A name then ends wherever leaves its row the right number of distances: at a tab, after
//! the last word that is no number, or, while the file keeps to them, after ten columns.

use sneath_io::limits::excerpt;
use sneath_io::{Error, Result};

use super::detect::{count, is_remark};
use crate::read::builder::{Builder, Row};
use crate::read::fault::{Fault, not_a_number};
use crate::read::shape::Shape;
use crate::read::text::{Line, Lines, TEXT, parse_cell, words};
use crate::write::PHYLIP_WIDTH;

/// Those with a diagonal come first, since its zeros confirm them.
const SHAPES: [Shape; 5] = [
    Shape::Square,
    Shape::Lower { diagonal: true },
    Shape::Upper { diagonal: true },
    Shape::Lower { diagonal: false },
    Shape::Upper { diagonal: false },
];
const TRIAL_ROWS: usize = 3;

/// Reads the matrix whose count is the next line.
pub(super) fn read(lines: &mut Lines, size: usize, builder: &mut Builder) -> Result<()> {
    let number = lines.peeked(0).map_or(1, Line::number);
    builder.check_size(size).map_err(|error| error.at_line(number))?;
    lines.advance(1);
    let mut rows = Rows::detect(lines, size)?;
    builder.expect_rows(rows.shape, size);
    for taxon in 0..size {
        let fit = rows.next(lines, taxon, builder)?;
        let outcome = builder.row(taxon, rows.gather(lines, 0, &fit));
        let number = lines.peeked(0).map_or(number, Line::number);
        lines.advance(fit.lines);
        outcome.map_err(|fault| rows.explain(fault, lines, builder).at_line(number))?;
    }
    rows.check_end(lines)
}

struct Rows {
    shape: Shape,
    size: usize,
    mark: u8,
    uses_tabs: bool,
    /// Whether every row so far has had its name, and no more, in the first ten columns.
    is_strict: bool,
    gathered: Vec<f64>,
}

/// Where one row lies.
struct Fit {
    name_end: usize,
    /// The words of the first line that the name takes, or starts.
    name_words: usize,
    /// A distance that follows the name with no blank between.
    touching: Option<f64>,
    /// Comments before the row are not counted.
    lines: usize,
}

impl Rows {
    fn detect(lines: &mut Lines, size: usize) -> Result<Self> {
        let mut uses_tabs = false;
        for ahead in 0..size.min(2) {
            uses_tabs |= lines.peek(ahead)?.is_some_and(|line| first_tab(line).is_some());
        }
        let mark = lines.syntax().mark;
        let rows =
            |shape| Self { shape, size, mark, uses_tabs, is_strict: true, gathered: Vec::new() };
        let mut best = (Shape::Square, (0, false));
        for shape in SHAPES {
            let score = rows(shape).trial(lines)?;
            if score > best.1 {
                best = (shape, score);
            }
        }
        Ok(rows(best.0))
    }

    /// How many of the first rows fit, and whether all of those have a zero diagonal.
    fn trial(&mut self, lines: &mut Lines) -> Result<(usize, bool)> {
        let (mut ahead, mut fitting, mut has_zeros) = (0, 0, true);
        while fitting < self.size.min(TRIAL_ROWS) {
            if let Some(fit) = self.fit(lines, ahead, fitting)? {
                let diagonal = self.shape.diagonal(fitting, self.size);
                let values = self.gather(lines, ahead, &fit).values;
                has_zeros &= !diagonal.is_some_and(|place| values[place].abs() > 0.0);
                (ahead, fitting) = (ahead + fit.lines, fitting + 1);
            } else if lines.peek(ahead)?.is_some_and(|line| is_remark(line.text())) {
                ahead += 1;
            } else {
                break;
            }
        }
        Ok((fitting, has_zeros && fitting > 0))
    }

    /// Finds the next row and takes its name.
    fn next(&mut self, lines: &mut Lines, taxon: usize, builder: &mut Builder) -> Result<Fit> {
        while lines.peek(0)?.is_some_and(|line| is_remark(line.text()) && !self.is_row(line, taxon))
        {
            lines.advance(1);
        }
        let Some(fit) = self.fit(lines, 0, taxon)? else { return Err(self.misfit(lines, taxon)?) };
        for (place, line) in (0..fit.lines).filter_map(|ahead| lines.peeked(ahead)).enumerate() {
            let mut decimals = line.decimals();
            if place == 0 {
                let name = line.text()[..fit.name_end].trim_ascii();
                builder.taxa.push(name).map_err(|error| error.at_line(line.number()))?;
            }
            // A line's own tally takes in numbers that end a name, and leaves out its first word.
            if (place == 0 && fit.name_words > line.text_cells().max(1))
                || (place > 0 && line.values().len() == 1)
            {
                let text = &line.text()[if place == 0 { fit.name_end } else { 0 }..];
                let last = text.trim_ascii_end().rsplit(u8::is_ascii_whitespace).next();
                decimals = parse_cell(last.unwrap_or_default(), self.mark).1;
            }
            builder.note_decimals(line, decimals)?;
        }
        Ok(fit)
    }

    fn wanted(&self, taxon: usize) -> usize {
        self.shape.columns(taxon, self.size).len()
    }

    /// Whether a line that starts like a comment ends in the distances of row `taxon`.
    fn is_row(&self, line: Line, taxon: usize) -> bool {
        let numbers = line.values().len() - line.text_cells();
        numbers > 0 && numbers == self.wanted(taxon)
    }

    /// Row `taxon`, if it starts `ahead` lines on.
    fn fit(&mut self, lines: &mut Lines, ahead: usize, taxon: usize) -> Result<Option<Fit>> {
        let wanted = self.wanted(taxon);
        let Some(line) = lines.peek(ahead)? else { return Ok(None) };
        if is_remark(line.text()) && !self.is_row(line, taxon) {
            return Ok(None);
        }
        let cells = line.values().len();
        let candidates = self.name_ends(line).map(|end| self.split(line, end?));
        for (mut fit, is_strict) in candidates.into_iter().flatten() {
            let mut found = cells - fit.name_words + usize::from(fit.touching.is_some());
            while found < wanted
                && let Some(next) = lines.peek(ahead + fit.lines)?.filter(|l| l.text_cells() == 0)
            {
                (found, fit.lines) = (found + next.values().len(), fit.lines + 1);
            }
            if found == wanted {
                self.is_strict &= is_strict;
                return Ok(Some(fit));
            }
        }
        Ok(None)
    }

    /// Where the name on `line` may end, the likeliest first.
    fn name_ends(&self, line: Line) -> [Option<usize>; 3] {
        let text = line.text();
        let after_words = words(text).nth(line.text_cells().max(1) - 1).map(|word| word.end);
        match first_tab(line) {
            // A tab ends the name, unless blanks part distances before it.
            Some(tab) => {
                let has_distances =
                    after_words.is_some_and(|end| end < tab && text[end..tab].contains(&self.mark));
                [Some(tab), after_words.filter(|_| has_distances), None]
            }
            None => {
                let strict = self.is_strict.then_some(text.len().min(PHYLIP_WIDTH));
                [after_words, strict, self.uses_tabs.then_some(text.len())]
            }
        }
    }

    /// The start of a row whose name ends at `name_end`, and whether that is strict PHYLIP.
    fn split(&self, line: Line, name_end: usize) -> Option<(Fit, bool)> {
        let text = line.text();
        let name_words = words(&text[..name_end]).count();
        if name_words < line.text_cells().max(1) {
            return None;
        }
        let first =
            words(&text[name_end..]).next().map(|word| name_end + word.start..name_end + word.end);
        let mut touching = None;
        if let Some(word) = first.clone().filter(|word| word.start == name_end)
            && !text[name_end - 1].is_ascii_whitespace()
        {
            // Digits alone are more likely the end of a long name, and only a square would tell.
            let is_likely = self.shape == Shape::Square || text[word.clone()].contains(&self.mark);
            touching = Some(parse_cell(&text[word], self.mark).0)
                .filter(|&value| is_likely && value != TEXT);
            touching?;
        }
        let is_strict =
            name_end <= PHYLIP_WIDTH && first.is_none_or(|word| word.start >= PHYLIP_WIDTH);
        Some((Fit { name_end, name_words, touching, lines: 1 }, is_strict))
    }

    /// The distances of a row, copied only if they are in pieces.
    fn gather<'a>(&'a mut self, lines: &'a Lines, ahead: usize, fit: &Fit) -> Row<'a> {
        let mut is_plain = fit.touching.is_none();
        self.gathered.clear();
        self.gathered.extend(fit.touching);
        for (place, line) in (0..fit.lines).filter_map(|at| lines.peeked(ahead + at)).enumerate() {
            let skipped = if place == 0 { fit.name_words } else { 0 };
            is_plain &= line.is_plain_after(skipped);
            if fit.lines == 1 && fit.touching.is_none() {
                return Row { values: &line.values()[skipped..], is_plain };
            }
            self.gathered.extend_from_slice(&line.values()[skipped..]);
        }
        Row { values: &self.gathered, is_plain }
    }

    /// Reads on for the name of a taxon that is still to come.
    #[cold]
    fn explain(&mut self, fault: Fault, lines: &mut Lines, builder: &mut Builder) -> Error {
        for taxon in builder.taxa.len()..=fault.taxa[1] {
            let Ok(fit) = self.next(lines, taxon, builder) else { break };
            lines.advance(fit.lines);
        }
        fault.explain(&builder.taxa)
    }

    /// Why the next line is not row `taxon`.
    #[cold]
    fn misfit(&self, lines: &mut Lines, taxon: usize) -> Result<Error> {
        let (size, wanted) = (self.size, self.wanted(taxon));
        let too_few = format!("the count is {size}, but the matrix ends after {taxon} rows");
        let Some(line) = lines.peek(0)? else { return Ok(lines.error_at_end(too_few)) };
        let (text, values, number) = (line.text(), line.values(), line.number());
        if count(text).is_some() {
            return Ok(line.error(too_few));
        }
        // The name is taken to end at a tab or else at the first number.
        let by_tab = first_tab(line).map(|tab| words(&text[..tab]).count());
        let by_number = 1 + values[1..].iter().take_while(|&&value| value == TEXT).count();
        let name_words = by_tab.unwrap_or(if values.len() == wanted + 1 { 1 } else { by_number });
        let name = words(text).nth(name_words - 1).map_or(text, |word| &text[..word.end]);
        let name = excerpt(name.trim_ascii());
        let text_cell = words(text).zip(values).skip(name_words).find(|&(_, &value)| value == TEXT);
        if let Some((word, _)) = text_cell {
            return Ok(not_a_number(&text[word], &format!("in row {name}")).at_line(number));
        }
        let (mut found, mut ahead) = (values.len() - name_words, 1);
        while found < wanted
            && let Some(next) = lines.peek(ahead)?.filter(|next| next.text_cells() == 0)
        {
            (found, ahead) = (found + next.values().len(), ahead + 1);
        }
        let shape = if taxon == 0 {
            "no shape fits that with a count".to_owned()
        } else {
            format!("it needs {wanted} in {} with a count", self.shape)
        };
        let error = Error::new(format!("row {name} has {found} distances, but {shape} of {size}"));
        let may_be_name = found > wanted && by_tab.is_none();
        let error = error.at_line(number);
        Ok(if may_be_name {
            error.help("a name that ends in a number needs a tab after it")
        } else {
            error
        })
    }

    /// Refuses a row past the count, which would otherwise pass for a comment or a title.
    fn check_end(&self, lines: &mut Lines) -> Result<()> {
        let Some(line) = lines.peek(0)? else { return Ok(()) };
        let is_row = matches!(self.shape, Shape::Lower { .. })
            && line.values().len() - line.text_cells().max(1) == self.wanted(self.size)
            && count(line.text()).is_none()
            && !is_remark(line.text());
        if is_row {
            return Err(line.error(format!("there are more rows than the count of {}", self.size)));
        }
        Ok(())
    }
}

/// The first tab between two words.
fn first_tab(line: Line) -> Option<usize> {
    let text = line.text().trim_ascii_end();
    let indent = text.len() - text.trim_ascii_start().len();
    memchr::memchr(b'\t', &text[indent..]).map(|tab| indent + tab)
}
