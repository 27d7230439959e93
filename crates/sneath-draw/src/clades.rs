//! The clades whose tips share a value.

use std::cmp::Reverse;

use sneath_tree::NodeId;

use crate::Figure;
use crate::colors::Color;
use crate::metadata::Track;

/// A clade is named if its value outnumbers all others by this share of its tips, so that nine in
/// ten have it: real metadata has strays.
const MARGIN: f64 = 0.8;
/// The least share of all tips for a value's largest clade to be named, and for its further ones.
const LEAST_FIRST: f64 = 0.005;
const LEAST_FURTHER: f64 = 0.025;
const LEAST_TIPS: usize = 3;

/// The value that may be a clade's commonest, and how many tips are left when each tip that has
/// it is cancelled against one that has not (Boyer and Moore's vote).
#[derive(Clone, Copy, Default)]
struct Vote {
    rank: Option<u32>,
    lead: u32,
}

impl Vote {
    fn with(self, other: Self) -> Self {
        let (winner, loser) = if self.lead >= other.lead { (self, other) } else { (other, self) };
        let agree = winner.rank == loser.rank;
        Self {
            lead: if agree { winner.lead + loser.lead } else { winner.lead - loser.lead },
            ..winner
        }
    }
}

/// The clades of a figure, by its first coloured column.
pub struct Clades<'a> {
    figure: &'a Figure<'a>,
    track: &'a Track,
    votes: Vec<Vote>,
}

/// A clade that is large enough to be named on the picture.
pub struct Clade<'a> {
    pub node: NodeId,
    pub name: &'a str,
    pub color: Color,
}

impl<'a> Clades<'a> {
    pub fn new(figure: &'a Figure) -> Option<Self> {
        let (tree, track) = (figure.tree, figure.annotations.tracks.first()?);
        let mut votes = vec![Vote::default(); tree.nodes().len()];
        for (sample, tip) in tree.tips().enumerate() {
            votes[tip] = Vote { rank: track.groups.rank(sample).map(|rank| rank as u32), lead: 1 };
        }
        for (node, parent) in tree.branches().rev() {
            votes[parent] = votes[parent].with(votes[node]);
        }
        Some(Self { figure, track, votes })
    }

    /// The colour of a branch, if every tip below it has the same value.
    pub fn color(&self, node: NodeId) -> Option<Color> {
        let Vote { rank, lead } = self.votes[node];
        let rank = rank.filter(|_| lead as usize == self.figure.samples(node).len())?;
        self.track.color_of_rank(rank as usize)
    }

    /// The large clades of nearly one value, largest first. None holds another.
    pub fn large(&self) -> Vec<Clade<'a>> {
        let size = |node| self.figure.samples(node).len();
        let share = |node| size(node) as f64 / self.figure.tip_count() as f64;
        let (mut found, mut node) = (Vec::new(), 0);
        while node < self.votes.len() && !self.track.is_ordered() {
            let Vote { rank, lead } = self.votes[node];
            if size(node) < LEAST_TIPS || share(node) < LEAST_FIRST {
                node = self.figure.tree.subtree(node).end;
            } else if f64::from(lead) >= MARGIN * size(node) as f64 {
                found.extend(rank.map(|rank| (node, rank as usize)));
                node = self.figure.tree.subtree(node).end;
            } else {
                node += 1;
            }
        }
        found.sort_by_key(|&(node, _)| Reverse(size(node)));
        let mut named = foldhash::HashSet::default();
        found.retain(|&(node, rank)| named.insert(rank) || share(node) >= LEAST_FURTHER);
        let clade = |(node, rank): (NodeId, usize)| {
            let name = &self.track.groups.ranked[rank].name;
            Some(Clade { node, name, color: self.track.color_of_rank(rank)? })
        };
        found.into_iter().filter_map(clade).collect()
    }
}
