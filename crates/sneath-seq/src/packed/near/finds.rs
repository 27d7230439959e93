//! From counts of differences to the pairs that a seeker takes.

use std::ops::Range;

use sneath_matrix::pairs::{Pair, Seeker};

use super::NearIndex;
use crate::line::{Line, TILE};
use crate::model::Formula;

/// Finds are turned into distances this many at a time, unless the seeker needs them sooner.
const AT_ONCE: usize = 4096;

/// A seeker, with the finds that it has not yet been given.
pub(super) struct Finds<'a> {
    index: &'a NearIndex,
    pub seeker: &'a mut dyn Seeker,
    pub narrows: bool,
    /// How many it has been given.
    pub given: usize,
    pairs: Vec<Pair>,
    /// The differences and the shared sites of `pairs`.
    tallies: [Vec<u32>; 2],
    distances: Vec<f64>,
}

impl<'a> Finds<'a> {
    pub fn new(index: &'a NearIndex, seeker: &'a mut dyn Seeker) -> Self {
        let (narrows, (pairs, tallies, distances)) = (seeker.narrows(), Default::default());
        Self { index, seeker, narrows, given: 0, pairs, tallies, distances }
    }

    /// The most differences from `sample` that can be within its radius.
    pub fn limit(&self, sample: usize) -> usize {
        const ROUNDING: f64 = 1.0 + 1e-9;
        let sites = match self.index.measure.formula {
            Formula::Count => 1.0,
            _ => f64::from(self.index.known[sample].max(1)) * ROUNDING,
        };
        (self.seeker.radius(sample) * sites) as usize
    }

    /// Notes that `others` in a tile each have so many differences from `sample`.
    pub fn add(&mut self, sample: usize, (tile, others): (usize, Line), differences: usize) {
        let index = self.index;
        others.for_each(|lane| {
            let other = index.order[tile * TILE + lane];
            if other != sample && self.seeker.wants(sample, other) {
                self.pairs.push(Pair::new(sample, other, f64::NAN));
                self.tallies[0].push(differences as u32);
            }
        });
        if self.narrows || self.pairs.len() >= AT_ONCE {
            self.hand_over();
        }
    }

    pub fn hand_over(&mut self) {
        if self.pairs.is_empty() {
            return;
        }
        let (NearIndex { measure, known, .. }, sparse) = (self.index, self.index.sparse());
        let [differences, sites] = &mut self.tallies;
        sites.extend(self.pairs.iter().map(|&Pair { a, b, .. }| {
            let both_lack = overlap(&sparse.samples[a].gaps, &sparse.samples[b].gaps);
            known[a] + both_lack - (sparse.reference.len() as u32 - known[b])
        }));
        self.distances.resize(self.pairs.len(), 0.0);
        measure.formula.evaluate(measure.gamma, &[differences, sites], &mut self.distances);
        for ((pair, &distance), &sites) in self.pairs.iter_mut().zip(&self.distances).zip(&*sites) {
            pair.distance = if sites < measure.min_overlap { f64::NAN } else { distance };
            pair.sites = Some(sites);
        }
        self.seeker.take(&self.pairs);
        self.given += self.pairs.len();
        self.pairs.clear();
        self.tallies.iter_mut().for_each(Vec::clear);
    }
}

/// The columns that are in both lists of runs.
fn overlap(mut ours: &[Range<u32>], mut theirs: &[Range<u32>]) -> u32 {
    let mut both = 0;
    while let ([a, ..], [b, ..]) = (ours, theirs) {
        both += a.end.min(b.end).saturating_sub(a.start.max(b.start));
        let ours_ends = usize::from(a.end < b.end);
        (ours, theirs) = (&ours[ours_ends..], &theirs[1 - ours_ends..]);
    }
    both
}
