use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::testing::{Shape, Square, assert_close, paths, shuffled, tree_distances};

/// Noisy distances between points on a line, named in row order, with a share of them missing.
fn with_holes(size: usize, missing: f64, rng: &mut impl Rng) -> Matrix {
    let points = (0..size).map(|_| rng.random_range(0.0..1.0)).collect_vec();
    let taxa = Taxa::from_names((0..size).map(|taxon| format!("t{taxon:03}"))).unwrap();
    let distance = |i: usize, j: usize| match rng.random_bool(missing) {
        true => f64::NAN,
        false => f64::abs(points[i] - points[j]) + rng.random_range(0.1..0.2),
    };
    Matrix::from_fn(taxa, distance).unwrap()
}

/// The method as published, with everything computed afresh at each step.
struct Naive {
    live: Vec<usize>,
    d: Vec<Vec<f64>>,
    v: Vec<Vec<f64>>,
}

impl Naive {
    fn shared(&self, [a, b]: [usize; 2]) -> Vec<usize> {
        let is_shared = |&k: &usize| k != a && k != b && !(self.d[a][k] + self.d[b][k]).is_nan();
        self.live.iter().copied().filter(is_shared).collect()
    }

    fn choose(&self) -> Option<[usize; 2]> {
        let d = &self.d;
        let score = |pair @ [a, b]: [usize; 2]| {
            let shared = self.shared(pair);
            let sum: f64 = shared.iter().map(|&k| d[a][k] + d[b][k]).sum();
            ((2.0 * d[a][b] + sum) / shared.len() as f64 - d[a][b], pair)
        };
        let scores = self.live.iter().copied().array_combinations().map(score);
        let ranked = scores.filter(|s| s.0.is_finite()).sorted_by(|x, y| y.0.total_cmp(&x.0));
        let shortlist = ranked.take(15).collect_vec();
        let voters = || itertools::iproduct!(self.live.clone(), self.live.clone());
        let has_holes = voters().any(|(i, j)| d[i][j].is_nan());
        let merit = |&(score, [a, b]): &(f64, [usize; 2])| {
            if !has_holes {
                return [score, -d[a][b], 0.0, 0.0];
            }
            let voters = voters().filter(|&(i, j)| i != j && [i.min(j), i.max(j)] != [a, b]);
            let margins = voters.map(|(i, j)| d[a][i] + d[b][j] - d[a][b] - d[i][j]);
            let margins = margins.filter(|margin| !margin.is_nan()).collect_vec();
            let agreeing = margins.iter().filter(|&&margin| margin >= -1e-12).count() as f64;
            let filled = self.live.iter().filter(|&&k| d[a][k].is_nan() != d[b][k].is_nan());
            let voting = margins.len() as f64;
            [agreeing / voting, voting, filled.count() as f64, margins.iter().sum()]
        };
        let key = |entry| (merit(entry).map(|merit| (-merit * 1e9).round() as i64), entry.1);
        shortlist.iter().map(key).min().map(|(_, pair)| pair)
    }

    fn tree(matrix: &Matrix, method: Method) -> Option<Tree> {
        let live = (0..matrix.taxa.len()).collect_vec();
        let row = |&i: &usize| live.iter().map(|&j| matrix.distances.get(i, j)).collect();
        let d = live.iter().map(row).collect_vec();
        let (mut forest, mut nodes) = (Forest::new(matrix.taxa.ranks()), live.clone());
        let mut naive = Self { live, v: d.clone(), d };
        while naive.live.len() > 3 {
            let [a, b] = naive.choose()?;
            let shared = naive.shared([a, b]);
            let Self { live, d, v } = &mut naive;
            let lead = |m: &[Vec<f64>]| {
                shared.iter().map(|&k| m[a][k] - m[b][k]).sum::<f64>() / (2 * shared.len()) as f64
            };
            let (to_a, to_b) = (d[a][b] / 2.0 + lead(d), d[a][b] / 2.0 - lead(d));
            let w =
                if method == Method::Nj { 0.5 } else { (0.5 - lead(v) / v[a][b]).clamp(0.0, 1.0) };
            live.retain(|&k| k != b);
            for &k in live.iter().filter(|&&k| k != a) {
                (d[a][k], v[a][k]) = match (d[a][k].is_nan(), d[b][k].is_nan()) {
                    (_, true) => (d[a][k] - to_a, v[a][k]),
                    (true, _) => (d[b][k] - to_b, v[b][k]),
                    _ => (
                        w * (d[a][k] - to_a) + (1.0 - w) * (d[b][k] - to_b),
                        w * v[a][k] + (1.0 - w) * v[b][k] - w * (1.0 - w) * v[a][b],
                    ),
                };
                (d[k][a], v[k][a]) = (d[a][k], v[a][k]);
            }
            nodes[a] = forest.join([(nodes[a], to_a), (nodes[b], to_b)]);
        }
        let (d, (a, b, c)) = (naive.d, naive.live.into_iter().collect_tuple()?);
        let last = [(a, b, c), (b, a, c), (c, a, b)]
            .map(|(own, x, y)| (nodes[own], (d[own][x] + d[own][y] - d[x][y]) / 2.0));
        (!last[0].1.is_nan()).then(|| forest.join(last))?;
        Some(forest.into_tree(&matrix.taxa, |_| 1.0))
    }
}

