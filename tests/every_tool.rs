//! What all tools promise: output files, exit statuses, closed pipes and the same bytes anywhere.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneath_machine::simd;

use crate::support::{data, sh, sh_in, sh_with};

/// Each tool with what it needs to succeed, and a file that it reads.
const TOOLS: [(&str, &str); 13] = [
    ("counttrees", "reference/input/example4.tsv"),
    ("distclust -t 1", "reference/input/example4.tsv"),
    ("distconv", "reference/input/example4.tsv"),
    ("nj", "reference/input/example4.tsv"),
    ("reroot", "reference/input/mammals20.nwk"),
    ("seqdist", "reference/input/mammals8.fasta"),
    ("seqtree", "reference/input/mammals8.fasta"),
    ("treecompare", "reference/input/compare5.nwk"),
    ("treedraw", "reference/input/mammals20.nwk"),
    ("treeedit", "reference/input/mammals20.nwk"),
    ("treesupport", "reference/input/mammals20.boot.nwk"),
    ("ultracheck", "reference/input/ultrametric12.tsv"),
    ("upgma", "reference/input/example4.tsv"),
];

/// Related sequences with gaps, enough of them for every threaded and vector path.
fn alignment(sequences: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut pool = vec![b"ACGT".repeat(75)];
    while pool.len() < sequences {
        let mut child = pool[random.random_range(0..pool.len())].clone();
        for _ in 0..random.random_range(0..4) {
            child[random.random_range(0..300)] = b"ACGTACGT-"[random.random_range(0..9)];
        }
        pool.push(child);
    }
    pool.iter().enumerate().map(|(i, bases)| format!(">s{i}\n{}\n", bases.escape_ascii())).collect()
}

#[test]
fn a_file_gets_what_standard_output_would_and_a_failure_leaves_it_whole() {
    let folder = tempfile::tempdir().unwrap();
    let result = folder.path().join("result");
    for (tool, file) in TOOLS {
        let expected = sh(&format!("{tool} < {file}")).ok();
        assert_eq!(sh(&format!("{tool} -o {} < {file}", result.display())).ok(), "");
        sh_with(&format!("{tool} -o {}", result.display()), "not data\n").refused(&["stdin"]);
        assert_eq!(fs::read_to_string(&result).unwrap(), expected, "{tool}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "{tool} left a file behind");
    }
}

#[test]
fn replacing_a_file_keeps_its_links_and_permissions_even_if_it_is_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("target");
    fs::copy(data("reference/input/example4.tsv"), &target).unwrap();
    let command = "chmod 600 target; ln -s target link; nj link -o link; test -L link; cat target";
    assert_eq!(sh_in(folder.path(), command, "").ok(), sh("nj reference/input/example4.tsv").ok());
    assert_eq!(fs::metadata(target).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure() {
    for (tool, file) in TOOLS {
        sh(&format!("{tool} < {file} > /dev/full")).refused(&["cannot write"]);
        sh(&format!("{tool} < {file} -o /dev/full")).refused(&["/dev/full", "cannot write"]);
    }
}

#[test]
fn empty_input_and_bad_usage_are_refused() {
    for (tool, _) in TOOLS {
        sh_with(tool, "").refused(&["stdin"]);
        sh(&format!("{tool} --no-such-option")).refused(&["--no-such-option"]);
        sh(&format!("{tool} -j 0")).refused(&["--threads"]);
        assert!(sh(&format!("{tool} --version")).ok().contains(env!("CARGO_PKG_VERSION")));
    }
}

#[test]
fn input_of_the_wrong_kind_is_pointed_to_its_tool() {
    sh("nj reference/input/mammals8.fasta").refused(&["alignment", "seqdist"]);
    sh("seqdist reference/input/mammals20.nwk").refused(&["tree", "reroot"]);
    sh("reroot cases/matrix/same/phylip-square.phy").refused(&["matrix", "nj"]);
    sh("nj no-such-file").refused(&["nj: no-such-file: "]);
}

#[test]
fn a_closed_pipe_ends_a_tool_quietly() {
    let run = sh_with("seqdist | head -c 1 > /dev/null", alignment(600));
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}

#[test]
fn a_failure_midway_fails_the_next_filter_too() {
    let fasta = alignment(300);
    for format in ["phylip", "lower", "tsv", "csv", "long", "nexus"] {
        let command = format!(
            "set +o pipefail; seqdist -O {format} - cases/alignment/refuse/empty.fasta | nj"
        );
        sh_with(&command, &fasta).refused(&["seqdist: ", "nj: "]);
    }
    let trees = "(A:1,B:2,C:3);\n".repeat(20_000) + "(A,B";
    sh_with("set +o pipefail; reroot | treesupport", trees).refused(&["reroot: ", "treesupport: "]);
}

#[test]
fn the_bytes_are_the_same_for_every_vector_level_and_thread_count() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("fasta"), alignment(1600)).unwrap();
    let results = |level: &str, threads: usize| {
        let script = format!(
            "export {}={level}; seqdist -j {threads} fasta > matrix; cksum < matrix
             for tool in nj 'nj -m bionj' 'nj --compact' upgma; do $tool -j {threads} matrix; done",
            simd::LEVEL_VARIABLE
        );
        sh_in(folder.path(), &script, "").ok()
    };
    let expected = results("portable", 1);
    for (threads, (level, _)) in (2..).zip(&simd::levels()[1..]) {
        assert!(results(level, threads) == expected, "{level} on {threads} threads");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_matrix_too_big_for_memory_is_refused_with_what_would_fit() {
    let script = "ulimit -v 1000000; seqdist -m count -O lower | nj";
    let fasta: String = (0..30_000).map(|i| format!(">s{i}\nACGT\n")).collect();
    sh_with(script, fasta).refused(&["30000 taxa need 3.6 GB", "--compact", "seqtree"]);
}
