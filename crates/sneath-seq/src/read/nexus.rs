//! The `DATA` and `CHARACTERS` blocks of Nexus (Maddison, Swofford and Maddison 1997).

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::{checked_name, excerpt};
use sneath_io::nexus::{self, Scanner, Settings, Spellings};

use super::builder::Builder;
use super::pieces::Pieces;
use super::text::{Marks, longest_line};
use super::{Dots, Hints};
use crate::DataType;
use crate::alphabet::bases_of;

/// What the commands before `MATRIX` say.
#[derive(Debug, Default)]
struct Format {
    taxa: Option<usize>,
    sites: Option<usize>,
    data_type: Option<DataType>,
    interleaved: bool,
    marks: Marks,
    matches_first: bool,
}

/// Reads the next matrix of characters, if there is one.
pub(super) fn read(
    input: &mut Input,
    scanner: &mut Scanner,
    mut hints: Hints,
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
                format.taxa = format.taxa.or(labelled);
                hints.data_type = hints.data_type.or(format.data_type);
                hints.dots = if format.matches_first { Some(Dots::Same) } else { hints.dots };
                let mut pieces = Pieces::new(hints);
                format.read_matrix(input, scanner.taxa(), &mut pieces)?;
                let promised = [("NTAX", format.taxa), ("NCHAR", format.sites)];
                let mut builder =
                    pieces.finish_promised(promised, input.line()).map_err(at_line)?;
                builder.doubts_dots = true;
                return Ok(Some(builder));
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
            None | Some("standard") => None,
            Some("restriction" | "binary") => Some(DataType::Binary),
            Some("dna" | "rna" | "nucleotide") => Some(DataType::Dna),
            Some("protein") => Some(DataType::Protein),
            Some(other) => return Err(unsupported(&format!("datatype={}", other.escape_debug()))),
        };
        self.matches_first = is_on("matchchar");
        if self.matches_first {
            self.marks.set(b'.', b'-');
        }
        for (key, usual) in [("gap", b'-'), ("missing", b'?'), ("matchchar", b'.')] {
            if let Some(&[own]) = settings.get(key).map(str::as_bytes) {
                self.marks.set(own, usual);
            }
        }
        Ok(())
    }

    /// Consumes the matrix and its `;`.
    fn read_matrix(&self, input: &mut Input, labels: &[String], pieces: &mut Pieces) -> Result<()> {
        let Some(sites) = self.sites else { return Err(input.error("NCHAR is not given")) };
        let (mut known, mut text) = (Spellings::new(labels), Vec::new());
        while let Some(name) = nexus::word(input)? {
            let line = input.line();
            let name = checked_name(&name).map_err(|error| error.at_line(line))?;
            // Without TAXLABELS the first block declares the names.
            if labels.is_empty() && self.interleaved && self.taxa.is_some_and(|n| pieces.len() < n)
            {
                known.declare(name);
            }
            let name = known.declared(name).as_bytes();
            let row = match self.interleaved {
                true => pieces.next_in_block(name, line)?,
                false => pieces.start(name, line)?,
            };
            loop {
                let line = input.line();
                self.read_line(input, longest_line(sites), &mut text)?;
                pieces.extend(row, &text, line)?;
                let is_whole = self.interleaved || pieces.sites(row) >= sites;
                if is_whole || nexus::skip_filler(input)?.is_none_or(|next| next == b';') {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Puts in `text` the states up to the end of the line or of the matrix.
    fn read_line(&self, input: &mut Input, limit: usize, text: &mut Vec<u8>) -> Result<()> {
        text.clear();
        loop {
            let is_special = |byte: &u8| matches!(byte, b'\n' | b';' | b'[' | b'(' | b'{');
            let length = input
                .peek_within("the line", limit, |bytes| bytes.iter().position(is_special))?
                .len();
            self.marks.respell(input.advance(length), text);
            match input.peek(1)?.first() {
                Some(b'[') => drop(nexus::comment(input)?),
                Some(b'(' | b'{') => text.push(self.read_set(input)?),
                _ => return Ok(()),
            }
        }
    }

    /// Reads `{AG}` or `(AG)` as the IUPAC code for those bases, and other sets as missing.
    fn read_set(&self, input: &mut Input) -> Result<u8> {
        let ends = |bytes: &[u8]| bytes.iter().position(|byte| b")};\n".contains(byte));
        let length = input.peek_within("the line", longest_line(0), ends)?.len();
        if !matches!(input.peek(length + 1)?.get(length), Some(b')' | b'}')) {
            return Err(input.error("a set of states is never closed"));
        }
        let bases = input.advance(length + 1).iter().fold(0, |set, &state| set | bases_of(state));
        let code = (b'A'..=b'Z').find(|&letter| bases_of(letter) == bases);
        Ok(code.filter(|_| bases != 0 && self.data_type == Some(DataType::Dna)).unwrap_or(b'?'))
    }
}

fn unsupported(feature: &str) -> Error {
    Error::new(format!("Nexus with {} is not read", feature.to_uppercase()))
        .help("export the sequences as FASTA")
}
