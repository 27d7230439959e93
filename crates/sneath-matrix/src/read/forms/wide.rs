//! Tables with a column for each taxon.

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::table::{Row, Splitter, is_remark};

use super::evidence::Cells;
use crate::Taxa;
use crate::read::ReadCause;
use crate::read::builder::{Builder, RowValues};
use crate::read::fault::not_a_number;
use crate::read::shape::Shape;
use crate::read::text::{Line, Lines, Syntax, TEXT};

/// Where a table has its names and its distances.
pub(super) struct Layout {
    /// The names above the columns, if it has a header.
    pub headings: Option<Row>,
    /// The cells before a row's distances. The last of them is its name.
    pub name_cells: usize,
    pub outline: Outline,
}

#[derive(Clone, Copy)]
pub(super) enum Outline {
    /// So many columns. Below a header, the rows may still stop at the diagonal.
    Square(usize),
    /// A lower triangle, whose size is not known until it ends.
    Stairs { diagonal: bool },
}

impl Layout {
    pub fn is_nameless(&self) -> bool {
        self.headings.is_none() && self.name_cells == 0
    }
}

/// Reads the table that starts at the next line. `names` are for one that has none.
pub(super) fn read(
    lines: &mut Lines,
    layout: Layout,
    names: Option<&Taxa>,
    builder: &mut Builder,
) -> Result<()> {
    let number = lines.peeked(0).map_or(1, Line::number);
    let size = name_columns(&layout, names, builder).map_err(|error| error.at_line(number))?;
    lines.advance(layout.headings.is_some().into());
    let mut rows = WideRows {
        syntax: lines.syntax(),
        splitter: lines.syntax().splitter(),
        name_cells: layout.name_cells,
        is_headed: layout.headings.is_some(),
        is_triangle: false,
        order: Vec::new(),
        given: vec![false; size.unwrap_or(0)],
    };
    match (size, layout.outline) {
        (None, Outline::Stairs { diagonal }) => return rows.read_stairs(lines, diagonal, builder),
        // A first row with no name and no distance is no line at all.
        (_, Outline::Stairs { diagonal: false }) => rows.add(0, &[], true, builder)?,
        _ => {}
    }
    rows.read_all(lines, builder)?;
    builder.row_order = (!rows.order.is_sorted()).then_some(rows.order);
    Ok(())
}

/// Takes the names that are known before the rows, and returns the size if that is.
fn name_columns(
    layout: &Layout,
    names: Option<&Taxa>,
    builder: &mut Builder,
) -> Result<Option<usize>> {
    if let Some(headings) = &layout.headings {
        builder.taxa = Taxa::from_names(headings.cells())?;
    } else if layout.is_nameless() {
        let nameless = || Error::new("this matrix has no names").because(ReadCause::Nameless);
        builder.taxa = names.ok_or_else(nameless)?.clone();
    }
    let size = match (layout.outline, builder.taxa.len()) {
        (Outline::Square(size), named) if layout.is_nameless() && named != size => {
            return Err(Error::new(format!(
                "the matrix has {size} columns, but there are {named} names"
            )));
        }
        (Outline::Stairs { .. }, _) if !layout.is_nameless() => return Ok(None),
        (Outline::Square(size), _) | (Outline::Stairs { .. }, size) => size,
    };
    builder.check_size(size).map(|()| Some(size))
}

struct WideRows {
    syntax: Syntax,
    splitter: Splitter,
    name_cells: usize,
    is_headed: bool,
    /// Whether rows stop at the diagonal.
    is_triangle: bool,
    order: Vec<usize>,
    given: Vec<bool>,
}

impl WideRows {
    fn read_all(&mut self, lines: &mut Lines, builder: &mut Builder) -> Result<()> {
        let size = self.given.len();
        while self.order.len() < size {
            let Some(line) = lines.peek(0)? else {
                let absent = builder.taxa.iter().zip(&self.given).find(|(_, given)| !**given);
                let absent = absent.map(|(name, _)| format!(", with none for '{name}'"));
                let (found, absent) = (self.order.len(), absent.unwrap_or_default());
                return Err(lines.error_at_end(format!(
                    "there are {size} taxa, but the input ends after {found} rows{absent}"
                )));
            };
            self.read_row(line, builder).map_err(|error| error.at_line(line.number()))?;
            lines.advance(1);
        }
        match lines.peek(0)? {
            Some(line)
                if !self.is_headed
                    && line.values().len() > size.max(2) - 1
                    && line.text_cells() <= self.name_cells =>
            {
                Err(line.error(format!("there are more rows than the {size} taxa")))
            }
            _ => Ok(()),
        }
    }

