//! Pairs that have no distance.

use sneath_error::{Error, Result};

use super::{Distances, Subject};
use crate::{Deletion, Model, Options, SampleFault, Undefined};

impl Distances {
    /// Deals with the undefined pairs of `row`, which is numbered as in the engine, and the `other`
    /// sample at each place.
    pub(super) fn settle(
        &self,
        row: usize,
        offset: usize,
        other: impl Fn(usize) -> usize,
        distances: &mut [f64],
        sites: &[u32],
    ) -> Result<()> {
        let Options { min_overlap, undefined, .. } = self.subject.options;
        let least = min_overlap.max(1);
        let suspect = fearless_simd::dispatch!(sneath_machine::simd::level(), _simd => {
            let may_saturate = self.model() != Model::Count;
            sites.iter().fold(false, |any, &sites| any | (sites < least))
                || may_saturate && distances.iter().fold(false, |any, d| any | d.is_nan())
        });
        for (place, distance) in distances.iter_mut().enumerate().take_while(|_| suspect) {
            if other(place) != row && (distance.is_nan() || sites[place] < least) {
                let Undefined::Value(value) = undefined else {
                    return Err(self.refusal(row - offset, other(place), sites[place]));
                };
                *distance = value;
            }
        }
        Ok(())
    }

    fn refusal(&self, row: usize, column: usize, sites: u32) -> Error {
        let Subject { model, options, origin, .. } = &*self.subject;
        let pair = format!("'{}' and '{}'", &self.rows()[row], &self.columns()[column]);
        let pair = match self.replicate {
            0 => pair,
            number => format!("in bootstrap replicate {number}, {pair}"),
        };
        let (fault, cause) = if sites >= options.min_overlap.max(1) {
            let fault = match model {
                Model::LogDet | Model::Paralinear => "are saturated or lack a base",
                _ => "are saturated",
            };
            (format!("{fault}: {model} gives them no distance"), SampleFault::Saturated)
        } else if options.deletion == Deletion::Complete {
            let fault = format!("are left with {sites} sites that no sample lacks");
            (fault, SampleFault::FewCompleteSites)
        } else if sites == 0 {
            ("share no site".to_owned(), SampleFault::NoSharedSites)
        } else {
            let fault = format!("share {sites} sites, fewer than {}", options.min_overlap);
            (fault, SampleFault::FewSharedSites)
        };
        origin.error(format!("{pair} {fault}")).because(cause)
    }
}
