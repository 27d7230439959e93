//! Finding, among near-identical samples, the tips that share a change with a new one.
//!
//! In an outbreak thousands of lineages may leave one genome, all about as far from a new sample,
//! so no search by distance is led to the one with which it shares a single change. An index from
//! each column to the tips that changed in it goes straight there. A column may have changed in many
//! places, so of its tips only those next to the sample's anchor in the tree's order are offered.

use std::cmp::Reverse;

use itertools::Itertools;
use sneath_machine::parallel;
use sneath_seq::{Characters, Varying};

use crate::roster::Roster;
use crate::shape::Shape;

/// Samples are near-identical if they differ in at most one site in so many.
const SITES_PER_CHANGE: usize = 25;
/// The first so many ranks decide that, and give the base.
const PROBES: usize = 32;
/// Nor are they if the index could have more entries than this.
const MOST_ENTRIES: usize = 1 << 28;

/// One of some near-identical samples, from which the changes of all are counted.
#[derive(Clone, Copy)]
pub(crate) struct Base<'a> {
    characters: Characters<'a>,
    sample: usize,
}

impl<'a> Base<'a> {
    /// `None` if the samples are too diverse for a shared change to mean much.
    pub fn new(characters: Characters<'a>, roster: &Roster, known_sites: &[u32]) -> Option<Self> {
        let probes = &roster.samples[..PROBES.min(roster.samples.len())];
        let fullest = probes.iter().copied().max_by_key(|&sample| known_sites.get(sample))?;
        let (base, found) = (Self { characters, sample: fullest }, &mut Varying::default());
        let changes: usize = probes.iter().map(|&probe| base.changes(probe, found).len()).sum();
        let usual = changes / probes.len();
        let are_few = usual * SITES_PER_CHANGE <= characters.sites();
        (are_few && usual * roster.samples.len() <= MOST_ENTRIES).then_some(base)
    }

    /// Sorts samples that are hung together, so that those which share changes are neighbours: by
    /// the change that most of them have, then by the next, as the lineages of a tree would be.
    pub fn sort_by_descent(&self, roster: &Roster, ranks: &mut [usize], found: &mut Varying) {
        let changes = |&rank: &usize| (self.changes(roster.samples[rank], found).to_vec(), rank);
        let mut lists = ranks.iter().map(changes).collect_vec();
        let carriers = lists.iter().flat_map(|(list, _)| list).copied().counts();
        for (list, _) in &mut lists {
            list.retain(|column| carriers[column] > 1);
            list.sort_by_cached_key(|&column| (Reverse(carriers[&column]), column));
        }
        lists.sort_unstable();
        ranks.iter_mut().zip(lists).for_each(|(rank, sorted)| *rank = sorted.1);
    }

    fn changes<'v>(&self, sample: usize, found: &'v mut Varying) -> &'v [u32] {
        self.characters.varying(&[self.sample, sample], found);
        found.columns()
    }
}

/// For each column, the tips that differ there from the base.
pub(crate) struct Relatives<'a> {
    base: Base<'a>,
    roster: &'a Roster,
    shape: &'a Shape,
    /// Each column with the node of such a tip, in rising order.
    entries: Vec<(u32, u32)>,
}

impl<'a> Relatives<'a> {
    pub fn new(base: Base<'a>, roster: &'a Roster, shape: &'a Shape) -> Self {
        let of_tip = |found: &mut Varying, (node, rank): (usize, usize)| {
            let changes = base.changes(roster.samples[rank], found);
            changes.iter().map(|&column| (column, node as u32)).collect_vec()
        };
        let tips = shape.tips().collect_vec().into_iter();
        let mut entries = parallel::map_with(tips, 1000, Varying::default, of_tip).concat();
        entries.sort_unstable();
        Self { base, roster, shape, entries }
    }

    /// The ranks of tips that share a change with `rank` which the tip at the node `anchor` lacks.
    pub fn of(&self, rank: usize, anchor: usize, found: &mut Varying) -> Vec<usize> {
        let mut relatives = Vec::new();
        for &column in self.base.changes(self.roster.samples[rank], found) {
            let own = (column, anchor as u32);
            if let Err(place) = self.entries.binary_search(&own) {
                let around = self.entries.iter().skip(place.saturating_sub(1)).take(2);
                let carriers = around.filter(|entry| entry.0 == column);
                relatives.extend(carriers.filter_map(|entry| self.shape.rank(entry.1 as usize)));
            }
        }
        relatives
    }
}
