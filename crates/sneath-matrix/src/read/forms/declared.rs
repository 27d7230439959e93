//! Rows whose shape a header has declared, as in MEGA and Nexus. Line ends mean nothing here.

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::nexus::Spellings;

use crate::read::builder::{Builder, RowValues};
use crate::read::fault::{not_a_number, too_few_rows};
use crate::read::shape::Shape;
use crate::read::text::{Line, Lines, TEXT, unquote, words};

/// A cursor over the words of a matrix.
pub(super) struct Words {
    lines: Lines,
    /// How many words of the next line have been taken.
    taken: usize,
    /// A word of that line and its offset, so that no label is sought from the line's start.
    landmark: (usize, usize),
    values: Vec<f64>,
    /// The taxa that labels may spell in other ways.
    pub spellings: Spellings,
}

impl Words {
    pub fn new(lines: Lines) -> Self {
        Self {
            lines,
            taken: 0,
            landmark: (0, 0),
            values: Vec::new(),
            spellings: Spellings::default(),
        }
    }

    /// Reads `size` rows. Unless they are `labelled`, the builder must hold their names.
    pub fn read_rows(
        mut self,
        shape: Shape,
        size: usize,
        labelled: bool,
        builder: &mut Builder,
    ) -> Result<Input> {
        builder.expect_rows(shape, size);
        let mut fault = None;
        for taxon in 0..size {
            if labelled {
                let Some((name, line)) = self.label()? else {
                    return Err(self.lines.error_at_end(too_few_rows(size, taxon)));
                };
                builder.taxa.push(&name).map_err(|error| error.at_line(line))?;
            }
            let line = self.lines.peek(0)?.map_or(1, Line::number);
            let row = self.distances(shape.columns(taxon, size).len(), taxon, builder)?;
            // A fault may concern a taxon whose label is still to come.
            fault = fault.or_else(|| Some((builder.row(taxon, row).err()?, line)));
            if let Some((fault, line)) =
                fault.take_if(|(fault, _)| fault.taxa[1] < builder.taxa.len())
            {
                return Err(fault.explain(&builder.taxa).at_line(line));
            }
        }
        self.finish(shape, size)
    }

    /// Reads pages of columns, in which each line continues the row that its label names.
    pub fn read_pages(mut self, shape: Shape, size: usize, builder: &mut Builder) -> Result<Input> {
        let mut columns_left = Vec::new();
        while let Some((name, line)) = self.label()? {
            let taxon = builder.taxa.find_or_push(&name).map_err(|error| error.at_line(line))?;
            if taxon == columns_left.len() {
                columns_left.push(shape.columns(taxon, size));
                self.spellings.declare(&builder.taxa[taxon]);
            }
            let cells =
                self.lines.peeked(0).filter(|_| self.taken > 0).map_or(0, |l| l.values().len() - 1);
            if taxon >= size || cells > columns_left[taxon].len() {
                return Err(too_many(shape, size).at_line(line));
            }
            let row = self.distances(cells, taxon, builder)?;
            for (&value, column) in row.values.iter().zip(&mut columns_left[taxon]) {
                let added = builder.pair(taxon, column, value);
                added.map_err(|fault| fault.explain(&builder.taxa).at_line(line))?;
            }
        }
        if columns_left.len() < size || columns_left.iter().any(|columns| !columns.is_empty()) {
            let message = format!("there are too few distances for {shape} of {size} taxa");
            return Err(self.lines.error_at_end(message));
        }
        self.finish(shape, size)
    }

    /// The next word as a name, and its line.
    fn label(&mut self) -> Result<Option<(Vec<u8>, u64)>> {
        let Some(line) = self.lines.peek(0)? else { return Ok(None) };
        let (index, offset) = self.landmark;
        let word = words(&line.text()[offset..]).nth(self.taken - index).unwrap_or_default();
        self.landmark = (self.taken, offset + word.start);
        let word = unquote(&line.text()[offset..][word]);
        let name = str::from_utf8(&word).map(|word| self.spellings.declared(word).as_bytes());
        let label = (name.unwrap_or(&word).to_vec(), line.number());
        self.take(1);
        Ok(Some(label))
    }

    fn distances(
        &mut self,
        wanted: usize,
        taxon: usize,
        builder: &mut Builder,
    ) -> Result<RowValues<'_>> {
        self.values.clear();
        let mut is_plain = true;
        while self.values.len() < wanted {
            let Some(line) = self.lines.peek(0)? else {
                let (name, found) = (&builder.taxa[taxon], self.values.len());
                let message =
                    format!("the matrix ends after {found} of the {wanted} distances of '{name}'");
                return Err(self.lines.error_at_end(message));
            };
            let left = &line.values()[self.taken..];
            let values = &left[..left.len().min(wanted - self.values.len())];
            if line.text_cells() > self.taken
                && let Some(place) = values.iter().position(|&value| value == TEXT)
            {
                let word = words(line.text()).nth(self.taken + place).unwrap_or_default();
                let place = format!("among the {wanted} distances of '{}'", &builder.taxa[taxon]);
                return Err(
                    not_a_number(&unquote(&line.text()[word]), &place).at_line(line.number())
                );
            }
            builder.note_decimals(line, line.decimals())?;
            is_plain &= line.is_plain_after(self.taken);
            self.values.extend_from_slice(values);
            let count = values.len();
            self.take(count);
        }
        Ok(RowValues { values: &self.values, is_plain })
    }

    fn take(&mut self, count: usize) {
        self.taken += count;
        if self.lines.peeked(0).is_some_and(|line| line.values().len() == self.taken) {
            self.lines.advance(1);
            (self.taken, self.landmark) = (0, (0, 0));
        }
    }

    fn finish(mut self, shape: Shape, size: usize) -> Result<Input> {
        match self.lines.peek(0)? {
            Some(line) => Err(too_many(shape, size).at_line(line.number())),
            None => Ok(self.lines.into_input()),
        }
    }
}

fn too_many(shape: Shape, size: usize) -> Error {
    Error::new(format!("there is more here than {shape} of {size} taxa holds"))
}
