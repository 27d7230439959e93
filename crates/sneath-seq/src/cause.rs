//! The reasons for errors that a caller may want to add advice to.

use sneath_error::{Cause, ErrorKind};

/// Why samples could not be read or measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SampleFault {
    /// Dots may be gaps or repeat the first sequence; see [`Reader::dots`](crate::Reader::dots).
    DoubtfulDots,
    /// The letters may be DNA or protein; see [`Reader::data_type`](crate::Reader::data_type).
    DoubtfulLetters,
    /// What is otherwise DNA holds a letter that is no nucleotide code.
    StrayLetter,
    /// A table's zeros may be states or missing alleles.
    DoubtfulZeros,
    /// Two FASTA headers start with the same word; see
    /// [`Reader::full_names`](crate::Reader::full_names).
    NameEndsAtBlank,
    /// A table has its samples in columns; see [`Reader::transpose`](crate::Reader::transpose).
    SamplesInColumns,
    /// A table holds distances, not samples.
    Distances,
    /// So many IUPAC codes stand for two bases that they may be heterozygotes.
    Heterozygotes,
    /// Genotypes are absent where they may be the reference's.
    NoReferenceCalls,
    /// No variant record is left, and some were skipped for failing a filter.
    AllFiltered,
    /// No variant record is left, and some were skipped for not being SNPs.
    NoSnps,
    /// A pair is too different for the model.
    Saturated,
    /// Complete deletion leaves too few sites.
    FewCompleteSites,
    /// A pair shares no site.
    NoSharedSites,
    /// A pair shares fewer sites than [`Options::min_overlap`](crate::Options::min_overlap).
    FewSharedSites,
}

impl Cause for SampleFault {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}
