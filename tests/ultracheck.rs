//! `ultracheck`.

use std::collections::HashMap;

use crate::support::{
    assert_reads_every_form, assert_refuses_every_fault, read, rows, sh, sh_in, sh_with,
};

const FOUR: &str = "reference/input/example4.tsv";
const CLOCK: &str = "reference/input/ultrametric12.tsv";

/// The excess of a witness, from the file itself.
fn excess(file: &str, witness: &[String], additive: bool) -> f64 {
    let table = rows(&read(file));
    let place: HashMap<_, _> = table.iter().enumerate().map(|(at, row)| (&row[0], at)).collect();
    let d = |i: usize, j: usize| -> f64 {
        table[place[&witness[i]]][1 + place[&witness[j]]].parse().unwrap()
    };
    match (witness.len(), additive) {
        (3, false) => d(0, 1) - d(0, 2).max(d(1, 2)),
        (3, true) => d(0, 1) - d(0, 2) - d(1, 2),
        (4, true) => d(0, 1) + d(2, 3) - (d(0, 2) + d(1, 3)).max(d(0, 3) + d(1, 2)),
        _ => panic!("{witness:?} is no witness"),
    }
}

#[test]
fn verdicts_match_the_reference_with_true_witnesses() {
    for case in rows(&read("reference/expected/verdicts.tsv")) {
        let (file, tolerance) = (format!("reference/input/{}", case[0]), &case[1]);
        for (flag, expected) in [("", &case[2]), ("--additive", &case[3])] {
            let run = sh(&format!("ultracheck {flag} --tolerance {tolerance} {file}"));
            let row = &rows(&run.stdout)[0];
            assert_eq!((&row[1], run.status), (expected, i32::from(expected == "no")), "{run:#?}");
            assert_eq!(run.stderr.is_empty(), expected == "yes");
            if expected == "no" {
                let found = excess(&file, &row[5..], !flag.is_empty());
                assert!(found > tolerance.parse().unwrap(), "{run:#?}");
                assert!((found - row[4].parse::<f64>().unwrap()).abs() < 1e-10, "{run:#?}");
            }
        }
    }
}

#[test]
fn verdicts_turn_at_the_worst_excess_of_the_reference() {
    for case in rows(&read("reference/expected/verdicts.tsv")) {
        let [triple, quartet, triangle] = [4, 5, 6].map(|at| case[at].parse::<f64>().unwrap());
        for (flag, worst) in [("", triple), ("--additive", quartet.max(triangle))] {
            let status = |tolerance: f64| {
                sh(&format!("ultracheck {flag} -t {tolerance} reference/input/{}", case[0])).status
            };
            assert_eq!(status(worst), 0, "{case:?}");
            assert!(worst < 1e-6 || status(worst - 1e-6) == 1, "{case:?}");
        }
    }
}

#[test]
fn the_default_tolerance_forgives_rounding_and_no_more() {
    for (arguments, holds, tolerance) in [
        ("-a reference/input/additive12-rounded.tsv", "yes", "0.0006"),
        ("-a reference/input/additive12-bumped.tsv", "no", "0.0006"),
        ("reference/input/ultrametric12-bumped.tsv", "no", "0.0006"),
        ("reference/input/example4.tsv", "no", "0"),
        ("reference/input/drift9.tsv", "no", "0"),
        ("cases/matrix/special/all-zero.tsv", "yes", "0"),
        ("-a cases/matrix/special/one-taxon.tsv", "yes", "0"),
        ("-a cases/matrix/special/two-taxa.tsv", "yes", "0"),
        ("-a cases/matrix/special/tiny-distances.tsv", "yes", "0"),
        ("cases/matrix/special/tiny-distances.tsv", "no", "0"),
    ] {
        let row = &rows(&sh(&format!("ultracheck {arguments}")).stdout)[0];
        assert_eq!([&row[1], &row[3]], [holds, tolerance], "{arguments}");
    }
    sh("ultracheck cases/matrix/special/ultrametric.phy").ok();
    let row = &rows(&sh("ultracheck cases/matrix/special/not-ultrametric.phy").stdout)[0];
    assert!(["CDA", "CDB"].contains(&row[5..].concat().as_str()), "{row:?}");
}

#[test]
fn a_failure_is_explained_with_its_distances() {
    let three = "3\nA\nB 9\nC 3 4\n";
    for (command, input, row, sentence) in [
        ("", three, "3\t0\t5\tA\tB\tC", "d(A, B) = 9 exceeds d(A, C) = 3 and d(B, C) = 4"),
        ("-a", three, "3\t0\t2\tA\tB\tC", "the detour d(A, C) + d(C, B) = 3 + 4 = 7"),
        (
            "-a",
            "4\nA\nB 2\nC 3 2\nD 2 3 2\n",
            "4\t0\t2\tA\tC\tB\tD",
            "d(A, C) + d(B, D) = 3 + 3 = 6",
        ),
        ("", "((A:1,B:2):1,C:2.5);", "3\t0\t1\tB\tA", "B is 3 from the root and A only 2"),
    ] {
        let run = sh_with(&format!("ultracheck {command}"), input);
        assert!(run.stdout.ends_with(&format!("\tno\t{row}\n")), "{run:#?}");
        assert!(run.stderr.starts_with("ultracheck: stdin: not "), "{run:#?}");
        assert!(run.stderr.contains(sentence), "{run:#?}");
    }
    assert_eq!(sh_with("ultracheck -q", three).stderr, "");
}

#[test]
fn each_data_set_gets_a_row_and_any_failure_sets_the_status() {
    let run = sh_with(&format!("ultracheck {CLOCK} - {CLOCK}"), "(A:1,B:1);(A:1,B:2);");
    let holds: Vec<_> = rows(&run.stdout).iter().map(|row| row[1].clone()).collect();
    assert_eq!((run.status, holds.join(" ").as_str()), (1, "yes yes no yes"));
    assert!(run.stderr.contains("data set 2"), "{run:#?}");
}

