//! `upgma`

use crate::support::inference::{
    assert_degenerate_matrices, assert_reference_trees, assert_special_matrices,
};
use crate::support::trees::{same_rooted, same_unrooted};
use crate::support::{read, sh, sh_with};

#[test]
fn reference_trees() {
    for linkage in ["upgma", "wpgma", "single", "complete"] {
        assert_reference_trees(&format!("{linkage} tree"), &format!("upgma -m {linkage}"));
        assert_reference_trees("all four linkages", &format!("upgma -m {linkage}"));
    }
    assert_reference_trees("UPGMA; either line", "upgma");
}

#[test]
fn special_matrices() {
    assert_special_matrices("upgma");
    assert_degenerate_matrices("upgma");
}

#[test]
fn the_tie_of_the_worked_example_goes_by_name() {
    assert_eq!(
        sh("upgma reference/input/example4.tsv").ok(),
        "((A:0.35,(B:0.2,C:0.2):0.15):0.0833333333333,D:0.433333333333);\n"
    );
}

#[test]
fn farris_finds_the_additive_tree() {
    let transformed = sh("upgma reference/expected/example5.farris.tsv").ok();
    assert!(same_rooted(&transformed, &read("reference/expected/example5.farris.nwk"), 0.0));
    for option in ["--farris", "--farris=a", "--farris=e"] {
        let found = sh(&format!("upgma {option} reference/input/example5.tsv")).ok();
        assert!(same_unrooted(&found, &read("reference/expected/example5.nj.nwk"), 0.0), "{found}");
    }
    assert_reference_trees("NJ, BIONJ and BME", "upgma --farris");
    sh("upgma --farris=z reference/input/example5.tsv").refused(&["example5.tsv", "'z'"]);
}

#[test]
fn the_trace_shows_each_merge_closest_first() {
    let trace = sh("upgma --trace reference/input/example4.tsv").stderr;
    let joins: Vec<_> =
        trace.lines().filter(|line| line.contains("The least")).map(str::trim).collect();
    assert_eq!(
        joins,
        [
            "The least d is 0.4: join B and C at u1, at height 0.2.",
            "The least d is 0.7: join A and u1 at u2, at height 0.35.",
            "The least d is 0.866667: join u2 and D at u3, at height 0.433333.",
        ]
    );
    let trace = sh("upgma --trace --farris=a reference/input/example5.tsv").stderr;
    assert!(trace.contains("m = 18") && trace.contains("a 18, b 0, c 10, d 3, e 7"), "{trace}");
}

#[test]
fn an_error_in_a_later_matrix_says_which_and_writes_nothing() {
    sh_with("upgma --farris=A", "2\nA\nB 1\n2\nB\nC 1\n").refused(&["data set 2", "'A'"]);
}
