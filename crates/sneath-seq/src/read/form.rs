//! Which reader an input needs.

use sneath_error::Result;
use sneath_io::{Input, Kind, is_clustal_title};

use super::WANTED;
use super::text::{first_word, parse_count, peek_filled_line, starts_with};
use crate::DataType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Fasta,
    Phylip,
    Clustal,
    Stockholm,
    Nexus,
    Mega,
    Msf,
    Table,
}

impl Form {
    /// The form of a whole input, or the refusal of one that holds no samples.
    pub fn of(input: &mut Input, data_type: Option<DataType>) -> Result<Self> {
        let is_tabular = matches!(data_type, Some(DataType::Alleles | DataType::Binary));
        match Kind::of(input)? {
            Kind::Nexus => Ok(Self::Nexus),
            Kind::Table => Ok(Self::Table),
            Kind::Unknown if is_tabular => Ok(Self::Table),
            Kind::Alignment => {
                let line = peek_filled_line(input)?.unwrap_or_default().1;
                // MSF alone opens with free text.
                let is_counted =
                    parse_count(first_word(line).0).is_some() || line.starts_with(b"#");
                Ok(Self::of_title(line).unwrap_or(if is_counted {
                    Self::Phylip
                } else {
                    Self::Msf
                }))
            }
            kind => Err(kind.mismatch(input, WANTED)),
        }
    }

    /// The form of a data set that follows another.
    pub fn of_next(input: &mut Input) -> Result<Self> {
        Ok(input.peek_line()?.and_then(Self::of_title).unwrap_or(Self::Phylip))
    }

    /// The form that a line is sure to open.
    pub fn of_title(line: &[u8]) -> Option<Self> {
        const TITLES: [(&str, Form); 4] = [
            (">", Form::Fasta),
            ("# stockholm", Form::Stockholm),
            ("#nexus", Form::Nexus),
            ("#mega", Form::Mega),
        ];
        let titled = TITLES.iter().find(|(start, _)| starts_with(line.trim_ascii_start(), start));
        titled.map(|&(_, form)| form).or_else(|| is_clustal_title(line).then_some(Self::Clustal))
    }
}
