//! Reading alignments and tables of samples in whichever form they come.
//!
//! Each form has a module that finds names and letters. [`Builder`] makes the checks that all
//! share, and [`Pieces`](pieces::Pieces) feeds it those forms whose sequences come in parts.

mod blocks;
mod builder;
mod encode;
mod fasta;
mod form;
mod mega;
mod memory;
mod nexus;
mod phylip;
mod pieces;
mod table;
mod text;
mod variants;

use std::sync::Arc;

use sneath_error::{Origin, Result};
use sneath_io::nexus::Scanner;
use sneath_io::{Input, Kind};

pub use variants::{Absent, Genotypes, RecordCounts, VariantOptions, Variants};

use crate::{Alignment, DataType};
use builder::Builder;
use form::Form;

const WANTED: &str = "an alignment";

/// What a dot in a sequence means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dots {
    /// The same as in the first sequence.
    Same,
    /// A gap.
    Gap,
}

/// Says of a sample's name whether it is to be read.
pub type Selection = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// What the user or the file has said, and so need not be detected.
#[derive(Clone, Default)]
struct Hints {
    data_type: Option<DataType>,
    dots: Option<Dots>,
    full_names: bool,
    transpose: bool,
    selection: Option<Selection>,
}

impl Hints {
    fn wants(&self, name: &str) -> bool {
        self.selection.as_ref().is_none_or(|wants| wants(name))
    }
}

/// The data sets of one input: FASTA, PHYLIP, Clustal, Stockholm, Nexus, MEGA, MSF, or a table of
/// alleles, bases or 0 and 1.
///
/// ```
/// use sneath_io::Input;
/// use sneath_seq::{DataType, Reader};
///
/// let input = Input::from_bytes("two.phy", "2 4\na ACGT\nb AC-A\n")?;
/// let alignment = Reader::new(input).next().unwrap()?;
/// assert_eq!((alignment.sites(), alignment.data_type()), (4, DataType::Dna));
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub struct Reader {
    input: Input,
    hints: Hints,
    /// Present once the input has turned out to be Nexus.
    scanner: Option<Scanner>,
    data_sets: usize,
    failed: bool,
}

impl Reader {
    /// A reader that detects everything from the content.
    pub fn new(input: Input) -> Self {
        Self { input, hints: Hints::default(), scanner: None, data_sets: 0, failed: false }
    }

    /// Says what the columns hold.
    #[must_use]
    pub fn data_type(mut self, data_type: Option<DataType>) -> Self {
        self.hints.data_type = data_type;
        self
    }

    /// Says what dots mean. Unless told, they are gaps, or an error where that is in doubt.
    #[must_use]
    pub fn dots(mut self, dots: Option<Dots>) -> Self {
        self.hints.dots = dots;
        self
    }

    /// Takes a whole FASTA header as the name, and not its first word.
    #[must_use]
    pub fn full_names(mut self, full_names: bool) -> Self {
        self.hints.full_names = full_names;
        self
    }

    /// Says that a table has a column for each sample, and not a row.
    #[must_use]
    pub fn transpose(mut self, transpose: bool) -> Self {
        self.hints.transpose = transpose;
        self
    }

    /// Stores only some samples. That may leave an alignment with none.
    #[must_use]
    pub fn select(mut self, selection: Option<Selection>) -> Self {
        self.hints.selection = selection;
        self
    }

    fn read(&mut self) -> Result<Option<Alignment>> {
        let Self { input, scanner, data_sets, .. } = self;
        let hints = self.hints.clone();
        let origin = Origin { file: input.name().into(), number: *data_sets + 1 };
        if *data_sets > 0 && input.skip_space()?.is_none() {
            return Ok(None);
        }
        let form = match (&scanner, *data_sets) {
            (Some(_), _) => Form::Nexus,
            (None, 0) => Form::of(input, hints.data_type)?,
            (None, _) => Form::of_next(input)?,
        };
        if form == Form::Table {
            return table::read(input, &hints, origin).map(Some);
        }
        if hints.transpose {
            return Err(origin.error("only a table can be transposed, and these are sequences"));
        }
        input.skip_space()?;
        let builder: Builder = match form {
            Form::Fasta => fasta::read(input, hints)?,
            Form::Clustal => blocks::read_clustal(input, hints)?,
            Form::Stockholm => blocks::read_stockholm(input, hints)?,
            Form::Msf => blocks::read_msf(input, hints)?,
            Form::Mega => mega::read(input, hints)?,
            Form::Nexus => match nexus::read(input, scanner.get_or_insert_default(), hints)? {
                Some(builder) => builder,
                None if *data_sets > 0 => return Ok(None),
                None => return Err(Kind::Nexus.mismatch(input, WANTED)),
            },
            Form::Phylip | Form::Table => phylip::read(input, hints)?,
        };
        builder.finish(origin).map(Some)
    }
}

impl Iterator for Reader {
    type Item = Result<Alignment>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let next = self.read().map_err(|error| error.in_file(self.input.name()));
        self.failed = next.is_err();
        self.data_sets += 1;
        next.transpose()
    }
}
