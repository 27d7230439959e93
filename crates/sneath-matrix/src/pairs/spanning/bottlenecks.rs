//! The worst edge on the path between any two samples of a forest, in constant time.
//!
//! A pair improves the forest only if it is better than that edge. Laid out in the order of the
//! single-linkage dendrogram, two samples have as their worst edge the worst of the gaps between
//! them, and a table of the worst gap in each stretch of 1, 2, 4… places gives that in two looks.

use super::edge::{Edge, Graph};
use crate::pairs::DisjointSets;

/// The gap between two trees. It sorts after every edge's number.
const APART: u32 = u32::MAX;

pub(super) struct Bottlenecks {
    /// In [`Edge::order`], so a higher number is a worse edge.
    pub edges: Vec<Edge>,
    /// How long an edge of each sample can be and still matter. A pair that is longer than this
    /// for both its samples has a better path, through a sample in the thick of the forest.
    pub reach: Vec<f64>,
    places: Vec<u32>,
    /// `worst[k][p]` is the worst of the 2^k gaps from place `p` on.
    worst: Vec<Vec<u32>>,
}

impl Bottlenecks {
    /// No pair longer than `limit` matters.
    pub fn new(graph: &Graph, edges: Vec<Edge>, limit: f64) -> Self {
        let size = graph.size();
        let (order, gaps) = lay_out(graph, &edges);
        let mut places = vec![0; size];
        (0..).zip(&order).for_each(|(place, &sample)| places[sample] = place);

        let length = |gap: u32| edges.get(gap as usize).map_or(limit, |edge| edge.distance);
        let (mut reach, mut longest) = (vec![f64::NEG_INFINITY; size], f64::NEG_INFINITY);
        for (&sample, &gap) in order.iter().skip(1).zip(&gaps) {
            longest = longest.max(length(gap));
            reach[sample] = longest;
        }

        let mut worst = vec![gaps];
        for half in (0..).map(|level| 1 << level).take_while(|half| 2 * half < size) {
            let below = &worst[worst.len() - 1];
            worst.push(below.iter().zip(&below[half..]).map(|(&x, &y)| x.max(y)).collect());
        }
        Self { edges, reach, places, worst }
    }

    /// The worst edge between two different samples; `None` if they are in different trees.
    #[inline]
    pub fn between(&self, a: usize, b: usize) -> Option<&Edge> {
        let (a, b) = (self.places[a] as usize, self.places[b] as usize);
        let level = a.abs_diff(b).ilog2();
        let worst = &self.worst[level as usize];
        self.edges.get(worst[a.min(b)].max(worst[a.max(b) - (1 << level)]) as usize)
    }
}

/// The samples in the dendrogram's order, and the number of the edge at each gap. The larger of
/// two clusters comes first, so the first sample is in the thick of the largest tree.
fn lay_out(graph: &Graph, edges: &[Edge]) -> (Vec<usize>, Vec<u32>) {
    let size = graph.size();
    // Each cluster is a list that starts at its root.
    let (mut clusters, mut next) = (DisjointSets::default(), vec![(0, APART); size]);
    let mut last: Vec<usize> = (0..size).collect();
    for (number, edge) in (0..).zip(edges) {
        let [a, b] = graph.ends(edge).map(|sample| clusters.root(sample));
        clusters.unite(a, b);
        let (front, back) = if clusters.root(a) == a { (a, b) } else { (b, a) };
        next[last[front]] = (back, number);
        last[front] = last[back];
    }
    let mut roots: Vec<usize> = (0..size).filter(|&root| clusters.root(root) == root).collect();
    roots.sort_by_cached_key(|&root| std::cmp::Reverse(clusters.size(root)));
    let follow = |&sample: &usize| (next[sample].1 != APART).then_some(next[sample].0);
    let order: Vec<_> =
        roots.into_iter().flat_map(|root| std::iter::successors(Some(root), follow)).collect();
    let gaps = order.iter().take(size.saturating_sub(1)).map(|&sample| next[sample].1).collect();
    (order, gaps)
}
