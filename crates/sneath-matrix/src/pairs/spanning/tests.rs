use itertools::Itertools;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::Matrix;

/// Prim's tree of the good samples, a tree at a time, and then each poor sample's nearest.
fn naive(matrix: &Matrix, spanning: &Spanning) -> Vec<Pair> {
    let (names, size) = (&matrix.taxa, matrix.taxa.len());
    let pair = |(x, y): (usize, usize)| {
        let (a, b) = if names[x] < names[y] { (x, y) } else { (y, x) };
        let distance = spanning.digits.printed(matrix.distances.get(a, b));
        (distance <= spanning.max_distance.unwrap_or(f64::MAX)).then(|| Pair::new(a, b, distance))
    };
    let order = |x: &Pair, y: &Pair| {
        let key = |pair: &Pair| (pair.distance, &names[pair.a], &names[pair.b]);
        key(x).partial_cmp(&key(y)).unwrap()
    };
    let best = |from: &[usize], to: &[usize]| {
        from.iter().copied().cartesian_product(to.iter().copied()).filter_map(pair).min_by(order)
    };
    let (poor, mut outside): (Vec<_>, Vec<_>) = (0..size).partition(|&x| spanning.poor[x]);
    let mut tree = poor.iter().filter_map(|&x| best(&[x], &outside)).collect_vec();
    let mut inside = Vec::new();
    while let Some(&any) = outside.first() {
        let edge = best(&inside, &outside);
        let next = edge.map_or(any, |edge| if inside.contains(&edge.a) { edge.b } else { edge.a });
        tree.extend(edge);
        inside.push(next);
        outside.retain(|&x| x != next);
    }
    tree.sort_by(order);
    tree
}

#[test]
fn the_tree_is_the_naive_one_with_ties_holes_limits_and_poor_samples() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for round in 0..120 {
        let size = if round % 12 == 0 { 140 } else { random.random_range(1..30) };
        let mut names = (0..size).map(|name| format!("s{name}")).collect_vec();
        names.shuffle(&mut random);
        let (levels, holes) = ([3, 40, 5000][round % 3], [0.0, 0.1, 0.9, 0.0][round % 4]);
        let distance = |i: usize, j: usize| match random.random_bool(holes) {
            true => f64::NAN,
            false => {
                f64::from(random.random_range(0..levels)) / 7.0 + (i % 3).abs_diff(j % 3) as f64
            }
        };
        let matrix: Matrix = Matrix::from_fn(Taxa::from_names(names).unwrap(), distance).unwrap();
        let poor = (0..size).map(|_| round % 5 < 2 && random.random_bool(0.2)).collect_vec();
        let spanning = Spanning {
            poor: &poor,
            max_distance: random.random_bool(0.3).then_some(0.3),
            digits: [Digits::Exact, Digits::Fixed(0), Digits::Fixed(1)][random.random_range(0..3)],
        };
        assert_eq!(spanning.tree(&matrix, None).unwrap(), naive(&matrix, &spanning), "{round}");
    }
}
