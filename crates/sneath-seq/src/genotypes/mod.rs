//! Distances between genotypes, of any ploidy and with any number of alleles.
//!
//! | module | job |
//! |---|---|
//! | [`sites`] | a site's calls as weighted bits, so that a distance is a count of unequal bits |
//! | [`store`] | takes sites as they are read, a round of some megabytes at a time |
//! | [`panel`] | a round's bits sample by sample, and the kernel that counts pairs in them |
//! | [`counts`] | panels or, once that is smaller, a table of all pairs |
//! | [`engine`] | from counts to distances, and replicates |
//!
//! The time is that of one bit operation for each pair and plane, done 512 at a time.

mod counts;
mod engine;
mod iupac;
mod panel;
mod sites;
mod store;

pub(crate) use engine::{GenotypeEngine, GenotypeSpace};
pub(crate) use sites::{Class, Sites};
pub(crate) use store::Store;
