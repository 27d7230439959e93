//! Telling what an input holds from its first lines.

mod signs;

use sneath_error::{Cause, ErrorKind};

pub(crate) use self::signs::BCF_MAGIC;
pub use self::signs::is_clustal_title;
use crate::{Error, Input, Result};

const LOOKAHEAD: usize = 1 << 20;
/// The names of all taxa may come before the block that tells.
const NEXUS_LOOKAHEAD: usize = 1 << 23;

/// What an input appears to hold. Each reader makes the final decision for its own formats.
///
/// It is also the cause of the error that [`mismatch`](Self::mismatch) makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nothing but white space.
    Empty,
    /// Aligned sequences, or rows of 0 and 1.
    Alignment,
    /// A PHYLIP, MEGA or hat2 matrix.
    Matrix,
    /// A delimited table: distances or allele profiles.
    Table,
    /// Newick.
    Tree,
    /// A Nexus file, which may hold any kind.
    Nexus,
    /// Variant calls: VCF or BCF.
    Variants,
    /// A form that is known, but that nothing reads.
    Foreign(&'static Foreign),
    /// None of these.
    Unknown,
}

/// A form that nothing reads.
#[derive(Debug, PartialEq, Eq)]
pub struct Foreign {
    /// What it is called.
    pub name: &'static str,
    /// How to make something readable of it.
    pub remedy: &'static str,
}

impl Cause for Kind {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

impl Kind {
    /// Looks at the start of `input` without consuming it.
    pub fn of(input: &mut Input) -> Result<Self> {
        let head = input.peek(LOOKAHEAD)?;
        Ok(signs::kind_of(&head[..head.len().min(LOOKAHEAD)]))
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
        let looks_like = |found| input.error(format!("this looks like {found}, not {wanted}"));
        let error = match self {
            Self::Empty => Error::new(format!("no input; expected {wanted}")).in_file(input.name()),
            Self::Unknown => input.error(format!("this is not {wanted} in any known form")),
            Self::Alignment => looks_like("an alignment"),
            Self::Matrix => looks_like("a distance matrix"),
            Self::Table => looks_like("a table"),
            Self::Tree => looks_like("a tree"),
            Self::Nexus => looks_like("Nexus with other blocks"),
            Self::Variants => looks_like("a VCF or BCF file"),
            Self::Foreign(form) => looks_like(form.name).help(form.remedy),
        };
        error.because(self)
    }
}
