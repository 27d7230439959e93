//! `treesupport`.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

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
    // Trees go to the threads in batches of 64 KB, so this makes a dozen.
    let replicates = read("reference/input/mammals20.boot.nwk");
    let trees = replicates.repeat(800_000 / replicates.len() + 1);
    for option in ["--tbe", "--consensus greedy", "--consensus strict", "-q --rooted"] {
        let run = |threads| sh_with(&format!("treesupport -j{threads} {option}"), &trees).ok();
        assert_eq!(run(1), run(4));
    }
}

#[test]
fn trees_count_by_their_weights() {
    let phylip = "((A,B),C,(D,E))[0.9000];\n((A,C),B,\n(D,E))[0.0600];\n((A,C),D,(B,E))[0.0400];\n";
    let paup =
        "[&U] [&W 45/50] ((A,B),C,(D,E)); [&w 3/50] ((A,C),B,(D,E)); [&W 1/25]((A,C),D,(B,E));";
    for trees in [&read("faults/tree-weights.nex"), phylip, paup] {
        for (command, expected) in [
            ("treesupport --consensus majority", "(A,B,(C,(D,E)96)90);"),
            ("treesupport --consensus 90", "(A,B,(C,(D,E)96)90);"),
            ("treesupport --consensus 90.01%", "(A,B,C,(D,E)96);"),
            ("reroot -g E | treeedit --ladderize | treesupport --consensus 95", "(A,B,C,(D,E)96);"),
            ("treesupport --tree <(echo '((A,B),C,(D,E));')", "((A,B)90,C,(D,E)96);"),
        ] {
            assert_eq!(sh_with(command, trees).ok().trim_end(), expected, "{command} on {trees}");
        }
        sh_with("treesupport", trees).refused(&["weight", "--tree"]);
    }
    let tied = "[&W 1/3] ((A,B),C,D);".repeat(3) + "((A,C),B,D);";
    assert_eq!(sh_with("treesupport --consensus majority", tied).ok(), "(A,B,C,D);\n");
    sh_with("treesupport --consensus strict", "[&W 0] (A,B,C);").refused(&["weight 0"]);
    sh_with("treesupport --consensus strict", "[&W -1] (A,B,C);").refused(&["stdin:1", "weight"]);
}

#[test]
fn rooted_trees_are_judged_by_their_clades() {
    let trees =
        "((A:1,B:1):1,(C:1,D:1):1);\n(((A:1,B:1):1,C:2):1,D:3);\n((C:1,D:1):3,(A:1,B:1):1);\n";
    for (options, expected) in [
        ("--rooted", "((A:1,B:1)100:1,(C:1,D:1)50:1);\n"),
        ("--rooted --consensus 60 --strip", "((A,B)100,(C,D)66.67);\n"),
        ("--rooted --consensus strict --strip", "((A,B)100,C,D);\n"),
        ("--consensus strict --strip", "(A,B,(C,D)100);\n"),
    ] {
        let options = options.replace("--strip", "| treeedit --strip lengths");
        let run = sh_with(&format!("treesupport {options}"), trees);
        assert_eq!(run.stderr, "");
        assert_eq!(run.ok(), expected, "{options}");
    }
    assert!(sh_with("reroot --unroot | treesupport --rooted", trees).stderr.contains("unrooted"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_strict_consensus_needs_no_memory_for_more_trees() {
    // Remembering their two million clades takes 300 MB.
    let command =
        "counttrees --random 2000 1000 | (ulimit -d 100000; treesupport -j1 --consensus strict)";
    assert_eq!(sh(command).ok().matches('(').count(), 1);
}

#[test]
fn one_far_taxon_takes_no_support_from_the_others() {
    let tree = "((A:1e-7,B:1e-7):1e-7,C:2e-7,(D:3e-7,E:9999999):1e-7);\n";
    assert_eq!(sh_with("treesupport", tree.repeat(2)).ok().matches(")100:").count(), 2);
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
        ("--consensus 49 support-replicates.nwk", "50 to 100"),
        ("--consensus 0.95 support-replicates.nwk", "50 to 100"),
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

#[test]
fn no_supported_branch_parts_identical_sequences_whatever_nj_is_told() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut pool = vec![b"ACGT".repeat(75)];
    while pool.len() < 80 {
        let mut child = pool[random.random_range(0..pool.len())].clone();
        for _ in 0..[0, 0, 1, 1, 2, 5][random.random_range(0..6)] {
            child[random.random_range(0..300)] = b"ACGT"[random.random_range(0..4)];
        }
        pool.push(child);
    }
    let fasta =
        pool.iter().enumerate().map(|(i, bases)| format!(">{i}\n{}\n", bases.escape_ascii()));
    let matrices = sh_with("seqdist -b 20", fasta.collect::<String>()).ok();
    let twins = (0..pool.len()).tuple_combinations().filter(|&(a, b)| pool[a] == pool[b]);
    let twins = twins.map(|(a, b)| [a.to_string(), b.to_string()]).collect_vec();
    let methods = ["", "-m bionj", "-m bme", "--compact"];
    for (method, negative) in methods.into_iter().cartesian_product(["keep", "zero"]) {
        for summary in ["", "--tbe", "--consensus greedy"] {
            let command = format!("nj {method} --negative {negative} | treesupport {summary}");
            let mut supported = splits(&sh_with(&command, &matrices).ok());
            supported.retain(|_, branch| !["", "0"].contains(&branch.label.as_str()));
            assert!(supported.len() > 10, "{command}");
            for (side, [a, b]) in supported.keys().cartesian_product(&twins) {
                assert_eq!(side.contains(a), side.contains(b), "{command} parts {a} and {b}");
            }
        }
    }
}