fn same_paths(one: &Tree, other: &Tree) -> bool {
    let [one, other] = [one, other].map(|tree| sneath_tree::path_lengths(tree).unwrap());
    let place = |taxon: usize| other.taxa.index_of(&one.taxa[taxon]).unwrap();
    (0..one.taxa.len()).array_combinations().all(|[i, j]| {
        (one.distances.get(i, j) - other.distances.get(place(i), place(j))).abs() < 1e-9
    })
}

#[test]
fn equals_the_naive_method_and_fails_where_it_does() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let small = (0..300).map(|round| (3 + round % 23, [0.02, 0.2, 0.6][round % 3]));
    let mut refused = 0;
    for (size, missing) in small.chain([(90, 0.001), (70, 0.02)]) {
        let method = [Method::Nj, Method::Bionj][rng.random_range(0..2)];
        let mut matrix = with_holes(size, missing, &mut rng);
        matrix.set(0, size - 1, f64::NAN);
        match (Naive::tree(&matrix, method), join(matrix, method, None)) {
            (Some(naive), Ok(tree)) => assert!(same_paths(&naive, &tree), "{naive}\n{tree}"),
            (None, Err(error)) if error.to_string().contains("has none to") => refused += 1,
            other => panic!("{size} taxa, {method:?}: {other:?}"),
        }
    }
    assert!((10..100).contains(&refused), "{refused}");
}

#[test]
fn ceilings_never_hide_a_pair_from_the_shortlist() {
    let matrix = with_holes(300, 0.0005, &mut ChaCha8Rng::seed_from_u64(2));
    let span = Span::of(&matrix.distances);
    let mut state = State::new(matrix, span, Method::Nj).unwrap();
    let pairs = |list: Vec<shortlist::Candidate>| list.into_iter().map(|c| c.pair).collect_vec();
    for _ in 0..80 {
        let pair = state.choose().unwrap();
        state.join(pair);
        let slots = state.table.occupied().collect_vec();
        let fresh = Table::new(select(&state.table.distances, &slots).unwrap());
        let expected = pairs(Criterion::new(&fresh).unwrap().shortlist(&fresh));
        let expected = expected.into_iter().map(|pair| pair.map(|at| slots[at])).collect_vec();
        assert_eq!(pairs(state.criterion.shortlist(&state.table)), expected);
    }
}

#[test]
fn bytes_depend_on_neither_row_order_nor_threads() {
    let (size, mut rng) = (330, ChaCha8Rng::seed_from_u64(3));
    let matrix = with_holes(size, 0.01, &mut rng);
    for method in [Method::Nj, Method::Bionj] {
        let trees = [1, 3].map(|threads| {
            let mut order = (0..size).collect_vec();
            order.shuffle(&mut rng);
            let taxa = Taxa::from_names(order.iter().map(|&taxon| &matrix.taxa[taxon])).unwrap();
            let tied = |i, j| (5.0 * matrix.distances.get(order[i], order[j])).round() / 10.0;
            let shuffled: Matrix = Matrix::from_fn(taxa, tied).unwrap();
            crate::testing::with_threads(threads, || join(shuffled, method, None))
                .unwrap()
                .to_string()
        });
        assert_eq!(trees[0], trees[1]);
    }
}

/// The matrix of `square` with holes, a third of them those of one taxon. None is between sisters,
/// whose distance no quartet tells.
fn with_few_holes(square: &Square, row_order: u64) -> Matrix {
    let (mut matrix, mut rng) = (shuffled(square, row_order), ChaCha8Rng::seed_from_u64(4));
    let by_name = matrix.taxa.by_name();
    for hole in 0..300 {
        let i = if hole < 100 { square.len() - 1 } else { rng.random_range(1..square.len()) };
        let j = rng.random_range(0..i);
        if square[i][j] > 2.0 {
            matrix.set(by_name[i], by_name[j], f64::NAN);
        }
    }
    matrix
}

#[test]
fn a_few_holes_in_a_large_matrix_are_estimated_exactly_from_a_tree_and_in_any_row_order() {
    let square = tree_distances(520, 5, false);
    let mut matrix = with_few_holes(&square, 1);
    assert!(fill_few_holes(&mut matrix));
    assert_close(&paths(&joining::join(matrix, Method::Nj, None).unwrap()), &square, "estimated");

    let tied = Shape::Counts.square(520, 6);
    let tree = |order| join(with_few_holes(&tied, order), Method::Nj, None).unwrap().to_string();
    assert_eq!(tree(1), tree(2));
}

#[test]
fn a_taxon_with_hardly_any_distances_is_not_estimated_but_refused() {
    let mut matrix = crate::testing::matrix::<f64>(&tree_distances(520, 5, false));
    (2..520).for_each(|other| matrix.set(0, other, f64::NAN));
    let error = join(matrix, Method::Nj, None).unwrap_err();
    assert_eq!(error.cause(), Some(&Unfit::TooManyMissing));
}
