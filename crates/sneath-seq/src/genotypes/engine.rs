//! The distances of genotypes, and of their bootstrap replicates.

use std::sync::Arc;

use itertools::Itertools;
use sneath_error::Result;

use super::counts::PairCounts;
use super::panel::PairCount;
use super::sites::{Sites, WHOLE};
use crate::Model;
use crate::packed::{Against, VisitRow};

/// So many rows are counted together.
const ROWS_AT_ONCE: usize = 32;

#[derive(Debug)]
pub(crate) struct GenotypeEngine {
    counts: Arc<PairCounts>,
    original: Arc<Original>,
}

/// What replicates are drawn from.
#[derive(Debug)]
struct Original {
    counts: Arc<PairCounts>,
    /// The place of each sample in the counts, which may know others that were dropped.
    places: Vec<usize>,
    /// Empty unless replicates were asked for.
    sites: Vec<Sites>,
    /// The samples that a site must have.
    required: Vec<u64>,
    decimals: u8,
}

/// Buffers that one thread reuses.
#[derive(Debug, Default)]
pub(crate) struct GenotypeSpace {
    counts: Vec<PairCount>,
    distances: Vec<f64>,
    sites: Vec<u32>,
}

impl GenotypeEngine {
    pub(super) fn new(
        counts: PairCounts,
        places: Vec<usize>,
        sites: Vec<Sites>,
        required: Vec<u64>,
        decimals: u8,
    ) -> Self {
        let counts = Arc::new(counts);
        let original = Original { counts: Arc::clone(&counts), places, sites, required, decimals };
        Self { counts, original: Arc::new(original) }
    }

    /// The decimals that a count of differences may have.
    pub fn decimals(&self) -> u8 {
        self.original.decimals
    }

    /// The replicate in which each site occurs as often as `weights` says; with none, the original.
    pub fn reweighted(&self, mut weights: &[u32]) -> Result<Self> {
        let original = Arc::clone(&self.original);
        if weights.is_empty() {
            return Ok(Self { counts: Arc::clone(&original.counts), original });
        }
        let mut counts = PairCounts::new(original.counts.samples);
        for round in &original.sites {
            let own = weights.split_off(..round.len).expect("a weight for each site");
            counts.add(round, own, &original.required);
            counts.limit_memory()?;
        }
        counts.prefer_table()?;
        Ok(Self { counts: Arc::new(counts), original })
    }

    /// Shows `visit` each place of `from` with its distances and shared sites.
    pub fn measure(
        &self,
        model: Model,
        from: &[usize],
        against: Against,
        space: &mut GenotypeSpace,
        visit: &mut VisitRow,
    ) -> Result<()> {
        let GenotypeSpace { counts, distances, sites } = space;
        let placed =
            |samples: &[usize]| samples.iter().map(|&s| self.original.places[s]).collect_vec();
        for (first, rows) in (0..).step_by(ROWS_AT_ONCE).zip(from.chunks(ROWS_AT_ONCE)) {
            let others = placed(against.of(from, first + rows.len() - 1));
            self.counts.count(&placed(rows), &others, counts);
            for row in 0..rows.len() {
                let counts = &counts[row * others.len()..][..against.of(from, first + row).len()];
                sites.clear();
                sites.extend(counts.iter().map(|count| self.counts.common_sites + count.shared));
                let divisor = |sites| if model == Model::P { f64::from(sites) } else { 1.0 };
                distances.clear();
                distances.extend(counts.iter().zip(&*sites).map(|(count, &sites)| {
                    count.differences as f64 / (f64::from(WHOLE) * divisor(sites))
                }));
                visit(first + row, distances, sites)?;
            }
        }
        Ok(())
    }
}
