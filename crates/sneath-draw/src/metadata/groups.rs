//! One column of metadata: the value that each sample has.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;
use sneath_tree::Tree;

use super::order::Quantity;
use crate::letters::printable;

/// The samples of one picture, sorted into groups by a value.
#[derive(Debug)]
pub struct Groups {
    pub(crate) title: String,
    /// By falling size.
    pub(crate) ranked: Vec<Group>,
    rank_of_sample: Vec<Option<u32>>,
    unlisted: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Group {
    pub name: String,
    pub size: usize,
    /// Its place on an ordered scale.
    pub quantity: Option<Quantity>,
}

impl Group {
    pub fn value(&self) -> Option<f64> {
        self.quantity.map(Quantity::value)
    }
}

impl Groups {
    /// Groups the tips of `tree` by what `group_of` gives for their names. An empty group name
    /// means none.
    pub fn new<'a>(tree: &Tree, title: &str, group_of: impl Fn(&str) -> Option<&'a str>) -> Self {
        Self::of_samples(title, tree.names().map(|name| (name, group_of(name))))
    }

    /// Groups samples, each given as its name and its group, in the order of the tree's tips or
    /// the network's taxa.
    pub fn of_samples<'a, 'b>(
        title: &str,
        samples: impl IntoIterator<Item = (&'a str, Option<&'b str>)>,
    ) -> Self {
        let mut members = HashMap::<_, Vec<_>>::default();
        let (mut rank_of_sample, mut unlisted) = (Vec::new(), Vec::new());
        for (sample, (name, group)) in samples.into_iter().enumerate() {
            rank_of_sample.push(None);
            match group {
                None => unlisted.push(name.to_owned()),
                Some("") => {}
                Some(group) => members.entry(group).or_default().push(sample),
            }
        }
        // Comparing lengths first puts numbers in their order.
        let by_size = members
            .into_iter()
            .sorted_unstable_by_key(|(name, samples)| (Reverse(samples.len()), name.len(), *name));
        let mut ranked = Vec::new();
        for (rank, (name, samples)) in (0..).zip(by_size) {
            samples.iter().for_each(|&sample| rank_of_sample[sample] = Some(rank));
            ranked.push(Group {
                name: printable(name).into(),
                size: samples.len(),
                quantity: None,
            });
        }
        Self { title: printable(title).into(), ranked, rank_of_sample, unlisted }
    }

    /// Puts the groups on an ordered scale, at the places that `quantity` gives for their names.
    pub(super) fn ordered_by(mut self, quantity: impl Fn(&str) -> Option<Quantity>) -> Self {
        for group in &mut self.ranked {
            group.quantity = quantity(&group.name);
        }
        self
    }

    /// The names of the samples about which nothing was known.
    pub fn unlisted(&self) -> &[String] {
        &self.unlisted
    }

    pub(crate) fn rank(&self, sample: usize) -> Option<usize> {
        self.rank_of_sample.get(sample)?.map(|rank| rank as usize)
    }

    /// The name of a sample's group; empty if it has none.
    pub(crate) fn text(&self, sample: usize) -> &str {
        self.rank(sample).map_or("", |rank| &self.ranked[rank].name)
    }
}
