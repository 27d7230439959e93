//! From an alignment and options to the engine that measures it.

use std::sync::Arc;

use itertools::Itertools;
use sneath_error::Result;

use super::{Distances, Engine, Subject};
use crate::alphabet::Symbols;
use crate::count::{Counter, Recipe, Tally};
use crate::model::{Likelihood, Method};
use crate::packed::Packed;
use crate::{Access, Alignment, Deletion, Model, Options};

impl Distances {
    pub(super) fn prepare(
        mut alignment: Alignment,
        queries: Option<&Alignment>,
        options: &Options,
    ) -> Result<Self> {
        let model = options.checked_model(&alignment)?;
        let chosen = options.access == Access::Chosen;
        let with_sites = model != Model::Count
            || chosen
            || queries.is_some()
            || needs_sites(&alignment, options);
        let everyone = [&alignment].into_iter().chain(queries);
        let known_sites =
            everyone.flat_map(|part| part.known_sites(options.ambiguous)).copied().collect();
        queries.map(|queries| alignment.append_rows(queries)).transpose()?;
        alignment.pack_table();
        let samples = alignment.taxa.len() + queries.map_or(0, |queries| queries.taxa.len());
        let complete = options.deletion == Deletion::Complete;
        let Alignment { taxa, sites, data_type, bands, origin, .. } = alignment;
        let recipe = |tallies| Recipe {
            samples,
            sites,
            symbols: Symbols::new(data_type, options.ambiguous),
            tallies,
            complete,
            frequencies: model.needs_frequencies(),
            weighted: options.bootstrap,
        };
        let engine = match model.method(options.ambiguous) {
            Method::Likelihood(rates) => {
                let likelihood =
                    Likelihood::new(*rates, options.gamma, &bands, (samples, sites), complete);
                let packed = chosen.then(|| Packed::new(bands, recipe(Vec::new()))).transpose();
                packed.map(|packed| Engine::Likelihood(Arc::new(likelihood), Vec::new(), packed))
            }
            Method::Counts(mut tallies, formula) => {
                tallies.extend(with_sites.then_some(Tally::Sites));
                if chosen {
                    Packed::new(bands, recipe(tallies))
                        .map(|packed| Engine::Packed(packed, formula))
                } else {
                    Counter::new(bands, recipe(tallies)).map(|index| Engine::Counts(index, formula))
                }
            }
        };
        let engine = engine.map_err(|error| error.in_file(&origin.file))?;
        let (queries, options) = (queries.map(|queries| queries.taxa.clone()), options.clone());
        let subject =
            Subject { taxa, queries, sites, known_sites, model, options, origin, with_sites };
        Ok(Self { subject: Arc::new(subject), engine, replicate: 0 })
    }
}

/// Plain counts need no shared sites if even the two poorest samples are sure to have enough.
fn needs_sites(alignment: &Alignment, options: &Options) -> bool {
    let poorest = alignment.known_sites(options.ambiguous).iter().k_smallest(2);
    let known: u64 = poorest.map(|&known| u64::from(known)).sum();
    known < alignment.sites as u64 + u64::from(options.min_overlap.max(1))
        || options.sites
        || options.bootstrap
        || options.deletion == Deletion::Complete
}
