//! `nj`

use crate::support::inference::{
    assert_degenerate_matrices, assert_reference_trees, assert_special_matrices,
};
use crate::support::trees::same_unrooted;
use crate::support::{sh, sh_with};

#[test]
fn reference_trees() {
    assert_reference_trees("NJ, negative branches kept", "nj");
    assert_reference_trees("NJ, negative branches zeroed", "nj --negative zero");
    assert_reference_trees("BIONJ; either line", "nj -m bionj");
    assert_reference_trees("BME after", "nj -m bme");
    for method in ["nj", "bionj", "bme"] {
        assert_reference_trees("NJ, BIONJ and BME", &format!("nj -m {method}"));
    }
}

#[test]
fn reference_trees_with_missing_distances() {
    assert_reference_trees("NJ*", "nj --missing");
    assert_reference_trees("BIONJ*", "nj --missing -m bionj");
    sh("nj --missing -m bme reference/input/holes12.tsv").refused(&["bme", "every distance"]);
    sh("nj reference/input/holes12.tsv").refused(&["t02", "t05", "--missing"]);
}

#[test]
fn worked_examples() {
    assert_eq!(sh("nj reference/input/example4.tsv").ok(), "((A:0.5,B:0.1):0.2,C:0.1,D:0.5);\n");
    let five = sh("nj reference/input/example5.tsv").ok();
    assert!(same_unrooted(&five, "((a:6,c:2):4,e:1,(b:6,d:3):2);", 0.0), "{five}");
}

#[test]
fn special_matrices() {
    assert_special_matrices("nj");
    assert_degenerate_matrices("nj");
}

#[test]
fn identical_samples_form_one_group_that_collapses_to_a_polytomy() {
    let file = "cases/matrix/special/identical-samples.tsv";
    assert_eq!(sh(&format!("nj {file}")).ok(), "((A1:0,A2:0):0,A3:0,(B:2,(C:4,D:5):3):1);\n");
    assert_eq!(
        sh(&format!("nj --collapse {file}")).ok(),
        "(A1:0,A2:0,A3:0,(B:2,(C:4,D:5):3):1);\n"
    );
}

#[test]
fn a_negative_branch_at_the_root_is_just_zeroed() {
    assert_eq!(
        sh("nj --negative zero cases/matrix/special/negative-branch.phy").ok(),
        "(A:0,B:2,C:3);\n"
    );
}

#[test]
fn compact_keeps_counts_exact_or_refuses_them() {
    let file = "reference/input/example5.tsv";
    assert_eq!(sh(&format!("nj --compact {file}")).ok(), sh(&format!("nj {file}")).ok());
    sh("nj --compact cases/matrix/special/large-counts.tsv").refused(&["20000003"]);
}

#[test]
fn one_far_taxon_zeroes_no_other_branch() {
    let tools = ["nj", "nj -m bionj", "nj -m bme", "nj --missing", "upgma"];
    for tool in tools.into_iter().chain(["upgma -m wpgma", "upgma --farris", "upgma --farris=A"]) {
        let tree = sh(&format!("{tool} faults/huge.tsv")).ok();
        let branches = ["(A:1.5e-7,B:1.5e-7", "):1e-7", "C:2.5e-7"];
        assert!(branches.iter().all(|branch| tree.contains(branch)), "{tool}: {tree}");
    }
    let compact = sh("nj --compact faults/huge.tsv").ok();
    assert!(same_unrooted(&compact, &sh("nj faults/huge.tsv").ok(), 1e-12), "{compact}");
}

#[test]
fn the_trace_shows_r_q_the_pair_and_its_lengths() {
    let run = sh("nj --trace reference/input/example4.tsv");
    for line in [
        "r(A) = 1.3, r(B) = 0.9, r(C) = 0.9, r(D) = 1.3",
        "A     -  -1.6  -1.4  -1.4",
        "The least q is -1.6: join A and B at u1.",
        "Branches: A to u1 = 0.5, B to u1 = 0.1",
        "Branches: u1 to u2 = 0.2, C to u2 = 0.1, D to u2 = 0.5",
    ] {
        assert!(run.stderr.contains(line), "{line} is not in:\n{}", run.stderr);
    }
    assert_eq!(run.ok(), sh("nj reference/input/example4.tsv").ok());
}

#[test]
fn a_long_trace_is_refused() {
    let rows: String = (0..101).map(|row| format!("t{row}{}\n", " 1".repeat(row))).collect();
    sh_with("nj --trace", format!("101\n{rows}")).refused(&["100", "101"]);
}
