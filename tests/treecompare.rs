//! `treecompare`.

use crate::support::trees::same_unrooted;
use crate::support::{read, rows, sh, sh_with};

const HEADER: &str = "tree\trf\trf_normalised\tweighted_rf\tbranch_score\n";

#[track_caller]
fn assert_close(found: &str, expected: &str) {
    let [a, b] = [found, expected].map(|number| number.parse::<f64>().unwrap());
    assert!((a - b).abs() < 1e-10, "{found} is not {expected}");
}

#[test]
fn reference_differences_as_rows_and_as_matrices() {
    let metrics = ["rf", "rf_normalised", "weighted_rf", "branch_score"];
    let matrices = metrics.map(|metric| {
        let options = format!("--all-pairs --metric {metric} -O tsv");
        rows(&sh(&format!("treecompare {options} reference/input/compare5.nwk")).ok())
    });
    for row in rows(&read("reference/expected/compare5.tsv")) {
        let [first, second] = [0, 1].map(|column| row[column].parse::<usize>().unwrap());
        let pair = format!("sed -n '{first}p;{second}p' reference/input/compare5.nwk");
        let found = rows(&sh(&format!("{pair} | treecompare")).ok());
        for (metric, matrix) in matrices.iter().enumerate() {
            assert_close(&found[0][1 + metric], &row[2 + metric]);
            assert_close(&matrix[first - 1][second], &row[2 + metric]);
        }
    }
}

#[test]
fn reference_fits() {
    for name in ["mammals20", "noisy16"] {
        for row in rows(&read(&format!("reference/expected/{name}.fit.tsv"))) {
            let tree = format!("reference/expected/{name}.{}.nwk", row[0]);
            let found = sh(&format!("treecompare --matrix reference/input/{name}.tsv {tree}")).ok();
            let [_, r, _, balanced, length] = &rows(&found)[0][..] else { panic!("{found}") };
            assert_close(r, &row[2]);
            assert_close(length, &row[1]);
            if row[0] == "bme" {
                assert_close(balanced, &row[1]);
            }
        }
    }
}

#[test]
fn an_exhaustive_search_finds_the_additive_tree() {
    let trees = sh("counttrees --list reference/input/example5.tsv").ok();
    let mut fits = rows(&sh_with("treecompare --matrix reference/input/example5.tsv", &trees).ok());
    fits.sort_by(|a, b| a[3].parse::<f64>().unwrap().total_cmp(&b[3].parse().unwrap()));
    assert_eq!(fits[0][1..], ["NA", "NA", "24", "NA"]);
    let best = trees.lines().nth(fits[0][0].parse::<usize>().unwrap() - 1).unwrap();
    assert!(same_unrooted(best, "((a,c),e,(b,d));", 0.0));
}

#[test]
fn roots_pruning_and_absent_lengths() {
    let rooted_apart = "((A:1,B:1):1,(C:1,D:1):1);(A:0.5,(B:1,(C:1,D:1):2):0.5);";
    for (options, trees, expected) in [
        ("", rooted_apart, "2\t0\t0\t0\t0\n"),
        ("--rooted --precision 2", rooted_apart, "2\t2\t0.50\t3\t1.58\n"),
        ("", "((A,B),C,D);((A,C),B,D);(A,B,C,D);", "2\t2\t1\tNA\tNA\n3\t1\t1\tNA\tNA\n"),
        (
            "--shared",
            "((A:1,(B:1,X:1):1):1,C:1,D:1);((A:1,B:2):1,C:1,(D:1,Y:1):2);",
            "2\t0\t0\t2\t2\n",
        ),
        ("", "A;A;", "2\t0\t0\t0\t0\n"),
    ] {
        let found = sh_with(&format!("treecompare {options}"), trees).ok();
        assert_eq!(found, format!("{HEADER}{expected}"), "{trees}");
    }
    let trees = "((A,B),C,(D,X));((A,C),B,(D,Y));((A,B),(C,X),D);";
    let matrix = sh_with("treecompare --all-pairs --shared -O lower", trees).ok();
    assert_eq!(matrix, "3\n1\n2\t2\n3\t0\t2\n");
    let fit =
        sh_with("treecompare --shared --matrix reference/input/example5.tsv", "(a:6,c:2,x:1);");
    assert_eq!(rows(&fit.ok()), [["1", "NA", "0", "8", "8"]]);
}

#[test]
fn trees_of_several_files_are_named_by_file() {
    let files =
        "cd cases/tree/special; treecompare support-reference.nwk - < support-replicates.nwk";
    let names: Vec<_> = rows(&sh(files).ok()).into_iter().map(|row| row[0].clone()).collect();
    assert_eq!(names, ["stdin", "stdin:2", "stdin:3", "stdin:4"]);
}

#[test]
fn refusals() {
    let matrix = "--matrix reference/input/example5.tsv";
    for (options, trees, words) in [
        ("", "(A,B,C);", &["only one tree"][..]),
        ("", "(A,B,C);\n(A,B,D);", &["stdin:2: tree 2:", "'C'", "'D'", "--shared"]),
        ("--all-pairs", "(A,B,C);(A,B);", &["'C'", "--shared"]),
        ("--shared", "(A,B);(C,D);", &["no tip in common"]),
        ("--all-pairs --metric branch_score", "(A:1,B:1);(A:1,B);", &["'B' has no length"]),
        (matrix, "(a,b,d,e);", &["'c' is in the matrix"]),
        (matrix, "(a,b,c,d,e,f);", &["'f' is in the tree"]),
        ("--matrix cases/matrix/special/several-data-sets.phy", "(a,b);", &["one matrix"]),
        ("-O csv", "(A,B);(A,B);", &["--all-pairs"]),
    ] {
        sh_with(&format!("treecompare {options}"), trees).refused(words);
    }
}

#[test]
fn a_file_name_neither_commands_a_terminal_nor_is_a_formula() {
    let folder = tempfile::tempdir().unwrap();
    let command = r"f=$'=\e[2J'; echo '(A,B,C);' > $f; treecompare $f $f | cut -f 1";
    let found = crate::support::sh_in(folder.path(), command, "").ok();
    assert!(
        found.contains("[2J") && !found.contains(['\u{1b}']) && !found.contains("\n="),
        "{found}"
    );
}
