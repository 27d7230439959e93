//! `treesupport`.

use itertools::Itertools;

use crate::support::trees::{same_rooted, splits};
use crate::support::{read, rows, sh, sh_with};

const MAMMALS: &str = "reference/input/mammals20.nwk reference/input/mammals20.boot.nwk";

#[test]
fn reference_supports() {
    for (column, option) in [(1, ""), (2, "--tbe")] {
        let found = sh(&format!("treesupport --precision 10 {option} {MAMMALS}")).ok();
        assert!(same_rooted(&found, &read("reference/input/mammals20.nwk"), 1e-12));
        let found = splits(&found);
        let all = found.keys().max_by_key(|side| side.len()).unwrap();
        for row in rows(&read("reference/expected/mammals20.support.tsv")) {
            let side = row[0].split(',').map(str::to_owned).collect();
            let label = &found.get(&side).unwrap_or_else(|| &found[&(all - &side)]).label;
            let expected: f64 = row[column].parse().unwrap();
            assert!((label.parse::<f64>().unwrap() / 100.0 - expected).abs() < 1e-10, "{row:?}");
        }
    }
}

#[test]
fn reference_consensus_trees() {
    let labels =
        |tree: &str| splits(tree).into_iter().map(|(side, b)| (side, b.label)).collect_vec();
    for rule in ["strict", "majority", "greedy"] {
        let found =
            sh(&format!("treesupport --consensus {rule} reference/input/mammals20.boot.nwk"));
        let expected = read(&format!("reference/expected/mammals20.{rule}.nwk"));
        assert_eq!(labels(&found.ok()), labels(&expected), "{rule}");
    }
}

#[test]
fn splits_count_once_whatever_the_root_of_a_replicate() {
    let command = "cd cases/tree/special; treesupport --tree support-reference.nwk";
    let found = sh(&format!("{command} < support-replicates.nwk")).ok();
    assert_eq!(found, "((A:1,B:1)75:1,(C:1,(D:1,E:1)50:1)75:1,F:1);\n");
    sh(&format!("{command} support-replicates-other-taxa.nwk")).refused(&[
        ":2:",
        "'Stranger'",
        "'E'",
    ]);
}

#[test]
fn identical_sequences_earn_no_support() {
    let tree = "((((A:0,B:0):0,C:0):0,D:0):1,E:1,(F:1,G:1):1e-6);\n";
    for (options, expected) in [
        ("", "((((A:0,B:0)0:0,C:0)0:0,D:0)100:1,E:1,(F:1,G:1)100:1e-6);\n"),
        ("--tbe --zero 1e-6", "((((A:0,B:0)0:0,C:0)0:0,D:0)100:1,E:1,(F:1,G:1)0:1e-6);\n"),
        ("--consensus greedy", "(A:0,B:0,C:0,D:0,(E:1,(F:1,G:1)100:1e-6)100:1);\n"),
    ] {
        assert_eq!(sh_with(&format!("treesupport {options}"), tree.repeat(3)).ok(), expected);
    }
}

#[test]
fn threads_change_no_byte() {
    for option in ["--tbe", "--consensus greedy"] {
        let run =
            |threads| sh(&format!("treesupport -j{threads} {option} {MAMMALS} {MAMMALS}")).ok();
        assert_eq!(run(1), run(4));
    }
}

#[test]
fn deep_ladders_are_handled() {
    let ladder = sh("awk -v tips=100000 -f cases/tree/special/caterpillar.awk").ok();
    let moved = ladder.replace("t1:", "x:").replace("t100000:", "t1:").replace("x:", "t100000:");
    let supports = sh_with("treesupport --tbe", format!("{ladder}{moved}")).ok();
    // Two moves undo the exchange, of the 100 that a side of 101 tips allows.
    assert!(supports.contains(",t101:1)98:1,"));
    let consensus =
        sh_with("treesupport --consensus greedy", format!("{moved}{ladder}{ladder}")).ok();
    assert_eq!(consensus.matches(")66.67:").count(), 100_000 - 3);
    let tied = sh_with("treesupport --consensus greedy", format!("{moved}{ladder}")).ok();
    assert_eq!(tied.matches(")50:").count(), 100_000 - 3);
}

#[test]
fn refusals() {
    for (arguments, word) in [
        ("support-reference.nwk", "no replicate"),
        ("--tree support-replicates.nwk support-replicates.nwk", "one reference"),
        ("--consensus strict support-replicates-other-taxa.nwk", "'Stranger'"),
        ("--zero nan support-replicates.nwk", "0 or more"),
        ("--zero -1 support-replicates.nwk", "0 or more"),
        ("--tbe --consensus strict support-replicates.nwk", "cannot be used"),
    ] {
        sh(&format!("cd cases/tree/special; treesupport {arguments}")).refused(&[word]);
    }
}

#[test]
fn identical_sequences_strung_out_on_cancelling_branches_earn_nothing() {
    let starts = [("a", "AAAA"), ("b", "AAAA"), ("c", "AAAA"), ("e", "CCAA"), ("f", "AACC")];
    let fasta =
        starts.map(|(name, start)| format!(">{name}\n{start}{}\n", "A".repeat(16))).concat();
    for option in ["", "--tbe"] {
        let tree = sh_with(&format!("seqdist -b 100 | nj | treesupport {option}"), &fasta).ok();
        assert_eq!(tree.matches(")0:").count(), 2, "{tree}");
    }
    let consensus = sh_with("seqdist -b 100 | nj | treesupport --consensus majority", &fasta).ok();
    assert_eq!(consensus.matches('(').count(), 1, "{consensus}");
}
