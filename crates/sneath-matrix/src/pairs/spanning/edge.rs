//! The order of edges, and Kruskal's (1956) choice among them.

use std::cmp::Ordering;

use crate::Taxa;
use crate::pairs::{DisjointSets, Pair};

const NOT_COUNTED: u32 = u32::MAX;

/// A pair as it is ranked. The edges of poor samples come last, so that none joins two good ones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub distance: f64,
    /// The places of its samples among all names, the earlier first.
    ranks: [u32; 2],
    sites: u32,
    has_poor_end: bool,
}

impl Edge {
    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        self.has_poor_end.cmp(&other.has_poor_end).then_with(|| self.order_by_length(other))
    }

    #[inline]
    fn order_by_length(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.ranks.cmp(&other.ranks))
    }
}

/// The samples to be spanned.
pub(super) struct Graph<'a> {
    ranks: Vec<u32>,
    by_name: Vec<usize>,
    poor: &'a [bool],
}

impl<'a> Graph<'a> {
    pub fn new(taxa: &Taxa, poor: &'a [bool]) -> Self {
        let (by_name, mut ranks) = (taxa.by_name(), vec![0; taxa.len()]);
        (0..).zip(&by_name).for_each(|(rank, &taxon)| ranks[taxon] = rank);
        Self { ranks, by_name, poor }
    }

    pub fn size(&self) -> usize {
        self.ranks.len()
    }

    #[inline]
    pub fn is_poor(&self, sample: usize) -> bool {
        self.poor.get(sample) == Some(&true)
    }

    /// `None` for a pair that can be no edge.
    #[inline]
    pub fn edge(&self, Pair { a, b, distance, sites }: Pair) -> Option<Edge> {
        let (one, other) = (self.ranks[a], self.ranks[b]);
        (a != b && !distance.is_nan() && !(self.is_poor(a) && self.is_poor(b))).then(|| Edge {
            // Adding zero turns -0 into 0.
            distance: distance + 0.0,
            ranks: [one.min(other), one.max(other)],
            sites: sites.unwrap_or(NOT_COUNTED),
            has_poor_end: self.is_poor(a) || self.is_poor(b),
        })
    }

    #[inline]
    pub fn ends(&self, edge: &Edge) -> [usize; 2] {
        edge.ranks.map(|rank| self.by_name[rank as usize])
    }

    /// Cuts `edges` down to their minimum spanning forest, in [`Edge::order`].
    pub fn keep_spanning(&self, edges: &mut Vec<Edge>) {
        edges.sort_by(Edge::order);
        let mut trees = DisjointSets::default();
        edges.retain(|edge| {
            let [a, b] = self.ends(edge);
            let mut is_hung = |sample| self.is_poor(sample) && trees.size(sample) > 1;
            !is_hung(a) && !is_hung(b) && trees.unite(a, b)
        });
    }

    /// The pairs of `edges`, by distance and then by names.
    pub fn pairs(&self, mut edges: Vec<Edge>) -> Vec<Pair> {
        edges.sort_by(Edge::order_by_length);
        let pair = |edge: &Edge| {
            let ([a, b], sites) = (self.ends(edge), Some(edge.sites));
            Pair { a, b, distance: edge.distance, sites: sites.filter(|&n| n != NOT_COUNTED) }
        };
        edges.iter().map(pair).collect()
    }
}
