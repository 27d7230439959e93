//! PHYLIP: a count, then a name and its distances for each taxon.
//!
//! The file says neither its shape nor where a name ends. The shape is the one that the first rows
//! [`fit`], and a name ends wherever leaves its row the right number of distances.

mod fit;

use sneath_error::{Error, Result};
use sneath_io::table::is_remark;

pub(super) use self::fit::count;
use self::fit::{Fit, first_tab};
use crate::read::builder::{Builder, RowValues};
use crate::read::fault::Fault;
use crate::read::shape::Shape;
use crate::read::text::{Line, Lines, parse_cell};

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
    let mut rows = RowFinder::detect(lines, size)?;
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

struct RowFinder {
    shape: Shape,
    size: usize,
    mark: u8,
    uses_tabs: bool,
    /// Whether every row so far has had its name, and no more, in the first ten columns.
    is_strict: bool,
    gathered: Vec<f64>,
}

impl RowFinder {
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
        while lines.peek(0)?.is_some_and(|line| self.is_comment(line, taxon)) {
            lines.advance(1);
        }
        let Some(fit) = self.fit(lines, 0, taxon)? else { return Err(self.misfit(lines, taxon)?) };
        for (place, line) in (0..fit.lines).filter_map(|ahead| lines.peeked(ahead)).enumerate() {
            let (name, distances) = line.text().split_at(if place == 0 { fit.name_end } else { 0 });
            // A line's own tally leaves out its first word, and takes in numbers that end a name.
            let mut is_tallied = line.values().len() > 1;
            if place == 0 {
                builder
                    .taxa
                    .push(name.trim_ascii())
                    .map_err(|error| error.at_line(line.number()))?;
                is_tallied = fit.name_words == line.text_cells().max(1);
            }
            let last = || distances.trim_ascii_end().rsplit(u8::is_ascii_whitespace).next();
            let of_last = || parse_cell(last().unwrap_or_default(), self.mark).1;
            builder.note_decimals(line, if is_tallied { line.decimals() } else { of_last() })?;
        }
        Ok(fit)
    }

    /// Whether a line is a remark, and does not end in the distances of row `taxon`.
    fn is_comment(&self, line: Line, taxon: usize) -> bool {
        let numbers = line.values().len() - line.text_cells();
        is_remark(line.text()) && (numbers == 0 || numbers != self.wanted(taxon))
    }

    fn wanted(&self, taxon: usize) -> usize {
        self.shape.columns(taxon, self.size).len()
    }

    /// The distances of a row, copied only if they are in pieces.
    fn gather<'a>(&'a mut self, lines: &'a Lines, ahead: usize, fit: &Fit) -> RowValues<'a> {
        let mut is_plain = fit.touching.is_none();
        self.gathered.clear();
        self.gathered.extend(fit.touching);
        for (place, line) in (0..fit.lines).filter_map(|at| lines.peeked(ahead + at)).enumerate() {
            let skipped = if place == 0 { fit.name_words } else { 0 };
            is_plain &= line.is_plain_after(skipped);
            if fit.lines == 1 && fit.touching.is_none() {
                return RowValues { values: &line.values()[skipped..], is_plain };
            }
            self.gathered.extend_from_slice(&line.values()[skipped..]);
        }
        RowValues { values: &self.gathered, is_plain }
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
