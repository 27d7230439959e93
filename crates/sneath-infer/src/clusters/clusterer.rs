//! From a file of distances to its clusters, holding no more than the linkage needs.

use itertools::Either;
use sneath_error::Result;
use sneath_io::{Input, Progress};
use sneath_matrix::pairs::{Coverage, Listing, Pair};
use sneath_matrix::{ClosePairs, GoodPairs, Hints, Matrix, Reader, Taxa};

use super::bridges::Links;
use super::{Linker, groups};
use crate::linkage::{Linkage, cluster};

/// How to cluster.
#[derive(Clone, Copy, Debug)]
pub struct Clusterer<'a> {
    /// The distances at which clusters are cut.
    pub thresholds: &'a [f64],
    /// The distance between clusters.
    pub linkage: Linkage,
    /// Whether a missing distance is far, and no error. A mean cannot do without it.
    pub missing_is_far: bool,
    /// Whether to find [`Clustering::links`].
    pub keeps_links: bool,
}

/// The clusters of one data set.
#[derive(Debug)]
pub struct Clustering {
    /// The samples.
    pub taxa: Taxa,
    /// Each threshold with each sample's cluster: from 1, by falling size and then by first name.
    pub levels: Vec<(f64, Vec<u64>)>,
    /// The samples that were marked as poor. Each is in the cluster of its nearest good sample, if
    /// that is within the threshold, and links no others.
    pub poor: Vec<usize>,
    /// Under single linkage and if asked for, the edges of the spanning tree within any threshold.
    pub links: Vec<Pair>,
    /// Whether the highest threshold takes in every distance, and some of these are too small to
    /// be counts. The thresholds may then be in other units than the distances.
    pub seems_per_site: bool,
}

impl Clusterer<'_> {
    /// The clusters of each data set of `input`. A list that says which pairs it holds is refused
    /// if they are too few for the thresholds or the linkage.
    pub fn read<'p>(
        &self,
        mut input: Input,
        hints: Hints,
        progress: impl Into<Option<&'p Progress>>,
    ) -> Result<impl Iterator<Item = Result<Clustering>>> {
        let (progress, file) = (progress.into(), input.name().to_owned());
        let needs_only_close_pairs = self.linkage == Linkage::Single
            || (self.linkage == Linkage::Complete && self.missing_is_far)
            || Listing::comes_next(&mut input)?;
        let clusterings = if needs_only_close_pairs {
            let mut pairs = ClosePairs::new(input).hints(hints).accept_missing(self.missing_is_far);
            Either::Left(std::iter::from_fn(move || self.of_pairs(&mut pairs).transpose()))
        } else {
            Either::Right(
                Reader::new(input)
                    .hints(hints)
                    .map(move |matrix| self.of_matrix(matrix?, progress)),
            )
        };
        Ok(clusterings.map(move |found| found.map_err(|error| error.in_file(&file))))
    }

    fn of_matrix(&self, matrix: Matrix, progress: Option<&Progress>) -> Result<Clustering> {
        let (mut linker, cells) = (Linker::new(self.thresholds), matrix.distances.cells());
        let seems_per_site = cells.iter().all(|&distance| distance <= linker.reach())
            && cells.iter().copied().any(is_no_count);
        let dendrogram = cluster(matrix, self.linkage, progress)?;
        linker.link_merges(&dendrogram, |taxon| taxon);
        let (taxa, levels) = (dendrogram.taxa().clone(), self.levels(linker, dendrogram.taxa()));
        Ok(Clustering { taxa, levels, poor: Vec::new(), links: Vec::new(), seems_per_site })
    }

    fn of_pairs(&self, reader: &mut ClosePairs) -> Result<Option<Clustering>> {
        let mut linker = Linker::new(self.thresholds);
        let (mut close, mut links, mut has_fraction) = (Vec::new(), Links::default(), false);
        let read = reader.read_good(linker.reach(), |a, b, distance| {
            has_fraction |= is_no_count(distance);
            if self.linkage != Linkage::Single {
                return close.push(([a as u32, b as u32], distance));
            }
            linker.link(a, b, distance);
            if self.keeps_links {
                links.add(Pair::new(a, b, distance));
            }
        });
        let Some(GoodPairs { taxa, listing, has_farther }) = read? else { return Ok(None) };
        self.check(&listing, linker.reach())?;
        groups::link_completely(&taxa, close, &mut linker)?;
        for nearest in listing.poor.values().flatten() {
            linker.link(nearest.a, nearest.b, nearest.distance);
        }
        let (levels, links) = (self.levels(linker, &taxa), links.spanning(&taxa));
        let (poor, seems_per_site) =
            (listing.poor.into_keys().collect(), has_fraction && !has_farther);
        Ok(Some(Clustering { taxa, levels, poor, links, seems_per_site }))
    }

    fn check(&self, listing: &Listing, highest: f64) -> Result<()> {
        let Coverage { spanning, within, .. } = listing.coverage;
        let answers_linkage = match self.linkage {
            Linkage::Single => true,
            Linkage::Complete => !spanning,
            _ => false,
        };
        if !listing.coverage.keeps_spanning_tree() {
            Err(listing.too_few("clusters"))
        } else if !answers_linkage {
            Err(listing.too_few(&format!("{} linkage", self.linkage.name())))
        } else if within.is_some_and(|within| within < highest) {
            Err(listing.too_few(&format!("the threshold {highest}")))
        } else {
            Ok(())
        }
    }

    fn levels(&self, linker: Linker, taxa: &Taxa) -> Vec<(f64, Vec<u64>)> {
        self.thresholds.iter().copied().zip(linker.clusters(taxa)).collect()
    }
}

/// Counts are whole, or for diploid genotypes halves; rescaled for missing sites they only grow.
fn is_no_count(distance: f64) -> bool {
    distance > 0.0 && distance < 1.0 && distance != 0.5
}
