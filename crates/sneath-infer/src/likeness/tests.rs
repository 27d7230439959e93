use itertools::Itertools;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use sneath_machine::parallel::with_threads;
use sneath_matrix::Taxa;

use super::Condition::{Additive, Ultrametric};
use super::*;

fn matrix(size: usize, distance: impl FnMut(usize, usize) -> f64) -> Matrix {
    Matrix::from_fn(Taxa::from_names((0..size).map(|i| format!("t{i}"))).unwrap(), distance)
        .unwrap()
}

/// Whole distances on a random tree with ties, its taxa in random order.
fn tree_like(size: usize, condition: Condition, rng: &mut impl Rng) -> Matrix {
    let gaps = (0..size).map(|_| rng.random_range(4..30)).collect_vec();
    let uneven = if condition == Additive { 20 } else { 1 };
    let extra = (0..size).map(|_| rng.random_range(0..uneven)).collect_vec();
    let mut places = (0..size).collect_vec();
    places.shuffle(rng);
    matrix(size, |i, j| {
        let between = &gaps[places[i].min(places[j])..places[i].max(places[j])];
        f64::from(between.iter().max().unwrap() + extra[i] + extra[j])
    })
}

fn sorted_sums(matrix: &Matrix, members: &[usize]) -> Vec<f64> {
    let d = |i: usize, j: usize| matrix.distances.get(members[i], members[j]);
    let rest = |i: usize| if members.len() == 4 { d(i, 3) } else { 0.0 };
    let sums = [d(0, 1) + rest(2), d(0, 2) + rest(1), d(1, 2) + rest(0)];
    sums.into_iter().sorted_by(|a, b| b.total_cmp(a)).collect()
}

fn excess(matrix: &Matrix, members: &[usize]) -> f64 {
    let sums = sorted_sums(matrix, members);
    sums[0] - sums[1]
}

fn worst(matrix: &Matrix, condition: Condition) -> f64 {
    let members = if condition == Additive { 4 } else { 3 };
    let sets = (0..matrix.taxa.len()).combinations_with_replacement(members);
    sets.map(|set| excess(matrix, &set)).fold(0.0, f64::max)
}

/// The verdict if it is no, after testing that its witness is true.
fn failure(matrix: &Matrix, condition: Condition, tolerance: f64) -> Option<Verdict> {
    let verdict = check(matrix, condition, tolerance, None).unwrap();
    if verdict.holds() {
        assert!(verdict.excess <= tolerance);
        return None;
    }
    let mut members = verdict.witness.clone();
    assert!(members.iter().all_unique() && verdict.excess > tolerance, "{verdict:?}");
    if condition == Additive && members.len() == 3 {
        members.push(members[2]);
    }
    let d = |i: usize, j: usize| matrix.distances.get(members[i], members[j]);
    let first = d(0, 1) + if condition == Additive { d(2, 3) } else { 0.0 };
    assert_eq!(first, sorted_sums(matrix, &members)[0], "{verdict:?}");
    assert!((verdict.excess - excess(matrix, &members)).abs() < 1e-12, "{verdict:?}");
    Some(verdict)
}

#[test]
fn verdicts_turn_exactly_at_the_worst_excess() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (round, condition) in (0..600).cartesian_product([Ultrametric, Additive]) {
        let size = 1 + round % 17;
        let tree = tree_like(size, condition, &mut rng);
        let (share, noise) = [(0.0, 1), (0.03, 4), (1.0, 2), (1.0, 4), (0.1, 40)][round % 5];
        let noisy = matrix(size, |i, j| {
            let noise = if rng.random_bool(share) { rng.random_range(-noise..=noise) } else { 0 };
            (tree.distances.get(i, j) + f64::from(noise)).abs()
        });
        let worst = worst(&noisy, condition);
        assert_eq!(failure(&noisy, condition, worst), None);
        if worst > 0.0 {
            assert_eq!(failure(&noisy, condition, worst - 0.5).unwrap().excess, worst);
            // The local search must not hide a fault of the exact one.
            let meter = Meter::default();
            let limit = worst - 0.5;
            assert!(match condition {
                Ultrametric =>
                    examine(&View::plain(&noisy), limit, limit, meter).witness().is_some(),
                Additive => bad_quartet(&noisy, limit, meter).is_some(),
            });
        }
    }
}

