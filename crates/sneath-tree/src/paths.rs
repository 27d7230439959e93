//! The lengths of the paths between tips (patristic distances), in O(1) a pair.

use sneath_error::Result;
use sneath_machine::parallel;
use sneath_matrix::{Matrix, Triangle};

use crate::{NodeId, Tree};

/// Work that is quadratic in the tips is not worth a thread below this many.
pub(crate) const THREADED_TIPS: usize = 500;

/// The matrix of path lengths, with tips in written order. Every branch must have a length.
///
/// ```
/// let matrix = sneath_tree::path_lengths(&"((A:1,B:2):3,C:4);".parse()?)?;
/// assert_eq!((&matrix.taxa[2], matrix.distances.row(2)), ("C", &[8.0, 9.0][..]));
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub fn path_lengths(tree: &Tree) -> Result<Matrix> {
    let paths = Paths::new(tree)?;
    let taxa = tree.taxa()?;
    let mut distances = Triangle::zeros(taxa.len())?;
    parallel::for_each(distances.rows_mut(), taxa.len() / 2, |row| paths.fill(row));
    Matrix::new(taxa, distances)
}

/// Gives the rows of the lower triangle of path lengths, in any order.
struct Paths {
    tip_depths: Vec<Depth>,
    /// For each tip, the fork at which it parts from the tip before it.
    forks: Vec<Fork>,
}

#[derive(Clone, Copy)]
struct Fork {
    depth: Depth,
    first_tip: usize,
}

/// A sum of lengths, and what rounding took from it. Without that, short paths would be lost in
/// the difference of two depths below a very long branch.
#[derive(Clone, Copy, Default)]
struct Depth {
    sum: f64,
    lost: f64,
}

impl Depth {
    /// Knuth's two-sum.
    fn plus(self, length: f64) -> Self {
        let sum = self.sum + length;
        let added = sum - self.sum;
        Self { sum, lost: self.lost + ((self.sum - (sum - added)) + (length - added)) }
    }

    #[inline]
    fn below(self, ancestor: Self) -> f64 {
        (self.sum - ancestor.sum) + (self.lost - ancestor.lost)
    }
}

impl Paths {
    fn new(tree: &Tree) -> Result<Self> {
        tree.require_lengths()?;
        let mut depths = vec![Depth::default(); tree.nodes().len()];
        for (node, parent) in tree.branches() {
            depths[node] = depths[parent].plus(tree.length(node).unwrap_or(0.0));
        }
        let runs = tree.tip_runs();
        let fork =
            |node: NodeId| Fork { depth: depths[node], first_tip: runs[node].start as usize };
        let after_tips = tree.tips().map(|tip| tip + 1).filter(|next| tree.nodes().contains(next));
        let forks = after_tips.filter_map(|next| tree.parent(next));
        let forks = std::iter::once(Tree::ROOT).chain(forks).map(fork).collect();
        Ok(Self { tip_depths: tree.tips().map(|tip| depths[tip]).collect(), forks })
    }

    /// Fills `row` with the distances from tip number `row.len()` to the tips before it.
    fn fill(&self, row: &mut [f64]) {
        let mut end = row.len();
        let depth = self.tip_depths[end];
        while end > 0 {
            let fork = self.forks[end];
            let run = fork.first_tip..end;
            for (cell, other) in row[run.clone()].iter_mut().zip(&self.tip_depths[run]) {
                *cell = depth.below(fork.depth) + other.below(fork.depth);
            }
            end = fork.first_tip;
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::testing::*;

    #[test]
    fn short_paths_survive_below_a_very_long_branch() {
        let matrix = path_lengths(&"((A:1e-7,B:2e-7):1e12,C:1);".parse().unwrap()).unwrap();
        assert_close(1e7 * matrix.distances.get(0, 1), 3.0);
    }

    #[test]
    fn paths_are_the_sums_of_their_branches_before_and_after_pruning() {
        for (case, mut rng) in cases(100).enumerate() {
            let tree = random_tree(&mut rng, 1 + case % 25, &[0.0, 0.1, 0.7, -0.2, 3.0]);
            let pruned = tree.pruned(|name| !name.ends_with(['1', '4', '5'])).unwrap();
            let tips = tree.tips().map(|tip| (tree.label(tip), tip)).into_group_map();
            for sneath_matrix::Parts { taxa, distances, .. } in
                [&tree, &pruned].map(|t| path_lengths(t).unwrap().into_parts())
            {
                for (i, j) in (0..taxa.len()).tuple_combinations() {
                    let expected = distance(&tree, tips[&taxa[i]][0], tips[&taxa[j]][0]);
                    assert_close(distances.get(i, j), expected);
                }
            }
        }
    }
}
