//! Seeded matrices for property tests.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
pub use sneath_machine::parallel::with_threads;
use sneath_matrix::{Cell, Matrix, Taxa};
use sneath_tree::{Builder, Tree, path_lengths};

/// A square matrix as plain rows.
pub type Square = Vec<Vec<f64>>;

/// What a test matrix is like.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Far from metric, with no ties.
    Noise,
    /// Small whole numbers, so that much ties.
    Counts,
    /// A few distinct samples, each repeated.
    Duplicates,
    /// Identical pairs, all equally far apart.
    Twins,
    Equal,
    Star,
    Ladder,
    /// Points in a cube.
    Metric,
}

impl Shape {
    pub const ALL: [Self; 8] = [
        Self::Noise,
        Self::Counts,
        Self::Duplicates,
        Self::Twins,
        Self::Equal,
        Self::Star,
        Self::Ladder,
        Self::Metric,
    ];

    pub fn square(self, size: usize, seed: u64) -> Square {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let points: Vec<[f64; 3]> = (0..size).map(|_| [(); 3].map(|()| random.random())).collect();
        let apart = |i: usize, j: usize| (0..3).map(|k| (points[i][k] - points[j][k]).abs()).sum();
        let mut square = vec![vec![0.0; size]; size];
        for (j, i) in (0..size).tuple_combinations() {
            square[i][j] = match self {
                Self::Noise => random.random(),
                Self::Counts => f64::from(random.random_range(0..4)),
                Self::Duplicates => apart(i % 7, j % 7),
                Self::Twins => 2.0 * f64::from(i / 2 != j / 2),
                Self::Equal => 0.1,
                Self::Star => points[i][0] + points[j][0],
                Self::Ladder => (i - j + 2) as f64 / 10.0,
                Self::Metric => apart(i, j),
            };
            square[j][i] = square[i][j];
        }
        square
    }
}

fn name(taxon: usize) -> String {
    format!("t{taxon:04}")
}

/// The matrix with its rows in `order`; names sort as the rows of `square` do.
fn ordered<C: Cell>(square: &Square, order: &[usize]) -> Matrix<C> {
    let taxa = Taxa::from_names(order.iter().map(|&taxon| name(taxon))).unwrap();
    Matrix::from_fn(taxa, |i, j| square[order[i]][order[j]]).unwrap()
}

pub fn matrix<C: Cell>(square: &Square) -> Matrix<C> {
    ordered(square, &(0..square.len()).collect_vec())
}

pub fn shuffled<C: Cell>(square: &Square, seed: u64) -> Matrix<C> {
    let mut order = (0..square.len()).collect_vec();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    ordered(square, &order)
}

/// The path lengths of a random binary tree, whose tips are all equally deep if `clock`.
pub fn tree_distances(size: usize, seed: u64, clock: bool) -> Square {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut builder = Builder::default();
    let mut tops = (0..size).map(|taxon| (builder.node(&name(taxon)), 0.0)).collect_vec();
    let mut height = 0.0;
    while tops.len() > 1 {
        height += random.random_range(0.001..0.1);
        let parent = builder.node("");
        for _ in 0..2 {
            let (child, below) = tops.swap_remove(random.random_range(0..tops.len()));
            let length = if clock { height - below } else { random.random_range(0.001..1.0) };
            builder.attach(parent, child, Some(length));
        }
        tops.push((parent, height));
    }
    paths(&builder.finish(tops[0].0))
}

/// The path lengths of a tree, in order of name.
pub fn paths(tree: &Tree) -> Square {
    let matrix = path_lengths(tree).unwrap();
    let order = matrix.taxa.by_name();
    order.iter().map(|&i| order.iter().map(|&j| matrix.distances.get(i, j)).collect()).collect()
}

#[track_caller]
pub fn assert_close(found: &Square, expected: &Square, case: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().flatten().zip(expected.iter().flatten()) {
        assert!((found - expected).abs() < 1e-9, "{case:?}: {found} should be {expected}");
    }
}
