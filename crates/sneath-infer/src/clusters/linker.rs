//! Clusters from links between samples.
//!
//! Single-linkage clusters are the connected parts of the graph of close pairs, so disjoint sets
//! find them from pairs in any order, in O(n) memory for each threshold. Any other linkage gives
//! its merges as the pairs.

use std::cmp::Reverse;

use sneath_matrix::Taxa;
use sneath_matrix::pairs::DisjointSets;

use crate::linkage::Dendrogram;

/// Gathers links between taxa into clusters at several thresholds at once.
#[derive(Debug)]
pub struct Linker {
    thresholds: Vec<f64>,
    /// By rising threshold. A link is made only at the first that admits it, and passed on to the
    /// wider ones at the end.
    levels: Vec<(f64, DisjointSets)>,
}

impl Linker {
    /// A linker with every taxon in a cluster of its own.
    pub fn new(thresholds: &[f64]) -> Self {
        let mut levels: Vec<_> =
            thresholds.iter().map(|&limit| (limit, DisjointSets::default())).collect();
        levels.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { thresholds: thresholds.to_vec(), levels }
    }

    /// The largest distance that links two taxa.
    pub fn reach(&self) -> f64 {
        self.levels.last().map_or(0.0, |&(limit, _)| limit)
    }

    /// Puts `a` and `b` in one cluster at every threshold of `distance` or more.
    #[inline]
    pub fn link(&mut self, a: usize, b: usize, distance: f64) {
        if let Some((_, sets)) = self.levels.iter_mut().find(|(limit, _)| distance <= *limit) {
            sets.unite(a, b);
        }
    }

    /// Links the clusters that `dendrogram` merges. `taxon` gives each of its taxa's number here.
    pub fn link_merges(&mut self, dendrogram: &Dendrogram, taxon: impl Fn(usize) -> usize) {
        // A mean that equals a threshold may have been rounded to just above it.
        const WITHOUT_NOISE: f64 = 1.0 - 1e-12;
        for merge in dendrogram.merges() {
            self.link(taxon(merge.a), taxon(merge.b), merge.distance * WITHOUT_NOISE);
        }
    }

    /// For each threshold, each taxon's cluster: from 1, by falling size and then by first name.
    pub fn clusters(mut self, taxa: &Taxa) -> Vec<Vec<u64>> {
        let by_name = taxa.by_name();
        let mut roots: Vec<usize> = (0..taxa.len()).collect();
        let mut clusters = vec![Vec::new(); self.thresholds.len()];
        for (limit, sets) in &mut self.levels {
            roots.iter().enumerate().for_each(|(taxon, &root)| _ = sets.unite(taxon, root));
            roots = (0..taxa.len()).map(|taxon| sets.root(taxon)).collect();
            for (column, _) in
                clusters.iter_mut().zip(&self.thresholds).filter(|(_, t)| *t == limit)
            {
                *column = numbered(&roots, &by_name);
            }
        }
        clusters
    }
}

fn numbered(roots: &[usize], by_name: &[usize]) -> Vec<u64> {
    let (mut sizes, mut order) = (vec![0_usize; roots.len()], Vec::new());
    for root in by_name.iter().map(|&taxon| roots[taxon]) {
        order.extend((sizes[root] == 0).then_some(root));
        sizes[root] += 1;
    }
    order.sort_by_key(|&root| Reverse(sizes[root]));
    let mut numbers = vec![0; roots.len()];
    (1..).zip(order).for_each(|(number, root)| numbers[root] = number);
    roots.iter().map(|&root| numbers[root]).collect()
}
