//! How well a tree fits a distance matrix, in O(n²) time and O(n) memory.

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_io::number::denoise;
use sneath_machine::parallel;
use sneath_matrix::Matrix;

use crate::{Fault, NodeId, Tree};

/// Measures of fit. One that is undefined, or needs lengths that the tree lacks, is NaN.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// Pearson's correlation between the distances and the tree's path lengths.
    pub cophenetic_r: f64,
    /// The sum over all pairs of their squared differences.
    pub rss: f64,
    /// The length that balanced minimum evolution gives the topology (Pauplin 2000). A polytomy
    /// weighs its sides equally (Semple and Steel 2004).
    pub balanced_length: f64,
    /// The sum of the tree's own lengths.
    pub length: f64,
}

impl Fit {
    /// Measures `tree`, whose tips must be the taxa of `matrix`.
    ///
    /// ```
    /// let matrix = sneath_tree::path_lengths(&"((A:1,B:2):3,C:4,D:5);".parse()?)?;
    /// let fit = sneath_tree::Fit::new(&"((A,B),(C,D));".parse()?, &matrix)?;
    /// assert_eq!(fit.balanced_length, 15.0);
    /// # Ok::<(), sneath_error::Error>(())
    /// ```
    pub fn new(tree: &Tree, matrix: &Matrix) -> Result<Self> {
        let tips = tips_by_row(tree, matrix)?;
        if tips.len() < matrix.taxa.len() {
            let row = (0..).zip(&tips).take_while(|&(row, tip)| row == tip.0).count();
            let name = &matrix.taxa[row];
            return Err(Error::new(format!("'{name}' is in the matrix but not in the tree"))
                .because(Fault::OtherTaxa));
        }
        Ok(Self::of_tips(tree, matrix, &tips))
    }

    /// Measures `tree` on the taxa that it shares with `matrix`.
    pub fn of_shared(tree: &Tree, matrix: &Matrix) -> Result<Self> {
        let tree = tree.pruned(|name| matrix.taxa.index_of(name).is_some());
        let tree = tree.ok_or_else(|| Error::new("the tree and the matrix share no name"))?;
        Ok(Self::of_tips(&tree, matrix, &tips_by_row(&tree, matrix)?))
    }

    fn of_tips(tree: &Tree, matrix: &Matrix, tips: &[(usize, NodeId)]) -> Self {
        let walker = Walker::new(tree);
        let fresh = || vec![Reach::default(); tree.nodes().len()];
        let row_sums = |reach: &mut Vec<Reach>, own: usize| {
            walker.walk(tips[own].1, reach);
            let distances = matrix.distances.row(tips[own].0);
            Sums::of(tips[..own].iter().map(|&(row, tip)| (distances[row], reach[tip])))
        };
        let rows = parallel::map_with(1..tips.len(), tips.len(), fresh, row_sums);
        let sums = rows.into_iter().reduce(Sums::merged).unwrap_or_default();
        let length = tree.nodes[tree.crown() + 1..].iter().map(|node| node.length).sum();
        let (cophenetic_r, rss) = (sums.correlation(), sums.rss());
        Self { cophenetic_r, rss, balanced_length: sums.balanced, length }
    }
}

/// Each tip with its row of the matrix, in the order of the rows.
fn tips_by_row(tree: &Tree, matrix: &Matrix) -> Result<Vec<(usize, NodeId)>> {
    let with_row = |tip| match matrix.taxa.index_of(tree.label(tip)) {
        Some(row) => Ok((row, tip)),
        None => {
            Err(Error::new(format!("'{}' is in the tree but not in the matrix", tree.label(tip)))
                .because(Fault::OtherTaxa))
        }
    };
    tree.tips().map(with_row).process_results(|tips| tips.sorted_unstable().collect())
}

/// How a walk from one tip arrives at a node.
#[derive(Clone, Copy, Default)]
struct Reach {
    path: f64,
    /// The chance that a walk that never turns back leaves this node by a given branch.
    weight: f64,
}

struct Walker<'a> {
    tree: &'a Tree,
    crown: NodeId,
    /// One over the number of ways on from each node.
    shares: Vec<f64>,
}

impl<'a> Walker<'a> {
    fn new(tree: &'a Tree) -> Self {
        let crown = tree.crown();
        let ways = |node| tree.children(node).count().saturating_sub(usize::from(node == crown));
        let shares = tree.nodes().map(|node| 1.0 / ways(node).max(1) as f64).collect();
        Self { tree, crown, shares }
    }

