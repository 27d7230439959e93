//! Telling what an input holds from its first lines.

use crate::table::Dialect;
use crate::{Error, Input, Result, number};

const LOOKAHEAD: usize = 1 << 20;

/// What an input appears to hold. Each reader makes the final decision for its own formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nothing but white space.
    Empty,
    /// Aligned sequences.
    Alignment,
    /// A PHYLIP or MEGA matrix.
    Matrix,
    /// A delimited table: distances or allele profiles.
    Table,
    /// Newick.
    Tree,
    /// A Nexus file, which may hold any kind.
    Nexus,
    /// FASTQ reads.
    Reads,
    /// Not text: a workbook, an archive or another compression.
    Binary,
    /// None of these.
    Unknown,
}

impl Kind {
    /// Looks at the start of `input` without consuming it.
    pub fn of(input: &mut Input) -> Result<Self> {
        let head = input.peek(LOOKAHEAD)?;
        Ok(Self::of_text(&head[..head.len().min(LOOKAHEAD)]))
    }

    /// The error for finding this kind where `wanted` (such as "a tree") should be.
    pub fn mismatch(self, input: &Input, wanted: &str) -> Error {
        let (found, help) = match self {
            Self::Empty => {
                return Error::new(format!("no input; expected {wanted}")).in_file(input.name());
            }
            Self::Unknown => return input.error(format!("this is not {wanted} in any known form")),
            Self::Alignment => ("an alignment", "seqdist reads it and writes a matrix"),
            Self::Matrix => ("a distance matrix", "nj and upgma read it and write a tree"),
            Self::Table => ("a table", "nj and upgma read distances, seqdist allele profiles"),
            Self::Tree => ("a tree", "reroot and treedraw read it, and distconv gives its matrix"),
            Self::Nexus => {
                ("Nexus with other blocks", "seqdist reads DATA, nj DISTANCES and reroot TREES")
            }
            Self::Reads => ("FASTQ reads", "assemble and align them, then run seqdist"),
            Self::Binary => ("binary data", "save it as text; only gzip and zstd are unpacked"),
        };
        input.error(format!("this looks like {found}, not {wanted}")).help(help)
    }

    fn of_text(head: &[u8]) -> Self {
        let text = head.trim_ascii_start();
        let starts = |word: &str| {
            text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
        };
        let mut lines = text
            .split(|&byte| byte == b'\n' || byte == b'\r')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty());
        let Some(first) = lines.next() else { return Self::Empty };
        let delimited = Dialect::of(text).delimiter != b' ';
        if text[..text.len().min(1024)].contains(&0) {
            Self::Binary
        } else if starts("#nexus") {
            Self::Nexus
        } else if starts("#mega") {
            Self::Matrix
        } else if [">", "clustal", "muscle (", "# stockholm"].into_iter().any(starts) {
            Self::Alignment
        } else if starts("@") && lines.clone().nth(1).is_some_and(|line| line[0] == b'+') {
            Self::Reads
        } else if let Some(kind) = Self::of_phylip(std::iter::once(first).chain(lines.clone())) {
            kind
        } else if starts("(") || starts("[") || (first.ends_with(b";") && lines.next().is_none()) {
            Self::Tree
        } else if delimited {
            Self::Table
        } else {
            Self::Unknown
        }
    }

    /// Both PHYLIP kinds open with counts; a matrix may repeat its own, so the first row decides.
    fn of_phylip<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let words = |line: &'a [u8]| line.split(u8::is_ascii_whitespace).filter(|w| !w.is_empty());
        let is_count = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
        let is_option = |word: &[u8]| word.len() == 1 && word[0].is_ascii_alphabetic();
        let mut lines = lines.skip_while(|line| line[0] == b'#');
        match words(lines.next()?).take(4).collect::<Vec<_>>()[..] {
            [taxa] if is_count(taxa) => Some(Self::Matrix),
            [taxa, sites, option] if is_count(taxa) && is_count(sites) && is_option(option) => {
                Some(Self::Alignment)
            }
            [taxa, sites] if is_count(taxa) && is_count(sites) => {
                let row = words(lines.next().unwrap_or_default());
                let has_residues =
                    row.skip(1).last().map_or(taxa != sites, |last| number::parse(last).is_none());
                Some(if has_residues || taxa != sites { Self::Alignment } else { Self::Matrix })
            }
            _ => None,
        }
    }
}
