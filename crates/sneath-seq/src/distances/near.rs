//! When the distances of an alignment can do without counting every pair.

use itertools::Itertools;
use sneath_error::Result;
use sneath_matrix::DistanceSource;
use sneath_matrix::pairs::Coverage;

use super::{Distances, Workspace};
use crate::alignment::Band;
use crate::count::{Recipe, Tally};
use crate::model::Formula;
use crate::packed::{Measure, NearIndex, Packed};
use crate::{Model, Options, Undefined};

/// Under a smaller gamma shape, even a modest proportion of differences is saturated.
const TAME_SHAPE: f64 = 0.01;
/// The samples that are measured in one call.
const TOGETHER: usize = 256;

/// The index of neighbours and its samples, if `options` ask for one, allow it, and it pays.
pub(super) fn index(
    bands: &mut [Band],
    recipe: &Recipe,
    formula: fn([f64; 4]) -> Formula,
    options: &Options,
) -> Result<Option<(NearIndex, Packed)>> {
    if options.wanted == Coverage::default() || options.bootstrap {
        return Ok(None);
    }
    let counts_differences = recipe.tallies == [Tally::Differences, Tally::Sites];
    // A number in place of an undefined distance may be less than any bound.
    let keeps_bounds = !matches!(options.undefined, Undefined::Value(value) if !value.is_nan());
    let is_tame = options.gamma.is_none_or(|shape| shape >= TAME_SHAPE);
    if !counts_differences || !keeps_bounds || !is_tame || recipe.frequencies || recipe.complete {
        return Ok(None);
    }
    let (gamma, min_overlap) = (options.gamma, options.min_overlap.max(1));
    let measure = Measure { formula: formula([0.25; 4]), gamma, min_overlap };
    NearIndex::if_quicker(bands, recipe, measure, options.wanted)
}

impl Distances {
    /// An undefined pair is refused even if no search would meet it. So this measures every pair
    /// whose samples lack too much to be sure of a distance.
    pub(super) fn check_unsure_pairs(&self) -> Result<()> {
        let (Some(index), Undefined::Refuse) = (&self.subject.near, self.subject.options.undefined)
        else {
            return Ok(());
        };
        // No formula here is saturated while under half of the shared sites differ.
        let may_saturate = !matches!(self.model(), Model::Count | Model::P);
        let unsaturated = if may_saturate { 4 * index.most_variants() + 1 } else { 1 };
        let sure = self.sites() + unsaturated.max(self.subject.options.min_overlap as usize);
        let known = |sample: usize| self.known_sites()[sample] as usize;
        let poorest = (0..self.columns().len()).sorted_by_key(|&x| known(x)).collect_vec();
        let mut workspace = Workspace::default();
        for (start, samples) in (0..).step_by(TOGETHER).zip(poorest.chunks(TOGETHER)) {
            let end = poorest.partition_point(|&other| known(samples[0]) + known(other) < sure);
            for others in poorest[start.min(end)..end].chunks(TOGETHER) {
                self.between(samples, others, &mut workspace, |_| {})?;
            }
        }
        Ok(())
    }
}
