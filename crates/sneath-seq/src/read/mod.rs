//! Reading alignments and allele profiles in whichever form they come.

mod blocks;
mod builder;
mod encode;
mod fasta;
mod nexus;
mod phylip;
mod profiles;

use sneath_error::{Origin, Result};
use sneath_io::nexus::Scanner;
use sneath_io::{Input, Kind};

use crate::{Alignment, DataType};
use builder::Builder;

const WANTED: &str = "an alignment";

/// What a dot in a sequence means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dots {
    /// The same as in the first sequence.
    Same,
    /// A gap.
    Gap,
}

/// What the user has said, and so need not be detected.
#[derive(Clone, Copy, Debug, Default)]
struct Hints {
    data_type: Option<DataType>,
    dots: Option<Dots>,
}

/// The data sets of one input: FASTA, PHYLIP, Clustal, Stockholm, Nexus or a table of profiles.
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

    fn read(&mut self) -> Result<Option<Alignment>> {
        let Self { input, scanner, data_sets, .. } = self;
        let mut hints = self.hints;
        let origin = Origin { file: input.name().into(), number: *data_sets + 1 };
        if *data_sets > 0 && !input.skip_blank_lines()? {
            return Ok(None);
        }
        let kind = match (&scanner, *data_sets) {
            (Some(_), _) => Kind::Nexus,
            (None, 0) => Kind::of(input)?,
            (None, _) => Kind::Alignment,
        };
        let builder = match (kind, hints.data_type) {
            (Kind::Table, None) | (Kind::Table | Kind::Unknown, Some(DataType::Alleles)) => {
                return profiles::read(input, origin).map(Some);
            }
            (Kind::Nexus, _) => {
                match nexus::read(input, scanner.get_or_insert_default(), &mut hints)? {
                    Some(builder) => builder,
                    None if *data_sets > 0 => return Ok(None),
                    None => return Err(kind.mismatch(input, WANTED)),
                }
            }
            (Kind::Alignment, _) => read_sequences(input, hints.dots)?,
            _ => return Err(kind.mismatch(input, WANTED)),
        };
        builder.finish(hints, origin).map(Some)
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

fn read_sequences(input: &mut Input, dots: Option<Dots>) -> Result<Builder> {
    input.skip_space()?;
    let first = input.peek_line()?.unwrap_or_default();
    if first.starts_with(b">") {
        fasta::read(input, dots)
    } else if blocks::opens_clustal(first) {
        Builder::from_records(blocks::read_clustal(input)?, dots)
    } else if starts_with(first, "# stockholm") {
        Builder::from_records(blocks::read_stockholm(input)?, dots.or(Some(Dots::Gap)))
    } else {
        phylip::read(input, dots)
    }
}

fn starts_with(line: &[u8], start: &str) -> bool {
    line.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}

/// The first word of a line and the rest, without blanks around either.
fn first_word(line: &[u8]) -> (&[u8], &[u8]) {
    let line = line.trim_ascii();
    let (word, rest) =
        line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
    (word, rest.trim_ascii_start())
}
