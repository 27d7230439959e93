//! The names of loci and alleles.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use sneath_error::Result;

use super::{Alignment, Band};
use crate::alphabet::Symbol;

/// Alleles numbered below this are their own symbols; other labels are numbered from here.
const FIRST_LABEL: Symbol = 1_000_000_000;

/// What two tables of profiles need in order to be compared. Empty for sequences.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    pub loci: IndexSet<Box<[u8]>, RandomState>,
    alleles: IndexSet<Box<[u8]>, RandomState>,
}

impl Labels {
    /// The symbol of a plain allele number.
    #[inline]
    pub fn number(cell: &[u8]) -> Option<Symbol> {
        let digit =
            |sum, byte: &u8| byte.is_ascii_digit().then(|| sum * 10 + u32::from(byte - b'0'));
        (cell.len() <= FIRST_LABEL.ilog10() as usize).then(|| cell.iter().try_fold(0, digit))?
    }

    /// Whether a symbol stands for text that is neither a number nor a hash.
    pub fn is_word(&self, symbol: Symbol) -> bool {
        let label = symbol.checked_sub(FIRST_LABEL).map(|label| &self.alleles[label as usize]);
        label.is_some_and(|label| {
            !label.iter().all(|&byte| byte.is_ascii_hexdigit() || byte == b'*')
        })
    }

    /// The symbol of any other allele, such as a hash.
    pub fn symbol(&mut self, label: &[u8]) -> Symbol {
        let known = self.alleles.get_index_of(label);
        FIRST_LABEL + known.unwrap_or_else(|| self.alleles.insert_full(label.into()).0) as Symbol
    }
}

/// Puts the profiles of `queries` below those of `table`, matching loci by name.
pub(super) fn append(table: &mut Alignment, queries: &Alignment) -> Result<()> {
    if let Some(locus) = table.labels.loci.symmetric_difference(&queries.labels.loci).next() {
        let (locus, file) = (sneath_io::limits::excerpt(locus), &table.origin.file);
        let message = format!("the locus {locus} is in only one of this file and {file}");
        return Err(queries.error(message).help("call both with the same scheme"));
    }
    let renamed: Vec<Symbol> =
        queries.labels.alleles.iter().map(|label| table.labels.symbol(label)).collect();
    let rename = |&allele: &Symbol| {
        allele.checked_sub(FIRST_LABEL).map_or(allele, |label| renamed[label as usize])
    };
    let mut theirs = Vec::new();
    for band in &queries.bands {
        if let Band::Alleles(loci) = band {
            theirs.extend(loci);
        }
    }
    let mut places =
        table.labels.loci.iter().flat_map(|name| queries.labels.loci.get_index_of(name));
    for band in &mut table.bands {
        if let Band::Alleles(loci) = band {
            for (ours, place) in loci.iter_mut().zip(&mut places) {
                ours.extend(theirs[place].iter().map(rename));
            }
        }
    }
    Ok(())
}
