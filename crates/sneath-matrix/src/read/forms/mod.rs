//! The forms of a matrix, and the walk over the data sets of one input.

mod declared;
mod detect;
mod long;
mod mega;
mod nexus;
mod phylip;
mod sniff;
mod wide;

use sneath_error::Result;
use sneath_io::{Input, Kind};

use self::detect::Form;
use super::Options;
use super::builder::{Builder, Labels};
use super::sinks::Sink;
use super::text::{Extent, Lines, Syntax};

const WANTED: &str = "a distance matrix";

pub(super) struct DataSets {
    file: String,
    /// `None` after the end or an error.
    state: Option<State>,
    any_read: bool,
}

enum State {
    Unopened(Input),
    /// PHYLIP or tables, which may follow each other.
    Plain(Lines),
    Mega(Input),
    Nexus(Input, sneath_io::nexus::Scanner),
}

impl DataSets {
    pub fn new(input: Input) -> Self {
        Self { file: input.name().to_owned(), state: Some(State::Unopened(input)), any_read: false }
    }

    /// Reads the next data set into `sink`.
    pub fn read(&mut self, sink: &mut dyn Sink, options: Options) -> Result<Option<Labels>> {
        let Some(state) = self.state.take() else { return Ok(None) };
        let mut builder = Builder::new(sink, options);
        let read = self.read_from(state, &mut builder).and_then(|state| {
            let labels = state.is_some().then(|| builder.finish()).transpose()?;
            (self.state, self.any_read) = (state, true);
            Ok(labels)
        });
        read.map_err(|error| error.in_file(&self.file))
    }

    /// The state after one more data set, or `None` if there is none.
    fn read_from(&self, state: State, builder: &mut Builder) -> Result<Option<State>> {
        Ok(match state {
            State::Unopened(input) => self.read_from(open(input)?, builder)?,
            State::Plain(mut lines) => {
                match detect::next_form(&mut lines, self.any_read)? {
                    Some(Form::Phylip { size }) => phylip::read(&mut lines, size, builder)?,
                    Some(Form::Wide(header)) => wide::read(&mut lines, header, builder)?,
                    Some(Form::Long { has_header }) => long::read(&mut lines, has_header, builder)?,
                    None => return Ok(None),
                }
                Some(State::Plain(lines))
            }
            State::Mega(input) => mega::read(input, builder)?.map(State::Mega),
            State::Nexus(mut input, mut scanner) => {
                match nexus::header(&mut input, &mut scanner)? {
                    Some(header) => {
                        Some(State::Nexus(nexus::read(input, header, builder)?, scanner))
                    }
                    None if self.any_read => None,
                    None => return Err(Kind::Nexus.mismatch(&input, WANTED)),
                }
            }
        })
    }
}

fn open(mut input: Input) -> Result<State> {
    match Kind::of(&mut input)? {
        Kind::Nexus => Ok(State::Nexus(input, Default::default())),
        Kind::Matrix if mega::starts(&mut input)? => Ok(State::Mega(input)),
        Kind::Matrix | Kind::Table | Kind::Unknown => {
            Ok(State::Plain(Lines::new(input, Extent::Whole, Syntax::WORDS)))
        }
        other => Err(other.mismatch(&input, WANTED)),
    }
}
