//! Which group each tip is in, and the legend that explains them.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;
use sneath_tree::{NodeId, Tree};

use crate::figure::printable;
use crate::palette::Marker;

/// The tips of one tree, sorted into groups. The largest groups get the first colours.
#[derive(Debug)]
pub struct Groups {
    pub(crate) title: String,
    /// Names and sizes, by falling size.
    ranked: Vec<(String, usize)>,
    rank_of_node: Vec<Option<u32>>,
    unlisted: Vec<String>,
}

/// A tip's group.
pub(crate) struct Membership<'a> {
    pub name: &'a str,
    pub marker: Marker,
    /// Whether other groups have the same marker, so that only the name can tell them apart.
    pub shares_marker: bool,
}

impl Groups {
    /// Groups the tips of `tree` by what `group_of` gives for their names. An empty group name
    /// means none.
    pub fn new<'a>(tree: &Tree, title: &str, group_of: impl Fn(&str) -> Option<&'a str>) -> Self {
        let (mut members, mut unlisted) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for tip in tree.tips() {
            match group_of(tree.label(tip)) {
                None => unlisted.push(tree.label(tip).to_owned()),
                Some("") => {}
                Some(group) => members.entry(group).or_default().push(tip),
            }
        }
        // Comparing lengths first puts numbers in their order.
        let by_size = members
            .into_iter()
            .sorted_unstable_by_key(|(name, tips)| (Reverse(tips.len()), name.len(), *name));
        let (mut ranked, mut rank_of_node) = (Vec::new(), vec![None; tree.nodes().len()]);
        for (rank, (name, tips)) in (0..).zip(by_size) {
            tips.iter().for_each(|&tip| rank_of_node[tip] = Some(rank));
            ranked.push((printable(name).into_owned(), tips.len()));
        }
        Self { title: printable(title).into_owned(), ranked, rank_of_node, unlisted }
    }

    /// The names of the tips about which nothing was known.
    pub fn unlisted(&self) -> &[String] {
        &self.unlisted
    }

    pub(crate) fn of(&self, tip: NodeId) -> Option<Membership<'_>> {
        let rank = self.rank_of_node[tip]? as usize;
        let shares_marker = rank >= Marker::DISTINCT;
        Some(Membership { name: &self.ranked[rank].0, marker: Marker::of(rank), shares_marker })
    }

    /// A line for each marker, with the number of tips that have it.
    pub(crate) fn legend(&self) -> impl Iterator<Item = (Marker, String)> {
        let (own, shared) = self.ranked.split_at(self.ranked.len().min(Marker::DISTINCT));
        let rest = (!shared.is_empty()).then(|| {
            let tips: usize = shared.iter().map(|(_, size)| size).sum();
            format!("{} more groups ({tips})", shared.len())
        });
        let lines = own.iter().map(|(name, size)| format!("{name} ({size})")).chain(rest);
        lines.enumerate().map(|(rank, line)| (Marker::of(rank), line))
    }
}
