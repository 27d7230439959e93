//! The new samples that made earlier clusters merge: those on the spanning tree's paths between them.

use itertools::Itertools;
use sneath_matrix::Taxa;
use sneath_matrix::pairs::{DisjointSets, Pair, spanning_forest};

/// Fewer pairs than this are not worth thinning out.
const FEW_PAIRS: usize = 1 << 16;

/// The pairs of a stream that may be on its spanning tree. Ties stay until the names are known.
#[derive(Default)]
pub(super) struct Links {
    pairs: Vec<Pair>,
    /// How many were left by the last thinning.
    kept: usize,
}

impl Links {
    pub fn add(&mut self, pair: Pair) {
        self.pairs.push(pair);
        if self.pairs.len() >= FEW_PAIRS.max(2 * self.kept) {
            self.thin_out();
        }
    }

    /// Drops the pairs that shorter ones connect.
    fn thin_out(&mut self) {
        let (mut all, mut connected) = (std::mem::take(&mut self.pairs), DisjointSets::default());
        all.sort_by(|x, y| x.distance.total_cmp(&y.distance));
        for equal in all.chunk_by(|x, y| x.distance == y.distance) {
            let is_needed = |pair: &&Pair| connected.root(pair.a) != connected.root(pair.b);
            self.pairs.extend(equal.iter().filter(is_needed));
            equal.iter().for_each(|pair| _ = connected.unite(pair.a, pair.b));
        }
        self.kept = self.pairs.len();
    }

    pub fn spanning(self, taxa: &Taxa) -> Vec<Pair> {
        if self.pairs.is_empty() { Vec::new() } else { spanning_forest(taxa, &[], self.pairs) }
    }
}

/// For each sample, whether it is new and lies on a path of new samples between two earlier
/// clusters. `earlier` has the cluster of each sample that is not new; `links` is a forest.
pub(super) fn find(links: impl Iterator<Item = Pair>, earlier: &[Option<usize>]) -> Vec<bool> {
    let (mut neighbours, mut runs) = (vec![Vec::new(); earlier.len()], DisjointSets::default());
    for Pair { a, b, .. } in links {
        neighbours[a].push(b);
        neighbours[b].push(a);
        if earlier[a].is_none() && earlier[b].is_none() {
            runs.unite(a, b);
        }
    }
    let new = || earlier.iter().positions(Option::is_none);

    // The clusters that each connected run of new samples touches.
    let mut touched = vec![Vec::new(); earlier.len()];
    for sample in new() {
        touched[runs.root(sample)].extend(neighbours[sample].iter().filter_map(|&n| earlier[n]));
    }
    let joins_two = touched.iter().map(|clusters| !clusters.iter().all_equal()).collect_vec();
    let mut is_bridge = vec![false; earlier.len()];
    new().for_each(|sample| is_bridge[sample] = joins_two[runs.root(sample)]);

    // Dead ends lead to no earlier sample.
    let mut degrees = neighbours.iter().map(Vec::len).collect_vec();
    let mut ends = new().filter(|&sample| degrees[sample] == 1).collect_vec();
    while let Some(end) = ends.pop() {
        is_bridge[end] = false;
        for &next in &neighbours[end] {
            degrees[next] -= 1;
            ends.extend((is_bridge[next] && degrees[next] == 1).then_some(next));
        }
    }
    is_bridge
}
