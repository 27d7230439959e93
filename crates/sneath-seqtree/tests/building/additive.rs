//! Distances that fit a tree give that tree, lengths and all.

use rand::RngExt;
use sneath_matrix::Matrix;
use sneath_seqtree::{Refusal, Settings};
use sneath_tree::{Tree, path_lengths};

use crate::simulation::*;

fn rebuilt(matrix: &Matrix) -> Tree {
    sneath_seqtree::tree(matrix, Settings::default(), None).unwrap()
}

#[test]
fn the_four_and_five_taxa_of_the_tutorial() {
    for text in ["((A:0.5,B:0.1):0.2,C:0.1,D:0.5);", "((a:6,c:2):4,(b:6,d:3):2,e:1);"] {
        let truth: Tree = text.parse().unwrap();
        assert_same_paths(&truth, &rebuilt(&path_lengths(&truth).unwrap()));
    }
}

#[test]
fn trees_of_any_size_and_shape() {
    let random = &mut seeded(1);
    for (tips, skew) in [(2, 1), (3, 1), (7, 1), (300, 4), (1500, 1), (1500, 4), (1200, 1000)] {
        let truth = random_tree(tips, skew, random, |random| 0.01 + exponential(1.0, random));
        let tree = rebuilt(&path_lengths(&truth).unwrap());
        assert_eq!(missed(&truth, &tree), 0.0, "{tips} tips with skew {skew}");
        assert_same_paths(&truth, &tree);
    }
}

#[test]
fn a_few_holes_cost_few_splits() {
    let random = &mut seeded(2);
    let truth = random_tree(1200, 1, random, |random| 0.3 + exponential(1.0, random));
    let mut matrix = path_lengths(&truth).unwrap();
    for _ in 0..7000 {
        let row = random.random_range(1..1200);
        matrix.set(row, random.random_range(0..row), f64::NAN);
    }
    let tree = rebuilt(&matrix);
    assert!(missed(&truth, &tree) < 0.02, "{}", missed(&truth, &tree));
    assert!(tree.branches().all(|(node, _)| tree.length(node).unwrap() >= 0.0));
}

#[test]
fn negative_lengths_do_not_lengthen_the_paths() {
    let random = &mut seeded(4);
    let truth = random_tree(400, 1000, random, |_| 0.1);
    let exact = path_lengths(&truth).unwrap();
    let noisy = |i, j| 20.0 + exact.distances.get(i, j) + random.random_range(-3.0..3.0);
    let matrix = Matrix::from_fn(exact.taxa.clone(), noisy).unwrap();
    let mean = |matrix: &Matrix| matrix.distances.cells().iter().sum::<f64>();
    let ratio = mean(&path_lengths(&rebuilt(&matrix)).unwrap()) / mean(&matrix);
    assert!((0.9..1.1).contains(&ratio), "{ratio}");
}

#[test]
fn samples_with_no_distance_to_the_rest_are_refused_by_name() {
    let truth = random_tree(40, 1, &mut seeded(3), |_| 1.0);
    for apart in (0..40).map(|first| first..(first + 2).min(40)) {
        let mut matrix = path_lengths(&truth).unwrap();
        for (own, other) in
            itertools::iproduct!(apart.clone(), (0..40).filter(|n| !apart.contains(n)))
        {
            matrix.set(own, other, f64::NAN);
        }
        let error = sneath_seqtree::tree(&matrix, Settings::default(), None).unwrap_err();
        assert_eq!(error.cause(), Some(&Refusal::Unplaceable));
        let named =
            |taxon: &usize| error.to_string().contains(&format!("'{}'", &matrix.taxa[*taxon]));
        assert!((0..40).filter(named).eq(apart), "{error}");
    }
}
