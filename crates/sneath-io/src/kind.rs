//! Telling what an input holds from its first lines.

use crate::table::{Dialect, lines};
use crate::{Error, Input, Result, number};

const LOOKAHEAD: usize = 1 << 20;
/// The names of all taxa may come before the block that tells.
const NEXUS_LOOKAHEAD: usize = 1 << 23;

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
    /// Sequences in MEGA's form, which nothing reads.
    MegaSequences,
    /// Variant calls.
    Variants,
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

    /// As [`of`](Self::of), but a Nexus file is a matrix, a tree or an alignment, in that order of
    /// preference, if such a block begins near its start.
    pub fn of_content(input: &mut Input) -> Result<Self> {
        Self::preferring(input, [Self::Matrix, Self::Tree, Self::Alignment])
    }

    /// As [`of_content`](Self::of_content), with another order of preference.
    pub fn preferring(input: &mut Input, order: [Self; 3]) -> Result<Self> {
        const BLOCKS: [(&str, Kind); 4] = [
            ("distances", Kind::Matrix),
            ("trees", Kind::Tree),
            ("data", Kind::Alignment),
            ("characters", Kind::Alignment),
        ];
        let kind = Self::of(input)?;
        if kind != Self::Nexus {
            return Ok(kind);
        }
        let head = input.peek(NEXUS_LOOKAHEAD)?;
        let words = head.split(|&byte| byte == b';' || byte.is_ascii_whitespace());
        let words = words.filter(|word| !word.is_empty());
        let mut begun = Vec::new();
        for (word, block) in words.clone().zip(words.skip(1)) {
            let is_named = |(name, _): &(&str, Kind)| block.eq_ignore_ascii_case(name.as_bytes());
            if word.eq_ignore_ascii_case(b"begin")
                && let Some((_, held)) = BLOCKS.into_iter().find(is_named)
            {
                begun.push(held);
                if held == order[0] {
                    break;
                }
            }
        }
        Ok(order.into_iter().find(|wanted| begun.contains(wanted)).unwrap_or(kind))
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
            Self::MegaSequences => ("MEGA sequences", "export them as FASTA for seqdist"),
            Self::Variants => ("a VCF file", "make an alignment of it, then run seqdist"),
            Self::Binary => ("binary data", "save it as text; only gzip and zstd are unpacked"),
        };
        input.error(format!("this looks like {found}, not {wanted}")).help(help)
    }

    fn of_text(head: &[u8]) -> Self {
        let text = head.trim_ascii_start();
        let starts = |word: &str| {
            text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
        };
        let lines = lines(text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        let mut content = lines.clone().skip_while(|line| line[0] == b'#');
        if text.is_empty() {
            Self::Empty
        } else if text[..text.len().min(1024)].contains(&0) {
            Self::Binary
        } else if heads_its_own_rows(head) {
            Self::Table
        } else if starts("#nexus") {
            Self::Nexus
        } else if starts("#mega") {
            if declares_sequences(text) { Self::MegaSequences } else { Self::Matrix }
        } else if starts("##fileformat=vcf") {
            Self::Variants
        } else if [">", "clustal", "muscle (", "# stockholm"].into_iter().any(starts) {
            Self::Alignment
        } else if starts("@") && lines.clone().nth(2).is_some_and(is_fastq_rule) {
            Self::Reads
        } else if let Some(first) = content.next()
            && let second = content.next()
            && let Some(kind) =
                Self::of_phylip(first, second).or_else(|| Self::of_newick(first, second, text))
        {
            kind
        } else if Dialect::of_lines(lines).delimiter != b' ' {
            Self::Table
        } else {
            Self::Unknown
        }
    }

    /// Both PHYLIP kinds open with counts; a matrix may repeat its own, so the first row decides.
    fn of_phylip(first: &[u8], row: Option<&[u8]>) -> Option<Self> {
        let is_count = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
        let is_option = |word: &[u8]| word.len() == 1 && word[0].is_ascii_alphabetic();
        let (taxa, sites) = match words(first).take(4).collect::<Vec<_>>()[..] {
            [taxa] => (taxa, None),
            [taxa, sites] => (taxa, Some(sites)),
            [taxa, sites, option] if is_option(option) => (taxa, Some(sites)),
            _ => return None,
        };
        (is_count(taxa) && sites.is_none_or(is_count)).then_some(())?;
        let row = row.unwrap_or_default();
        let ends_in_number = words(row).skip(1).last().map(|last| number::parse(last).is_some());
        Some(match (sites, ends_in_number) {
            _ if row.starts_with(b"(") && row.ends_with(b";") => Self::Tree,
            (None, _) => Self::Matrix,
            (Some(sites), None | Some(true)) if sites == taxa => Self::Matrix,
            // Two taxa whose names are numbers.
            (Some(sites), Some(true)) if [taxa, sites].contains(&words(row).next()?) => Self::Table,
            (Some(_), _) => Self::Alignment,
        })
    }

    /// A table may start with a bracket too, in a name such as `[Clostridium] scindens`.
    fn of_newick(first: &[u8], second: Option<&[u8]>, text: &[u8]) -> Option<Self> {
        let is_table = second.is_some() && first.contains(&b'\t') && !text.contains(&b';');
        let opens = first[0] == b'(' || (first[0] == b'[' && text.contains(&b'('));
        let is_lone_tip = second.is_none() && first.ends_with(b";");
        ((opens && !is_table) || is_lone_tip).then_some(Self::Tree)
    }
}

/// Whether a header with an empty corner names the first row, whatever the names look like.
fn heads_its_own_rows(head: &[u8]) -> bool {
    let mut rows =
        lines(head).filter(|line| !line.is_empty()).map(|line| line.split(|&byte| byte == b'\t'));
    let (Some(mut header), Some(mut row)) = (rows.next(), rows.next()) else { return false };
    let name = row.next().filter(|name| !name.is_empty());
    header.next() == Some(b"")
        && header.next() == name
        && row.next().and_then(number::parse).is_some()
}

/// Whether a MEGA header announces sequences.
fn declares_sequences(text: &[u8]) -> bool {
    let header = text[..text.len().min(4096)].to_ascii_lowercase();
    let types = ["datatype=dna", "datatype=rna", "datatype=nucleotide", "datatype=protein"];
    types.iter().any(|word| memchr::memmem::find(&header, word.as_bytes()).is_some())
}

fn is_fastq_rule(line: &[u8]) -> bool {
    line[0] == b'+' && !line.contains(&b'\t')
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
