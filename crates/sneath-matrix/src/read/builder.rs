//! The checks that every form's names and cells pass on their way to a [`Sink`].

use sneath_error::{Error, Result};
use sneath_io::limits::{MAX_DISTANCE, MAX_TAXA, too_many_taxa};

use super::Options;
use super::fault::{Fault, Problem};
use super::shape::Shape;
use super::sinks::{ABSOLUTE_NOISE, Sink};
use super::text::{Decimals, Line, Syntax, parse_cell};
use crate::Taxa;
use crate::pairs::{Listing, Notes};

/// ANI programs score a genome a little under 100 against itself.
const SELF_SIMILARITY_SLACK: f64 = 0.01;

/// The cells of one row, none of them text.
#[derive(Clone, Copy)]
pub(super) struct RowValues<'a> {
    pub values: &'a [f64],
    /// Whether each is known to be missing or an ordinary distance.
    pub is_plain: bool,
}

/// One data set as it is being read.
pub(super) struct Builder<'a> {
    pub taxa: Taxa,
    pub options: Options,
    /// The taxa in the order of their rows, where that is not the order of `taxa`.
    pub row_order: Option<Vec<usize>>,
    pub notes: Notes,
    pub decimals: Decimals,
    sink: &'a mut dyn Sink,
    shape: Shape,
    size: usize,
    converted: Vec<f64>,
}

impl<'a> Builder<'a> {
    pub fn new(sink: &'a mut dyn Sink, options: Options) -> Self {
        Self {
            taxa: Taxa::default(),
            options,
            row_order: None,
            notes: Notes::new(options.sets_poor_aside),
            decimals: Decimals::default(),
            sink,
            shape: Shape::Square,
            size: 0,
            converted: Vec::new(),
        }
    }

    /// Refuses a count that is past the limit or too big for the sink.
    pub fn check_size(&self, size: usize) -> Result<()> {
        match size {
            0 => Err(Error::new("the matrix has no taxa")),
            1..=MAX_TAXA => self.sink.check_size(size),
            _ => Err(too_many_taxa().about(format_args!("the count is {size}"))),
        }
    }

    /// Announces `size` rows, each of which is then given once.
    pub fn expect_rows(&mut self, shape: Shape, size: usize) {
        (self.shape, self.size) = (shape, size);
        self.sink.expect_rows(shape, size);
    }

    pub fn row(&mut self, taxon: usize, row: RowValues) -> Result<(), Fault> {
        let columns = self.shape.columns(taxon, self.size);
        let diagonal = self.shape.diagonal(taxon, self.size);
        if let Some(place) = diagonal {
            self.options.check_diagonal(taxon, row.values[place])?;
        }
        let mut values = row.values;
        if !row.is_plain || self.options.similarity.is_some() {
            self.converted.clear();
            for (column, &value) in columns.clone().zip(values) {
                let distance = if column == taxon { Ok(0.0) } else { self.options.distance(value) };
                self.converted.push(distance.map_err(|problem| problem.at(taxon, column))?);
            }
            values = &self.converted;
        }
        let (before, rest) = values.split_at(taxon.saturating_sub(columns.start));
        self.sink.row(taxon, before, &rest[usize::from(diagonal.is_some())..])
    }

    #[inline]
    pub fn pair(&mut self, a: usize, b: usize, value: f64) -> Result<(), Fault> {
        if a == b {
            return self.options.check_diagonal(a, value);
        }
        let distance = self.options.distance(value).map_err(|problem| problem.at(a, b))?;
        self.sink.pair(a, b, distance)
    }

    /// Notes the decimals of a line of a row, and refuses a last one that is cut short.
    #[inline]
    pub fn note_decimals(&mut self, line: Line, decimals: Decimals) -> Result<()> {
        let ends_off_diagonal = self.shape == Shape::Lower { diagonal: false };
        if line.is_unfinished() && (ends_off_diagonal || decimals != Decimals::default()) {
            let numbers = line.values().len() - line.text_cells().max(1);
            self.check_last_number(line, numbers.max(1), ends_off_diagonal)?;
        }
        self.decimals |= decimals;
        Ok(())
    }

    /// Refuses a line with no end if the last of its `numbers` has fewer decimals than all before
    /// it. A bare 0 fits any decimals on the diagonal, but elsewhere may be what is left of `0.25`.
    #[cold]
    pub fn check_last_number(
        &self,
        line: Line,
        numbers: usize,
        is_off_diagonal: bool,
    ) -> Result<()> {
        /// Up to so many taxa, typed numbers may all have one decimal by chance.
        const TYPED: usize = 4;
        let Syntax { delimiter, mark, .. } = line.syntax();
        let cells = line.text().rsplit(|&byte| byte == delimiter || byte.is_ascii_whitespace());
        let mut cells = cells.filter(|cell| !cell.is_empty()).map(|cell| parse_cell(cell, mark));
        let Some((value, last)) = cells.next() else { return Ok(()) };
        let mut before = self.decimals;
        cells.take(numbers - 1).for_each(|(_, decimals)| before |= decimals);
        let least = if self.taxa.len() > TYPED { 1 } else { 2 };
        let is_bare_zero = value == 0.0 && last == Decimals::default();
        match before.fixed().filter(|&count| count >= least) {
            Some(count) if last.has_fewer_than(count) || (is_bare_zero && is_off_diagonal) => {
                let message =
                    format!("the input ends in a number with under the usual {count} decimals");
                Err(line.error(message).help("if it is not cut short, end the last line"))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(self) -> Result<Labels> {
        let Self { taxa, row_order, notes: Notes { listing, .. }, .. } = self;
        self.sink.finish(taxa.len()).map_err(|fault| listing.or_partial(fault.explain(&taxa)))?;
        Ok(Labels { taxa, decimals: self.decimals.fixed(), row_order, listing })
    }
}

/// All that is known of a data set besides its distances.
pub(super) struct Labels {
    pub taxa: Taxa,
    pub decimals: Option<u8>,
    pub row_order: Option<Vec<usize>>,
    pub listing: Listing,
}

impl Options {
    #[inline]
    fn distance(self, value: f64) -> Result<f64, Problem> {
        if value == -1.0 && self.accept_missing {
            return Ok(f64::NAN);
        }
        if !value.is_nan() && !(-ABSOLUTE_NOISE..=MAX_DISTANCE).contains(&value) {
            return Err(Problem::OutOfRange(value));
        }
        let distance = match self.similarity {
            Some(maximum) if value > maximum * (1.0 + ABSOLUTE_NOISE) => {
                return Err(Problem::AboveMaximum { similarity: value, maximum });
            }
            // No two genomes have 0% of their bases alike: it is how skani says "no result".
            Some(100.0) if value == 0.0 => f64::NAN,
            Some(maximum) => maximum - value,
            None => value,
        };
        Ok(if distance < 0.0 { 0.0 } else { distance })
    }

    /// A missing diagonal passes.
    fn check_diagonal(self, taxon: usize, found: f64) -> Result<(), Fault> {
        let expected = self.similarity.unwrap_or(0.0);
        if (found - expected).abs() > expected * SELF_SIMILARITY_SLACK + ABSOLUTE_NOISE {
            return Err(Problem::Diagonal { found, maximum: self.similarity }.at(taxon, taxon));
        }
        Ok(())
    }
}