#[test]
fn trees_and_their_path_lengths_pass_as_the_tools_write_them() {
    let mammals = "reference/input/mammals20.tsv";
    sh(&format!("upgma {mammals} | ultracheck")).ok();
    sh(&format!("upgma {mammals} | distconv | ultracheck")).ok();
    sh(&format!("nj {mammals} | distconv | ultracheck --additive")).ok();
    sh(&format!("nj {mammals} | ultracheck --additive")).ok();
    assert_eq!(sh_with("ultracheck -a", "((A:2,B:2):-1,C:2,D:2);").status, 1);
    let negative = sh_with("ultracheck -a", "(A:-2,B:1);");
    assert!(negative.status == 1 && negative.stderr.contains("-1 is negative"), "{negative:#?}");
    sh_with("ultracheck -t 0.1", "((A:1,B:1.1):1,C:2);").ok();
    sh_with("ultracheck", "((A,B),C);").refused(&["stdin", "length"]);
}

#[test]
fn pass_copies_all_or_nothing() {
    assert_eq!(sh(&format!("ultracheck --pass {CLOCK}")).ok(), read(CLOCK));
    assert_eq!(sh(&format!("gzip < {CLOCK} | ultracheck --pass")).ok(), read(CLOCK));
    let both = sh(&format!("ultracheck -a --pass {FOUR} {CLOCK} | nj")).ok();
    assert_eq!(both, sh(&format!("nj {FOUR} {CLOCK}")).ok());
    let run = sh(&format!("ultracheck --pass {CLOCK} {FOUR}"));
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));

    let many = "(A:1,B:1);\n".repeat(120_000);
    assert!(sh_with("ultracheck --pass", &many).ok() == many);
    sh_with("TMPDIR=no/such/folder ultracheck --pass", &many).refused(&["TMPDIR"]);
}

#[test]
fn a_failed_pass_leaves_the_output_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let script = "echo old > out; ultracheck --pass -o out || echo $?; cat out; ls -A";
    assert_eq!(sh_in(folder.path(), script, "(A:1,B:2);").ok(), "1\nold\nout\n");
}

#[test]
fn delta_scores_match_the_reference() {
    for (name, quartets) in [("mammals20", "4845"), ("noisy16", "1820")] {
        let found = rows(&sh(&format!("ultracheck --delta reference/input/{name}.tsv")).ok());
        let expected = rows(&read(&format!("reference/expected/{name}.delta.tsv")));
        assert_eq!((found.len(), found.last().unwrap()[2].as_str()), (expected.len(), quartets));
        for (found, expected) in found.iter().zip(&expected) {
            let error = found[1].parse::<f64>().unwrap() - expected[1].parse::<f64>().unwrap();
            assert!(found[0] == expected[0] && error.abs() < 1e-10, "{found:?}");
        }
    }
    sh("ultracheck --delta cases/matrix/special/three-taxa.phy").refused(&["three-taxa", "4 taxa"]);
}

#[test]
fn a_sample_says_its_size() {
    let tips: Vec<_> = (0..300).map(|tip| format!("t{tip}:0.{tip}")).collect();
    let run = sh_with("ultracheck --delta --quartets 50", format!("({});", tips.join(",")));
    assert!(run.stderr.contains("sample of 50 quartets"), "{run:#?}");
    assert!(run.ok().ends_with("t299\t0\t50\n(all)\t0\t15000\n"));
}

#[test]
fn json_holds_what_the_table_does() {
    let json = |arguments: &str| -> serde_json::Value {
        serde_json::from_str(&sh(&format!("ultracheck -O json {arguments} {FOUR}")).stdout).unwrap()
    };
    let expected = serde_json::json!({"condition": "additive", "holds": true, "taxa": 4,
        "tolerance": 0.0, "excess": 0.0, "witness": []});
    assert_eq!(json("--additive"), expected);
    let failed = json("");
    assert!(failed["holds"] == false && failed["excess"] == 0.4, "{failed}");
    assert_eq!(failed["witness"].as_array().unwrap().len(), 3);
    let scores = json("--delta");
    assert!(scores["exact"] == true && scores["taxa"][3]["taxon"] == "D", "{scores}");
}

#[test]
fn every_form_is_read_and_every_fault_refused() {
    let start = |table: &str| rows(table)[0][..3].to_vec();
    let same = |found: &str, expected: &str| start(found) == start(expected);
    assert_reads_every_form("ultracheck -t 1000", "matrix", "expected.tsv", same);
    assert_reads_every_form("ultracheck -t 1000", "tree", "expected.nwk", same);
    assert_refuses_every_fault("ultracheck", "matrix");
}

#[test]
fn bad_options_are_refused() {
    for options in ["-t -1", "-t nan", "-t inf", "--delta --pass", "--seed 2", "--pass -O json"] {
        sh(&format!("ultracheck {options} {FOUR}")).refused(&[]);
    }
}

#[test]
fn a_tree_is_forgiven_the_rounding_of_its_lengths_and_no_more() {
    for (tree, status) in [
        ("((A:0.33333,B:0.33333):0.33333,C:0.66667);", 0),
        ("((A:0.33333,B:0.33333):0.33333,C:0.66669);", 1),
        ("((A:0.01234567891,B:0.01234567891):1.111111111,C:1.12345679);", 0),
        ("((A:0.3,B:0.3):0.3,C:0.7);", 1),
        ("(A:1e-9,B:2e-9);", 1),
    ] {
        assert_eq!(sh_with("ultracheck", tree).status, status, "{tree}");
    }
}