    fn walk(&self, tip: NodeId, reach: &mut [Reach]) {
        let nodes = &self.tree.nodes;
        let step = |from: Reach, branch: NodeId, to: NodeId| Reach {
            path: from.path + nodes[branch].length,
            weight: from.weight * self.shares[to],
        };
        reach[tip] = Reach { path: 0.0, weight: 1.0 };
        let mut below = tip;
        for fork in self.tree.ancestors(tip).take_while(|&fork| fork >= self.crown) {
            reach[fork] = step(reach[below], below, fork);
            for node in (fork + 1..below).chain(nodes[below].end as usize..nodes[fork].end as usize)
            {
                reach[node] = step(reach[nodes[node].parent as usize], node, node);
            }
            below = fork;
        }
    }
}

/// Moments of some pairs' distances and path lengths. They are taken about the means, and merged
/// as Chan, Golub and LeVeque (1979) do, because raw squares cancel when distances are all alike.
#[derive(Clone, Copy, Default)]
struct Sums {
    pairs: f64,
    means: [f64; 2],
    squares: [f64; 2],
    products: f64,
    residual_squares: f64,
    balanced: f64,
}

impl Sums {
    fn of(pairs: impl ExactSizeIterator<Item = (f64, Reach)> + Clone) -> Self {
        let mut sums = Self { pairs: pairs.len() as f64, ..Self::default() };
        let totals = pairs.clone().fold([0.0; 2], |[x, y], (d, reach)| [x + d, y + reach.path]);
        sums.means = totals.map(|total| total / sums.pairs);
        for (distance, Reach { path, weight }) in pairs {
            sums.add_deviations([distance - sums.means[0], path - sums.means[1]], 1.0);
            sums.residual_squares += (distance - path) * (distance - path);
            sums.balanced += weight * distance;
        }
        sums
    }

    fn add_deviations(&mut self, [x, y]: [f64; 2], times: f64) {
        self.squares = [self.squares[0] + times * x * x, self.squares[1] + times * y * y];
        self.products += times * x * y;
    }

    fn merged(self, other: Self) -> Self {
        let pairs = self.pairs + other.pairs;
        let gaps = [0, 1].map(|side| other.means[side] - self.means[side]);
        let mut sums = Self {
            pairs,
            means: [0, 1].map(|side| self.means[side] + gaps[side] * other.pairs / pairs),
            squares: [0, 1].map(|side| self.squares[side] + other.squares[side]),
            products: self.products + other.products,
            residual_squares: self.residual_squares + other.residual_squares,
            balanced: self.balanced + other.balanced,
        };
        sums.add_deviations(gaps, self.pairs * other.pairs / pairs);
        sums
    }

    /// Whether a sum of squared differences is no more than the rounding of values near `mean`.
    fn is_noise(&self, squares: f64, mean: f64) -> bool {
        squares == 0.0 || denoise((squares / self.pairs).sqrt(), 1000.0 * mean) == 0.0
    }

    fn correlation(&self) -> f64 {
        if (0..2).any(|side| self.is_noise(self.squares[side], self.means[side])) {
            return f64::NAN;
        }
        (self.products / self.squares[0].sqrt() / self.squares[1].sqrt()).clamp(-1.0, 1.0)
    }

    fn rss(&self) -> f64 {
        if self.is_noise(self.residual_squares, self.means[0]) {
            0.0
        } else {
            self.residual_squares
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path_lengths;
    use crate::testing::*;

    #[test]
    fn a_tree_fits_its_own_paths_and_their_balanced_length_is_its_length() {
        for (tips, mut rng) in (3..40).chain([501]).zip(cases(99)) {
            let tree = random_tree(&mut rng, tips, &[0.1, 0.23, 0.7, 1.9, 3.1]);
            let fit = Fit::new(&tree.ladderized(), &path_lengths(&tree).unwrap()).unwrap();
            assert_eq!(fit.rss, 0.0);
            assert_close(fit.cophenetic_r, 1.0);
            assert_close(fit.balanced_length, fit.length);
        }
    }

    #[test]
    fn a_wrong_tree_has_the_residuals_of_its_paths() {
        for mut rng in cases(30) {
            let [tree, other] = [(); 2].map(|()| random_tree(&mut rng, 12, &[0.1, 0.7, 3.0]));
            let matrix = path_lengths(&other).unwrap();
            let row = |tip| matrix.taxa.index_of(tree.label(tip)).unwrap();
            let residual = |(a, b)| matrix.distances.get(row(a), row(b)) - distance(&tree, a, b);
            let rss = tree.tips().tuple_combinations().map(residual).map(|r| r * r).sum();
            assert_close(Fit::new(&tree, &matrix).unwrap().rss, rss);
        }
    }
}