#[test]
fn single_linkage_gives_the_least_highest_step_between_two_taxa() {
    let (size, mut rng) = (40, ChaCha8Rng::seed_from_u64(2));
    let noise = matrix(size, |_, _| rng.random_range(0..200).into());
    let mut least = noise.distances.try_clone().unwrap();
    for (k, i, j) in itertools::iproduct!(0..size, 0..size, 0..size).filter(|(_, i, j)| i != j) {
        least.set(i, j, least.get(i, j).min(least.get(i, k).max(least.get(k, j))));
    }
    let hierarchy = Hierarchy::new(size, &mut View::plain(&noise).single_linkage());
    let mut row = vec![f64::NAN; size];
    for (place, &i) in hierarchy.order.iter().enumerate() {
        hierarchy.row(place, place % 15 > 0, |j, distance| row[j] = distance);
        assert!((0..size).all(|j| j == i || row[j] == least.get(i, j)));
    }
}

#[test]
fn one_wrong_cell_among_many_is_found_alike_by_any_number_of_threads() {
    let (size, mut rng) = (577, ChaCha8Rng::seed_from_u64(3));
    for condition in [Ultrametric, Additive] {
        let mut tree = tree_like(size, condition, &mut rng);
        assert_eq!(failure(&tree, condition, 0.0), None);
        for change in [-0.25, 0.25, -0.5, 0.5] {
            let (i, j) = (rng.random_range(300..size), rng.random_range(1..300));
            let right = tree.distances.get(i, j);
            tree.set(i, j, right + change);
            let found =
                [1, 3].map(|threads| with_threads(threads, || failure(&tree, condition, 0.1)));
            assert_eq!(found[0], found[1]);
            let taxa = &found[0].as_ref().unwrap().witness;
            assert!(taxa.contains(&i) && taxa.contains(&j));
            tree.set(i, j, right);
        }
    }
}

#[test]
fn deltas_are_the_means_over_quartets() {
    let (size, mut rng) = (13, ChaCha8Rng::seed_from_u64(4));
    let noise = matrix(size, |_, _| rng.random_range(1..5).into());
    let found = deltas(&noise, Sampling { quartets: 1, seed: 1 }, None).unwrap();
    assert!(found.exact && found.quartets == 220);
    for taxon in 0..size {
        let quartets = (0..size).combinations(4).filter(|quartet| quartet.contains(&taxon));
        let scores =
            quartets.map(|q| sorted_sums(&noise, &q)).map(|m| (m[0] - m[1]) / (m[0] - m[2]));
        let sum: f64 = scores.filter(|score| !score.is_nan()).sum();
        assert!((found.by_taxon[taxon] - sum / 220.0).abs() < 1e-12);
    }
}

#[test]
fn sampled_deltas_are_near_the_exact_ones_and_ignore_row_order() {
    let (size, mut rng) = (251, ChaCha8Rng::seed_from_u64(5));
    let tree = tree_like(size, Additive, &mut rng);
    let noisy = matrix(size, |i, j| tree.distances.get(i, j) + rng.random_range(0..=i / 40) as f64);
    let score =
        |matrix: &Matrix, quartets| deltas(matrix, Sampling { quartets, seed: 1 }, None).unwrap();
    let (exact, sampled) = (score(&noisy, u64::MAX), score(&noisy, 1000));
    assert!(exact.exact && !sampled.exact && (exact.overall - sampled.overall).abs() < 0.003);
    assert!(exact.by_taxon.iter().zip(&sampled.by_taxon).all(|(a, b)| (a - b).abs() < 0.06));

    let mut reversed = noisy.try_clone().unwrap();
    reversed.select(&(0..size).rev().collect_vec()).unwrap();
    assert!(score(&reversed, 1000).by_taxon.iter().rev().eq(&sampled.by_taxon));
}
