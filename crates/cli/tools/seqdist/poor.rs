//! What `seqdist` says about samples that lack many sites.

use itertools::Itertools;
use sneath_error::Result;
use sneath_seq::Distances;

use crate::reporter::Reporter;
use crate::tools::some_of;

/// Which samples a list marks as poor. Standard error names them.
pub(super) fn marked(distances: &Distances, reporter: &Reporter) -> Vec<bool> {
    let poor = distances.poor_samples();
    if let Some(names) = named(distances, &poor) {
        reporter.note(format_args!("marked as poor, with under 90% of {names}"));
    }
    poor
}

/// Refuses a matrix of counts in which some samples would seem close to everything.
pub(super) fn check_matrix(distances: &Distances) -> Result<()> {
    let Some(names) = named(distances, &distances.misleading_samples()) else { return Ok(()) };
    let message = format!("counts would be too low for samples with under 75% of {names}");
    Err(distances.error(message).help(
        "--max-missing F drops the samples that lack more than F of the sites, and 1 keeps all; \
         --mst and --max-dist keep them from linking clusters",
    ))
}

fn named(distances: &Distances, flags: &[bool]) -> Option<String> {
    let queries = distances.rows().iter().filter(|_| distances.has_queries());
    let samples = distances.columns().iter().chain(queries).zip(distances.known_sites());
    let flagged = samples.zip(flags).filter(|&(_, &flag)| flag).map(|(sample, _)| sample).sorted();
    let names = some_of(flagged.map(|(name, known)| format!("'{name}' ({known})")))?;
    Some(format!("the median of {} known sites: {names}", distances.median_known_sites()))
}
