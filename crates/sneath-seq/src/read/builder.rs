//! The checks that every format of sequences shares, and the choice between DNA and protein.

use sneath_error::{Error, Origin, Result};
use sneath_io::limits::excerpt;
use sneath_matrix::Taxa;

use super::encode::{Census, Encoder, Row};
use super::{Dots, Hints};
use crate::alignment::{Alignment, BAND, Band, Labels, MAX_SITES, Residues};
use crate::alphabet::{DataType, GAPS};

/// Letters are surely nucleotides when this share of them is A, C, G, T, U or N.
const SURELY_DNA: f64 = 0.9;
/// Below this share they are not taken for nucleotides unasked.
const PLAUSIBLY_DNA: f64 = 0.5;

/// Collects encoded rows. Its errors name a line but not yet the file.
#[derive(Debug, Default)]
pub(super) struct Builder {
    taxa: Taxa,
    sites: usize,
    bands: Vec<Residues>,
    census: Census,
    /// The complaint to make if this turns out to be DNA.
    not_dna: Option<Error>,
}

/// A whole sequence as text, with the line on which it starts.
#[derive(Debug)]
pub(super) struct Record {
    pub name: Vec<u8>,
    pub text: Vec<u8>,
    pub line: u64,
}

impl Builder {
    /// Builds from whole records, on one thread.
    pub fn from_records(
        records: impl IntoIterator<Item = Record>,
        dots: Option<Dots>,
    ) -> Result<Self> {
        let (mut builder, mut encoder, mut buffer) = <(Self, Encoder, Vec<u8>)>::default();
        for Record { name, text, line } in records {
            builder.push(&name, encoder.encode(&text, &mut buffer), |_| line)?;
            if builder.taxa.len() == 1 {
                encoder = Encoder::new(&text, dots);
            }
        }
        Ok(builder)
    }

    /// Adds a row. `line` finds the line of a site or, for `None`, of the name.
    ///
    /// The first row must have been encoded against nothing, and the others against it.
    pub fn push(
        &mut self,
        name: &[u8],
        row: Row,
        line: impl Fn(Option<usize>) -> u64,
    ) -> Result<()> {
        let sample = self.taxa.push(name).map_err(|error| error.at_line(line(None)))?;
        if let Some((site, text)) = &row.illegal {
            return Err(illegal_character(name, text).at_line(line(Some(*site))));
        }
        self.check_length(sample, row.sites).map_err(|error| error.at_line(line(None)))?;
        if let (None, Some((site, letter))) = (&self.not_dna, row.protein_only) {
            let (name, letter) = (&self.taxa[sample], char::from(letter));
            let message = format!(
                "'{name}' has '{letter}' at site {}, which is no nucleotide code",
                site + 1
            );
            self.not_dna = Some(Error::new(message).at_line(line(Some(site))));
        }
        self.census += row.census;
        if sample == 0 {
            self.sites = row.sites;
            self.bands = row.words.into_iter().map(|(_, word)| Residues::new(word)).collect();
            debug_assert_eq!(self.bands.len(), self.sites.div_ceil(BAND));
        } else {
            row.words.into_iter().for_each(|(band, word)| self.bands[band].set(sample, word));
        }
        Ok(())
    }

    pub fn finish(mut self, hints: Hints, origin: Origin) -> Result<Alignment> {
        if self.taxa.is_empty() {
            return Err(origin.error("the alignment holds no sequence"));
        }
        self.check_dots(&origin)?;
        let data_type = self.data_type(hints.data_type, &origin)?;
        let bands = self.bands.into_iter().map(Band::Residues).collect();
        let Self { taxa, sites, .. } = self;
        Ok(Alignment {
            taxa,
            sites,
            data_type,
            bands,
            labels: Labels::default(),
            origin,
            known: Default::default(),
        })
    }

    fn check_length(&self, sample: usize, sites: usize) -> Result<()> {
        let (name, first, expected) = (&self.taxa[sample], &self.taxa[0], self.sites);
        if sites == 0 {
            Err(Error::new(format!("'{name}' has no sequence")))
        } else if sites > MAX_SITES {
            Err(Error::new(format!("'{name}' has more than {MAX_SITES} sites, the limit")))
        } else if sample > 0 && sites != expected {
            Err(Error::new(format!("'{name}' has {sites} sites, but '{first}' has {expected}"))
                .help("align the sequences first, for example with MAFFT"))
        } else {
            Ok(())
        }
    }

    /// Dots that stand for the first sequence are most of the others, or at least take the place
    /// of every letter that would repeat it.
    fn check_dots(&self, origin: &Origin) -> Result<()> {
        let Census { dots, repeats, .. } = self.census;
        let others = (self.taxa.len() as u64 - 1) * self.sites as u64;
        if dots > 0 && (repeats == 0 || 2 * dots > others) {
            let message = format!("dots may mean gaps, or the same as in '{}'", &self.taxa[0]);
            return Err(origin.error(message).help("say which with --dots same|gap"));
        }
        Ok(())
    }

    fn data_type(&mut self, given: Option<DataType>, origin: &Origin) -> Result<DataType> {
        let Census { letters, plain_nucleotides, .. } = self.census;
        let plain = |share: f64| plain_nucleotides as f64 >= share * letters as f64;
        match (given, self.not_dna.take()) {
            (Some(DataType::Alleles), _) => {
                Err(origin.error("these are sequences, not a table of allele profiles"))
            }
            (Some(DataType::Protein), _) => Ok(DataType::Protein),
            (None, Some(_)) if !plain(SURELY_DNA) => Ok(DataType::Protein),
            (_, Some(error)) => {
                Err(error.help("write N for an unknown base, or give --type protein"))
            }
            (None, None) if !plain(PLAUSIBLY_DNA) => Err(origin
                .error("these letters may be protein, or DNA that is mostly ambiguity codes")
                .help("say which with --type dna|protein")),
            (_, None) => Ok(DataType::Dna),
        }
    }
}

/// Whether a byte may stand in a sequence, blanks included.
#[inline(always)]
pub(super) fn is_legal(byte: u8) -> bool {
    byte.is_ascii_alphabetic() | byte.is_ascii_whitespace() | GAPS.contains(&byte)
}

/// Refuses a piece of the sequence of `name` that holds anything but letters, gaps and blanks.
pub(super) fn check_letters(name: &[u8], text: &[u8]) -> Result<()> {
    // Without an early exit the loop is vectorised.
    if text.iter().fold(true, |legal, &byte| legal & is_legal(byte)) {
        return Ok(());
    }
    let legal = text.iter().take_while(|&&byte| is_legal(byte)).count();
    Err(illegal_character(name, &text[legal..]))
}

/// `text` starts with the offending character.
fn illegal_character(name: &[u8], text: &[u8]) -> Error {
    let name = excerpt(name);
    if text.starts_with(b">") {
        return Error::new(format!(
            "the sequence of {name} runs into the header {}",
            excerpt(text)
        ))
        .help("a file that was joined to another lacks its last line end");
    }
    let character = String::from_utf8_lossy(text).chars().take(1).collect::<String>();
    let character = excerpt(character.as_bytes());
    Error::new(format!("the sequence of {name} holds {character}, which is no residue or gap"))
}
