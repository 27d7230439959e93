//! The `DATA` and `CHARACTERS` blocks of Nexus (Maddison, Swofford and Maddison 1997).

use bio::alphabets::dna::iupac_mask;
use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::excerpt;
use sneath_io::nexus::{self, Scanner, Settings};

use super::blocks::Pieces;
use super::builder::{Builder, Record, check_letters};
use super::encode::is_blank;
use super::{Dots, Hints};
use crate::DataType;

/// What the commands before `MATRIX` say.
#[derive(Debug, Default)]
struct Format {
    taxa: Option<usize>,
    sites: Option<usize>,
    data_type: Option<DataType>,
    interleaved: bool,
    /// The file's own characters, each with the usual one for its meaning.
    spellings: Vec<(u8, u8)>,
    matches_first: bool,
}

/// Reads the next matrix of characters, if there is one. Its declared type joins `hints`.
pub(super) fn read(
    input: &mut Input,
    scanner: &mut Scanner,
    hints: &mut Hints,
) -> Result<Option<Builder>> {
    let mut format = Format::default();
    while let Some(command) = scanner.next_command(input, &["data", "characters"])? {
        let line = input.line();
        let at_line = |error: Error| error.at_line(line);
        match command.as_str() {
            "dimensions" => format.set_dimensions(&nexus::settings(input)?).map_err(at_line)?,
            "format" => format.set_format(&nexus::settings(input)?).map_err(at_line)?,
            "eliminate" => return Err(unsupported("eliminate").at_line(line)),
            "matrix" => {
                let labelled = Some(scanner.taxa().len()).filter(|&taxa| taxa > 0);
                let records = format.read_matrix(input)?;
                format.check_shape(&records, format.taxa.or(labelled)).map_err(at_line)?;
                hints.data_type = hints.data_type.or(format.data_type);
                let dots = if format.matches_first { Some(Dots::Same) } else { hints.dots };
                return Builder::from_records(records, dots).map(Some);
            }
            _ => nexus::skip_command(input)?,
        }
    }
    Ok(None)
}

impl Format {
    fn set_dimensions(&mut self, settings: &Settings) -> Result<()> {
        for (key, count) in [("ntax", &mut self.taxa), ("nchar", &mut self.sites)] {
            if let Some(value) = settings.get(key) {
                let no_count = |_| Error::new(format!("{key} is {}", excerpt(value.as_bytes())));
                *count = Some(value.parse().map_err(no_count)?);
            }
        }
        Ok(())
    }

    fn set_format(&mut self, settings: &Settings) -> Result<()> {
        let is_on = |key| settings.get(key).is_some_and(|value| !value.eq_ignore_ascii_case("no"));
        if let Some(key) =
            ["transpose", "nolabels", "tokens", "equate"].into_iter().find(|k| is_on(k))
        {
            return Err(unsupported(key));
        }
        self.interleaved = is_on("interleave");
        self.data_type = match settings.get("datatype").map(str::to_lowercase).as_deref() {
            None => None,
            Some("dna" | "rna" | "nucleotide") => Some(DataType::Dna),
            Some("protein") => Some(DataType::Protein),
            Some(other) => return Err(unsupported(&format!("datatype={}", other.escape_debug()))),
        };
        self.matches_first = is_on("matchchar");
        for (key, usual) in [("matchchar", b'.'), ("missing", b'?'), ("gap", b'-')] {
            if let Some(&[own]) = settings.get(key).map(str::as_bytes) {
                self.spellings.push((own, usual));
            }
        }
        if self.matches_first {
            self.spellings.push((b'.', b'-'));
        }
        Ok(())
    }

    /// Consumes the matrix and its `;`.
    fn read_matrix(&self, input: &mut Input) -> Result<Vec<Record>> {
        let Some(sites) = self.sites else { return Err(input.error("NCHAR is not given")) };
        let (mut pieces, mut records) = (Pieces::default(), Vec::new());
        while let Some(name) = nexus::word(input)? {
            let (line, mut text) = (input.line(), Vec::new());
            self.read_line(input, &name, &mut text)?;
            if self.interleaved {
                pieces.add(&name, &text, line)?;
                continue;
            }
            while text.len() < sites && nexus::skip_filler(input)?.is_some_and(|next| next != b';')
            {
                self.read_line(input, &name, &mut text)?;
            }
            records.push(Record { name, text, line });
        }
        if self.interleaved { pieces.finish(input.line()) } else { Ok(records) }
    }

    /// Appends the states up to the end of the line or of the matrix.
    fn read_line(&self, input: &mut Input, name: &[u8], text: &mut Vec<u8>) -> Result<()> {
        let (line, start) = (input.line(), text.len());
        loop {
            let is_special = |byte: &u8| matches!(byte, b'\n' | b'\r' | b';' | b'[' | b'(' | b'{');
            let length = input.peek_until(|bytes| bytes.iter().position(is_special))?.len();
            let states = input.advance(length).iter().filter(|&&byte| !is_blank(byte));
            text.extend(states.map(|&state| self.respell(state)));
            match input.peek(1)?.first() {
                Some(b'[') => drop(nexus::comment(input)?),
                Some(b'(' | b'{') => text.push(self.read_set(input)?),
                _ => {
                    return check_letters(name, &text[start..])
                        .map_err(|error| error.at_line(line));
                }
            }
        }
    }

    fn respell(&self, state: u8) -> u8 {
        let own = self.spellings.iter().find(|(own, _)| own.eq_ignore_ascii_case(&state));
        own.map_or(state, |&(_, usual)| usual)
    }

    /// Reads `{AG}` or `(AG)` as the IUPAC code for those bases, and other sets as missing.
    fn read_set(&self, input: &mut Input) -> Result<u8> {
        let ends = |bytes: &[u8]| bytes.iter().position(|byte| b")};\n\r".contains(byte));
        let length = input.peek_until(ends)?.len();
        if !matches!(input.peek(length + 1)?.get(length), Some(b')' | b'}')) {
            return Err(input.error("a set of states is never closed"));
        }
        let base = |&state: &u8| iupac_mask(if state | 0x20 == b'u' { b'T' } else { state });
        let bases = input.advance(length + 1).iter().map(base).fold(0, |set, base| set | base);
        let code = (b'A'..=b'Z').find(|&letter| iupac_mask(letter) == bases);
        Ok(code.filter(|_| bases != 0 && self.data_type == Some(DataType::Dna)).unwrap_or(b'?'))
    }

    fn check_shape(&self, records: &[Record], taxa: Option<usize>) -> Result<()> {
        let sites = self.sites.unwrap_or_default();
        if let Some(record) = records.iter().find(|record| record.text.len() != sites) {
            let (name, found) = (excerpt(&record.name), record.text.len());
            let message = format!("NCHAR promises {sites} sites, but {name} has {found}");
            return Err(Error::new(message).at_line(record.line));
        }
        match (taxa, records.len()) {
            (Some(taxa), found) if taxa != found => {
                Err(Error::new(format!("NTAX promises {taxa} sequences, but {found} follow")))
            }
            _ => Ok(()),
        }
    }
}

fn unsupported(feature: &str) -> Error {
    Error::new(format!("Nexus with {} is not read", feature.to_uppercase()))
        .help("export DNA or protein sequences as FASTA")
}
