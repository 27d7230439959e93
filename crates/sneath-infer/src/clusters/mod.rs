//! Flat clusters at distance thresholds.
//!
//! Single-linkage clusters are the connected parts of the graph of close pairs, so a union-find
//! forest (Tarjan 1975) finds them from pairs in any order, in O(n) memory for each threshold.
//! Any other linkage gives its merges as the pairs.
//!
//! ```
//! use sneath_infer::clusters::Linker;
//! use sneath_matrix::Taxa;
//!
//! let taxa = Taxa::from_names(["a", "b", "c"])?;
//! let mut linker = Linker::new(&[2.0, 5.0]);
//! linker.link(1, 2, 1.0);
//! linker.link(0, 1, 4.0);
//! assert_eq!(linker.clusters(&taxa), [[2, 1, 1], [1, 1, 1]]);
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod previous;

use std::cmp::Reverse;

use sneath_matrix::Taxa;

pub use previous::{Change, Previous};

use crate::linkage::Dendrogram;

/// Gathers links between taxa into clusters at several thresholds at once.
#[derive(Debug)]
pub struct Linker {
    thresholds: Vec<f64>,
    /// By rising threshold. A link is made only at the first that admits it, and passed on to the
    /// wider ones at the end.
    levels: Vec<(f64, Sets)>,
}

impl Linker {
    /// A linker with every taxon in a cluster of its own.
    pub fn new(thresholds: &[f64]) -> Self {
        let mut levels: Vec<_> = thresholds.iter().map(|&limit| (limit, Sets::default())).collect();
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

    /// Links the clusters that `dendrogram` merges.
    pub fn link_merges(&mut self, dendrogram: &Dendrogram) {
        // A mean that equals a threshold may have been rounded to just above it.
        const WITHOUT_NOISE: f64 = 1.0 - 1e-12;
        for merge in dendrogram.merges() {
            self.link(merge.a, merge.b, merge.distance * WITHOUT_NOISE);
        }
    }

    /// For each threshold, each taxon's cluster: from 1, by falling size and then by first name.
    pub fn clusters(mut self, taxa: &Taxa) -> Vec<Vec<u64>> {
        let by_name = taxa.by_name();
        let mut roots: Vec<usize> = (0..taxa.len()).collect();
        let mut clusters = vec![Vec::new(); self.thresholds.len()];
        for (limit, sets) in &mut self.levels {
            roots.iter().enumerate().for_each(|(taxon, &root)| sets.unite(taxon, root));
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

/// Disjoint sets that grow to hold any taxon they are given.
#[derive(Debug, Default)]
struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    #[inline]
    fn unite(&mut self, a: usize, b: usize) {
        let known = self.parents.len();
        if a.max(b) >= known {
            self.parents.extend(known as u32..=a.max(b) as u32);
        }
        if self.parents[a] != self.parents[b] {
            let (a, b) = (self.root(a), self.root(b));
            self.parents[a.max(b)] = a.min(b) as u32;
        }
    }

    /// Halves the path as it goes, which keeps a search at O(log n) on average.
    #[inline]
    fn root(&mut self, mut taxon: usize) -> usize {
        while self.parents[taxon] as usize != taxon {
            self.parents[taxon] = self.parents[self.parents[taxon] as usize];
            taxon = self.parents[taxon] as usize;
        }
        taxon
    }
}
