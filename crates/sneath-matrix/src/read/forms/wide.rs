//! Tables with a column for each taxon.

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::table::Splitter;

use super::detect::unguard;
use crate::read::builder::{Builder, Row};
use crate::read::fault::not_a_number;
use crate::read::shape::Shape;
use crate::read::text::{Line, Lines, Syntax, TEXT};

pub(super) struct Header {
    pub names: Vec<Vec<u8>>,
    pub has_row_names: bool,
}

/// Reads the table whose header is the next line.
pub(super) fn read(lines: &mut Lines, header: Header, builder: &mut Builder) -> Result<()> {
    let (size, syntax) = (header.names.len(), lines.syntax());
    let number = lines.peeked(0).map_or(1, Line::number);
    let named = header.names.iter().try_for_each(|name| builder.taxa.push(name).map(drop));
    named.and_then(|()| builder.check_size(size)).map_err(|error| error.at_line(number))?;
    lines.advance(1);
    let mut table = Table {
        syntax,
        splitter: syntax.splitter(),
        skipped: usize::from(header.has_row_names),
        is_triangle: false,
        order: Vec::new(),
        given: vec![false; size],
    };
    while table.order.len() < size {
        let Some(line) = lines.peek(0)? else {
            let absent = table.given.iter().position(|given| !given).unwrap_or(0);
            let (found, absent) = (table.order.len(), &builder.taxa[absent]);
            return Err(lines.error_at_end(format!(
                "the header has {size} names, but the input ends after {found} rows, with none \
                 for '{absent}'"
            )));
        };
        table.read_row(line, builder).map_err(|error| error.at_line(line.number()))?;
        lines.advance(1);
    }
    builder.row_order = (!table.order.is_sorted()).then_some(table.order);
    Ok(())
}

struct Table {
    syntax: Syntax,
    splitter: Splitter,
    /// The cells before a row's distances: 1 if it has a name.
    skipped: usize,
    /// Whether rows stop at the diagonal.
    is_triangle: bool,
    order: Vec<usize>,
    given: Vec<bool>,
}

impl Table {
    fn read_row(&mut self, line: Line, builder: &mut Builder) -> Result<()> {
        let Some(taxon) = self.taxon_of(line, builder)? else { return Ok(()) };
        let (size, values) = (self.given.len(), &line.values()[self.skipped..]);
        let name = &builder.taxa[taxon];
        if line.text_cells() > self.skipped {
            let column = values.iter().position(|&value| value == TEXT).unwrap_or(0);
            let other =
                builder.taxa.iter().nth(column).map(|other| format!(" and column '{other}'"));
            let place = format!("in row '{name}'{}", other.unwrap_or_default());
            return Err(not_a_number(&self.cell(line, self.skipped + column), &place));
        }
        if self.order.is_empty() {
            self.is_triangle =
                values.len() < size && values.iter().skip(1).all(|value| value.is_nan());
        }
        let (least, most) = if self.is_triangle { (taxon, taxon + 1) } else { (size, size) };
        let fits = values.len() >= least && values.iter().skip(most).all(|value| value.is_nan());
        if !fits || (self.is_triangle && taxon != self.order.len()) {
            let found = values.len();
            return Err(Error::new(format!("row '{name}' has {found} distances, not {most}")));
        }
        let values = &values[..most.min(values.len())];
        let shape = match self.is_triangle {
            true => Shape::Lower { diagonal: values.len() == most },
            false => Shape::Square,
        };
        if self.order.is_empty() || self.is_triangle {
            builder.expect_rows(shape, size);
        }
        self.order.push(taxon);
        builder.note_decimals(line, line.decimals())?;
        let row = Row { values, is_plain: line.is_plain_after(self.skipped) };
        builder.row(taxon, row).map_err(|fault| fault.explain(&builder.taxa))
    }

    /// Whose row `line` is; `None` for a comment or a row of empty cells.
    fn taxon_of(&mut self, line: Line, builder: &Builder) -> Result<Option<usize>> {
        let name = unguard(self.splitter.first_cell(line.text()).0, self.syntax);
        let known = str::from_utf8(name).ok().and_then(|name| builder.taxa.index_of(name));
        let is_empty = || name.is_empty() && line.values().iter().all(|value| value.is_nan());
        let taxon = match known.filter(|_| self.skipped == 1) {
            Some(taxon) => taxon,
            None if name.starts_with(b"#") || is_empty() => return Ok(None),
            None if self.skipped == 0 => self.order.len(),
            None => {
                let name = excerpt(name);
                return Err(Error::new(format!("the row {name} is not among the column names")));
            }
        };
        if std::mem::replace(&mut self.given[taxon], true) {
            return Err(Error::new(format!(
                "duplicate name '{}': it has two rows",
                &builder.taxa[taxon]
            )));
        }
        Ok(Some(taxon))
    }

    fn cell(&mut self, line: Line, column: usize) -> Vec<u8> {
        let mut cells = Vec::new();
        self.splitter.split(line.text(), |cell| cells.push(cell.to_vec()));
        cells.into_iter().nth(column).unwrap_or_default()
    }
}
