//! The alignment as sets of samples, with the sum of sets that each variant stands for.

use std::ops::Range;

use super::gaps::Gaps;
use crate::line::Line;

/// The number of a line, in every tile, that holds nobody.
pub(super) const EMPTY_LINE: u32 = 0;

/// Some samples: a bitmap where they are many, a list where they are few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Set {
    Everyone,
    /// The line with this number in each tile.
    Bitmap(u32),
    /// This stretch of [`Index::members`].
    List(u32, u32),
}

/// Adds `times` to one tally of every sample in `set`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub set: Set,
    pub tally: u8,
    pub times: i8,
}

/// One symbol in one column: who has it, and what having it changes.
#[derive(Clone, Debug)]
pub(super) struct Variant {
    pub carriers: Set,
    pub column: u32,
    pub terms: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    pub tiles: Vec<Vec<Line>>,
    pub members: Vec<u32>,
    pub terms: Vec<Term>,
    /// The commonest symbol of each column; their terms add up to the counts of the consensus.
    pub consensus: Vec<Variant>,
    /// The other symbols that have a bitmap; their terms are changes from the consensus.
    pub common: Vec<Variant>,
    /// Likewise for those that have a list.
    pub rare: Vec<Variant>,
    /// For each sample, its places in `rare`.
    pub rare_of: Vec<Vec<u32>>,
    pub gaps: Vec<Gaps>,
    /// How many of each base there are in each column, if the recipe asks.
    pub bases: Vec<(u32, [u32; 4])>,
}

impl Index {
    #[inline(always)]
    pub fn terms_of(&self, variant: &Variant) -> &[Term] {
        &self.terms[variant.terms.start as usize..variant.terms.end as usize]
    }
}
