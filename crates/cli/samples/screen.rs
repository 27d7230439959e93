//! Samples that lack much.

use itertools::Itertools;
use sneath_matrix::Taxa;
use sneath_seq::{Access, Distances};

use super::Job;
use crate::tools::some_of;

impl Job<'_> {
    /// Which samples stay under `--max-missing`, if it was given. The others are named.
    pub(super) fn complete_enough(
        &self,
        taxa: &Taxa,
        known: &[u32],
        sites: usize,
    ) -> Option<Vec<bool>> {
        let limit = self.arguments.max_missing?;
        let is_kept = |(name, &known): (&str, &u32)| {
            let lacking = sites - known as usize;
            let is_kept = lacking as f64 / sites as f64 <= limit;
            if !is_kept {
                self.reporter
                    .note(format_args!("dropped '{name}', which lacks {lacking} of {sites} sites"));
            }
            is_kept
        };
        Some(taxa.iter().zip(known).map(is_kept).collect())
    }

    /// Warns of samples with under half the median of known sites, unless more will be said of
    /// them: a list gives their sites, and a matrix in which they would mislead is refused.
    pub(super) fn warn_of_poor_samples(&self, distances: &Distances) {
        let is_refused = || {
            self.options.access == Access::Rows && distances.misleading_samples().contains(&true)
        };
        if self.arguments.max_missing.is_some() || self.options.sites || is_refused() {
            return;
        }
        let median = distances.median_known_sites();
        let queries = distances.rows().iter().filter(|_| distances.has_queries());
        let samples = distances.columns().iter().chain(queries).zip(distances.known_sites());
        let poor = samples.filter(|&(_, &known)| 2 * known < median).sorted();
        if let Some(names) = some_of(poor.map(|(name, known)| format!("'{name}' ({known})"))) {
            let message = format!("under half the median of {median} known sites: {names}");
            self.reporter.warn(distances.error(message).help("--max-missing drops such samples"));
        }
    }
}
