//! Aligned sequences or allele profiles, held in bands of 64 columns.

mod alleles;
mod columns;
mod residues;

use std::sync::OnceLock;

use fearless_simd::dispatch;
use itertools::Itertools;
use sneath_error::{Error, Origin, Result};
use sneath_matrix::Taxa;

pub(crate) use alleles::Labels;
pub(crate) use columns::{Carriers, Columns};
pub(crate) use residues::{Residues, Word};

use crate::alphabet::{Ambiguous, DataType, MISSING, Symbol, Symbols};

/// The most columns in an alignment.
pub const MAX_SITES: usize = 2_000_000_000;

/// The columns of a band.
pub(crate) const BAND: usize = 64;

#[derive(Clone, Debug)]
pub(crate) enum Band {
    Residues(Residues),
    /// For each locus, the allele of each sample.
    Alleles(Vec<Vec<Symbol>>),
}

/// Named samples with one state for each column: DNA, protein or alleles.
#[derive(Clone, Debug)]
pub struct Alignment {
    pub(crate) taxa: Taxa,
    pub(crate) sites: usize,
    pub(crate) data_type: DataType,
    pub(crate) bands: Vec<Band>,
    pub(crate) labels: Labels,
    pub(crate) origin: Origin,
    /// [`known_sites`](Self::known_sites) under each meaning of IUPAC codes, once asked for.
    pub(crate) known: [OnceLock<Vec<u32>>; 2],
}

impl Alignment {
    /// The names of the samples, in the order of the file.
    pub fn taxa(&self) -> &Taxa {
        &self.taxa
    }

    /// The number of columns or loci.
    pub fn sites(&self) -> usize {
        self.sites
    }

    /// What the columns hold.
    pub fn data_type(&self) -> DataType {
        self.data_type
    }

    /// An error that names this alignment's file and, unless it is the first, its data set.
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        self.origin.error(message)
    }

    /// For each sample, the number of columns in which it is not missing.
    pub fn known_sites(&self, ambiguous: Ambiguous) -> &[u32] {
        self.known[ambiguous as usize].get_or_init(|| self.count_known(ambiguous))
    }

    fn count_known(&self, ambiguous: Ambiguous) -> Vec<u32> {
        let symbols = Symbols::new(self.data_type, ambiguous);
        let codes = symbols.0.into_iter().flat_map(|(_, codes)| codes).collect_vec();
        let mut totals = vec![0; self.taxa.len()];
        dispatch!(sneath_machine::simd::level(), simd => for band in &self.bands {
            match band {
                Band::Residues(residues) => residues.count(simd, &codes, &mut totals),
                Band::Alleles(loci) => for locus in loci {
                    for (total, &allele) in totals.iter_mut().zip(locus) {
                        *total += u32::from(allele != MISSING);
                    }
                },
            }
        });
        totals
    }

    /// Drops the samples whose entry in `keep` is false. At least one must stay.
    pub fn retain(&mut self, keep: &[bool]) -> Result<()> {
        fn kept<T>(items: impl Iterator<Item = T>, keep: &[bool]) -> impl Iterator<Item = T> {
            items.zip_eq(keep).filter_map(|(item, &keep)| keep.then_some(item))
        }
        if !keep.contains(&true) {
            return Err(self.error("no sample is left"));
        }
        for band in &mut self.bands {
            match band {
                Band::Residues(residues) => {
                    let mut words = kept(residues.words(keep.len()), keep);
                    let mut fewer = Residues::new(words.next().unwrap_or_default());
                    (1..).zip(words).for_each(|(sample, word)| fewer.set(sample, word));
                    *residues = fewer;
                }
                Band::Alleles(loci) => loci
                    .iter_mut()
                    .for_each(|locus| *locus = kept(locus.iter().copied(), keep).collect()),
            }
        }
        self.known = Default::default();
        self.taxa = Taxa::from_names(kept(self.taxa.iter(), keep))?;
        Ok(())
    }

    /// Puts the rows of `queries` below these. The names stay apart, as they may repeat.
    pub(crate) fn append_rows(&mut self, queries: &Self) -> Result<()> {
        let file = &self.origin.file;
        if queries.data_type != self.data_type {
            let (theirs, ours) = (queries.data_type, self.data_type);
            return Err(queries.error(format!("the queries are {theirs}, but {file} is {ours}")));
        }
        if self.data_type == DataType::Alleles {
            return alleles::append(self, queries);
        }
        if queries.sites != self.sites {
            let (theirs, ours) = (queries.sites, self.sites);
            let message = format!("the queries have {theirs} sites, but {file} has {ours}");
            return Err(queries.error(message).help("align both to the same reference"));
        }
        for bands in self.bands.iter_mut().zip(&queries.bands) {
            if let (Band::Residues(ours), Band::Residues(theirs)) = bands {
                let words = (self.taxa.len()..).zip(theirs.words(queries.taxa.len()));
                words.for_each(|(sample, word)| ours.set(sample, word));
            }
        }
        Ok(())
    }
}