    fn read_row(&mut self, line: Line, builder: &mut Builder) -> Result<()> {
        let Some(taxon) = self.taxon_of(line, builder)? else { return Ok(()) };
        let values = self.distances(line, taxon, &builder.taxa)?;
        self.add(taxon, values, line.is_plain_after(self.name_cells), builder)?;
        builder.note_decimals(line, line.decimals())
    }

    fn add(
        &mut self,
        taxon: usize,
        values: &[f64],
        is_plain: bool,
        builder: &mut Builder,
    ) -> Result<()> {
        let size = self.given.len();
        if std::mem::replace(&mut self.given[taxon], true) {
            return Err(Error::new(format!(
                "duplicate name '{}': it has two rows",
                &builder.taxa[taxon]
            )));
        }
        if self.order.is_empty() {
            self.is_triangle =
                values.len() < size && values.iter().skip(1).all(|value| value.is_nan());
        }
        let (least, most) = if self.is_triangle { (taxon, taxon + 1) } else { (size, size) };
        let fits = values.len() >= least && values.iter().skip(most).all(|value| value.is_nan());
        if !fits || (self.is_triangle && taxon != self.order.len()) {
            return Err(misfit(&builder.taxa[taxon], values.len(), most));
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
        builder
            .row(taxon, RowValues { values, is_plain })
            .map_err(|fault| fault.explain(&builder.taxa))
    }

    /// Reads named rows to the end of the input, as pairs since their number is not known.
    fn read_stairs(
        &mut self,
        lines: &mut Lines,
        diagonal: bool,
        builder: &mut Builder,
    ) -> Result<()> {
        // Delimiters that pad the first row to the full width say how many rows are due.
        let padded = lines.peeked(0).map_or(0, |line| line.values().len() - self.name_cells);
        while let Some(line) = lines.peek(0)? {
            self.read_step(line, diagonal, builder)
                .map_err(|error| error.at_line(line.number()))?;
            lines.advance(1);
        }
        match builder.taxa.len() {
            found if found + 1 < padded => {
                Err(lines
                    .error_at_end(format!("there are {padded} columns, but only {found} rows")))
            }
            _ => Ok(()),
        }
    }

    fn read_step(&mut self, line: Line, diagonal: bool, builder: &mut Builder) -> Result<()> {
        let Some(taxon) = self.taxon_of(line, builder)? else { return Ok(()) };
        let (values, wanted) =
            (self.distances(line, taxon, &builder.taxa)?, taxon + usize::from(diagonal));
        if values.len() < wanted || !values[wanted..].iter().all(|value| value.is_nan()) {
            return Err(misfit(&builder.taxa[taxon], values.len(), wanted));
        }
        for (other, &value) in values[..wanted].iter().enumerate() {
            builder.pair(taxon, other, value).map_err(|fault| fault.explain(&builder.taxa))?;
        }
        builder.note_decimals(line, line.decimals())
    }

    /// Whose row `line` is; `None` for a comment or a row of empty cells.
    fn taxon_of(&mut self, line: Line, builder: &mut Builder) -> Result<Option<usize>> {
        let mut text = line.text();
        for _ in 1..self.name_cells {
            text = self.splitter.first_cell(text).1.unwrap_or_default();
        }
        let name = self.syntax.dialect().unguard(self.splitter.first_cell(text).0);
        let known = str::from_utf8(name).ok().and_then(|name| builder.taxa.index_of(name));
        let is_empty = || name.is_empty() && line.values().iter().all(|value| value.is_nan());
        Ok(Some(match (self.name_cells, self.is_headed, known) {
            (1.., true, Some(taxon)) => taxon,
            _ if is_remark(line.text()) || is_empty() => return Ok(None),
            (1.., false, _) => builder.taxa.push(name)?,
            _ if name.starts_with(b"#") => return Ok(None),
            (0, ..) => self.order.len(),
            _ => {
                return Err(Error::new(format!(
                    "the row {} is not among the column names",
                    excerpt(name)
                )));
            }
        }))
    }

    fn distances<'a>(&self, line: Line<'a>, taxon: usize, taxa: &Taxa) -> Result<&'a [f64]> {
        let values = line.values().get(self.name_cells..).unwrap_or_default();
        if line.text_cells() <= self.name_cells {
            return Ok(values);
        }
        let column = values.iter().position(|&value| value == TEXT).unwrap_or(0);
        let other = taxa.iter().nth(column).map(|other| format!(" and column '{other}'"));
        let place = format!("in row '{}'{}", &taxa[taxon], other.unwrap_or_default());
        Err(not_a_number(Cells::of(line, self.syntax)?.at(self.name_cells + column), &place))
    }
}

fn misfit(name: &str, found: usize, wanted: usize) -> Error {
    Error::new(format!("row '{name}' has {found} distances, not {wanted}"))
}
