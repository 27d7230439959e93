//! `distclust`.

use itertools::Itertools;

use crate::support::{read, rows, sh, sh_with};

const PAIRS: &str = "a\tb\tdistance\tsites\ne\td\t1\t90\nd\tc\t4\t90\nz\tz\t0\t90\nb\ta\t2\t90\n";

/// The groups of names in one column of a table, in a fixed order.
fn groups(table: &str, column: usize) -> Vec<Vec<String>> {
    let members = rows(table).into_iter().map(|row| (row[column].clone(), row[0].clone())).sorted();
    members.into_group_map().into_values().sorted().collect()
}

#[test]
fn every_linkage_matches_the_reference() {
    let expected = read("reference/expected/mammals20.clusters.tsv");
    for (column, linkage) in expected.lines().next().unwrap().split('\t').enumerate().skip(1) {
        let found =
            sh(&format!("distclust -m {linkage} -t 0.13 reference/input/mammals20.tsv")).ok();
        assert_eq!(groups(&found, 1), groups(&expected, column), "{linkage}");
    }
}

#[test]
fn clusters_are_numbered_by_size_then_name_in_the_order_of_the_thresholds() {
    let expected =
        "name\t4\t0\t2\na\t2\t1\t1\nb\t2\t2\t1\nc\t1\t3\t3\nd\t1\t4\t2\ne\t1\t5\t2\nz\t3\t6\t4\n";
    assert_eq!(sh_with("distclust -t 4,0 -t 2", PAIRS).ok(), expected);
}

#[test]
fn close_pairs_give_the_clusters_of_the_whole_matrix() {
    let close = r"distconv -O long reference/input/mammals20.tsv \
        | awk -v OFS='\t' 'NR == 1 || $3 <= 0.13 { print; next } { print $1, $1, 0; print $2, $2, 0 }'";
    for options in ["-t 0.05,0.1,0.13", "-t 0.1,0.13 -m complete --missing"] {
        let whole = sh(&format!("distclust {options} reference/input/mammals20.tsv")).ok();
        assert_eq!(sh(&format!("{close} | distclust {options}")).ok(), whole);
    }
    sh(&format!("{close} | distclust -t 0.1 -m upgma")).refused(&["is missing"]);
}

#[test]
fn a_mean_that_equals_the_threshold_is_within_it() {
    let found = sh_with("distclust -m upgma -t 0.15", "3\na\nb 0\nc 0.1 0.2\n").ok();
    assert_eq!(groups(&found, 1).len(), 1);
}

#[test]
fn previous_numbers_survive_growth_merges_and_splits() {
    let previous = r"<(printf 'name,4,note\na,7,\nz,7,\nb,7,x\nc,3,\nd,5,\ne,5,\ngone,9,\n')";
    let run =
        sh_with(&format!("distclust -t 4,0 --previous {previous}"), format!("{PAIRS}n\tn\t0\t9\n"));
    for words in
        ["at 4, clusters 3, 5 merged into 5", "cluster 7 split into 7, 11", "no threshold 0"]
    {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
    let numbers = rows(&run.ok()).iter().map(|row| row[..2].join("=")).join(" ");
    assert_eq!(numbers, "a=7 b=7 c=5 d=5 e=5 gone=NA n=10 z=11");
    sh_with(&format!("distclust -t 3 --previous {previous}"), PAIRS).refused(&["only 4"]);
    sh_with(r"distclust -t 4 --previous <(printf 'name\t4\na\t1\na\t2\n')", PAIRS)
        .refused(&[":3:", "'a'"]);
}

#[test]
fn its_own_output_as_previous_changes_nothing() {
    let command = "distclust -t 0.05,0.13 reference/input/mammals20.tsv";
    let again = sh(&format!("{command} --previous <({command})"));
    assert_eq!(again.stderr, "");
    assert_eq!(again.ok(), sh(command).ok());
}

#[test]
fn missing_distances_are_far_only_on_request() {
    let matrix = "3\na\nb NA\nc 9 1\n";
    sh_with("distclust -t 5", matrix).refused(&["'a' and 'b'", "--missing"]);
    assert_eq!(sh_with("distclust -t 5 --missing", matrix).ok(), "name\t5\na\t2\nb\t1\nc\t1\n");
    sh_with("distclust -t 5 --missing -m upgma", matrix).refused(&["every distance"]);
}

#[test]
fn one_of_several_columns_of_distances_must_be_named() {
    let run = |column| sh(&format!("distclust -t 10 {column} faults/two-distance-columns.tsv"));
    run("").refused(&["SNPs", "--column"]);
    assert_eq!(run("--column SNPs").ok(), "name\t10\na\t1\nb\t1\nc\t2\n");
}

#[test]
fn bad_thresholds_are_refused() {
    for threshold in ["", "-t -1", "-t nan", "-t inf", "-t 5,5", "-t 5,"] {
        sh_with(&format!("distclust {threshold}"), PAIRS).refused(&["threshold"]);
    }
}
