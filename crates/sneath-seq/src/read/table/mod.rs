//! Tables with a row for each sample and a column for each locus, or the other way round.
//!
//! The cells are alleles, as chewBBACA, EnteroBase and PubMLST write them; or 0 and 1; or bases.
//! Only the whole table tells which, so each is first read as a call, and given its meaning last.

mod calls;
mod contents;
mod grid;
mod headings;

use sneath_error::{Error, Origin, Result};
use sneath_io::Input;
use sneath_io::limits::{checked_name, excerpt};
use sneath_io::table::{Reader, Row};
use sneath_matrix::Taxa;

pub(super) use grid::Grid;

use super::Hints;
use crate::alignment::{Alignment, Labels};
use crate::alphabet::Symbol;
use crate::{DataType, SampleFault};
use contents::Contents;

/// The names along both sides of a table.
struct Margins<'a> {
    hints: &'a Hints,
    taxa: Taxa,
    labels: Labels,
}

/// Reads all that is left of `input`.
pub(super) fn read(input: &mut Input, hints: &Hints, origin: Origin) -> Result<Alignment> {
    let mut reader = Reader::new(input)?;
    let header = reader.header().clone();
    let mut margins = Margins { hints, taxa: Taxa::default(), labels: Labels::default() };
    let is_numbered = !hints.transpose && headings::look_like_calls(&header);
    let columns = margins.enrol_columns(&header).map_err(|error| match is_numbered {
        true => header.blame(headings::no_header()),
        false => header.blame(error),
    })?;

    let (mut grid, mut contents) = (Grid::new(columns.len()), Contents::new(columns.len()));
    let (mut row, mut symbols, mut last) = (Row::default(), Vec::new(), Row::default());
    while reader.read(&mut row)? {
        row.check_full(&header)?;
        let is_wanted = margins.enrol(row.cell(0), !hints.transpose).map_err(|e| row.blame(e))?;
        if !is_wanted && hints.transpose {
            continue;
        }
        symbols.clear();
        for (place, &column) in columns.iter().enumerate() {
            symbols.push(match Labels::number(row.cell(column)) {
                Some(number) => number,
                None => margins.call(&header, &row, column, place, &mut contents)?,
            });
        }
        contents.add(&symbols);
        if is_wanted {
            grid.push(&symbols);
        }
        std::mem::swap(&mut row, &mut last);
    }

    let Margins { taxa, mut labels, .. } = margins;
    if labels.loci.is_empty() || last.width() == 0 {
        return Err(origin.error("the table needs a header of loci and a row for each sample"));
    }
    // A sample such as `day_1` may head a column that was skipped.
    let is_column = |name: &[u8]| !hints.transpose && header.cells().any(|cell| cell == name);
    let is_on_both_sides = |name: &[u8]| labels.loci.contains(name) || is_column(name);
    if !taxa.is_empty() && taxa.iter().map(str::as_bytes).all(is_on_both_sides) {
        return Err(headings::distances());
    }
    if !hints.transpose && contents.ends_in_totals(&symbols) {
        return Err(last.blame(headings::totals(last.cell(0))));
    }
    let (data_type, states) = contents.meaning(&mut labels, hints.data_type)?;
    if is_numbered && data_type == DataType::Alleles {
        return Err(header.blame(headings::no_header()));
    }
    let bands = grid.into_bands(hints.transpose, |call| states.of(call));
    Ok(Alignment::new(taxa, labels.loci.len(), data_type, bands, labels, origin))
}

impl Margins<'_> {
    /// The columns that are to be read.
    fn enrol_columns(&mut self, header: &Row) -> Result<Vec<usize>> {
        if !self.hints.transpose {
            headings::check_corner(header.cell(0))?;
        }
        let mut columns = Vec::new();
        for (column, heading) in header.cells().enumerate().skip(1) {
            if !heading.is_empty() && self.enrol(heading, self.hints.transpose)? {
                columns.push(column);
            }
        }
        Ok(columns)
    }

    /// Adds a sample or a locus, and says whether its cells are wanted.
    fn enrol(&mut self, name: &[u8], is_sample: bool) -> Result<bool> {
        headings::check_not_totals(name)?;
        if is_sample {
            let is_wanted = self.hints.wants(checked_name(name)?);
            return Ok(is_wanted && self.taxa.push(name).map(|_| true)?);
        }
        let is_locus = headings::is_locus(name)?;
        if is_locus && !self.labels.loci.insert(name.into()) {
            return Err(Error::new(format!("the locus {} appears twice", excerpt(name))));
        }
        Ok(is_locus)
    }

    /// Any cell but a plain number. `place` is that of its column among those that are read.
    fn call(
        &mut self,
        header: &Row,
        row: &Row,
        column: usize,
        place: usize,
        contents: &mut Contents,
    ) -> Result<Symbol> {
        let (cell, heading) = (row.cell(column), header.cell(column));
        // No locus has an allele of its own name.
        if cell == heading {
            return Err(header.blame(headings::no_header()));
        }
        let refusal = |what: &str| {
            let (cell, heading) = (excerpt(cell), excerpt(heading));
            row.error(format!("{cell} in the column {heading} is no allele{what}"))
        };
        let call = calls::parse(cell, heading);
        contents.has_marks |= calls::is_mark_of_a_caller(cell);
        match call {
            calls::Call::Number(number) => Ok(number),
            calls::Call::Missing => Ok(contents::BLANK),
            calls::Call::Fraction => Err(refusal("").because(SampleFault::Distances)),
            calls::Call::Garbled => Err(refusal("").help(ONLY_LOCI)),
            calls::Call::Label(label) => {
                contents.note_label(place, label, || {
                    refusal(": words stand among numbers").help(ONLY_LOCI)
                });
                Ok(self.labels.symbol(label))
            }
        }
    }
}

const ONLY_LOCI: &str = "keep only the names and the loci, with 0 for a missing call";
