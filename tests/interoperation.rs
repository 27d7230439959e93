//! Other programs read what we write, and we read what they write.
//!
//! These need Debian's `phylip`, `quicktree` and `r-cran-ape`: `cargo test -- --ignored`.

use crate::support::{rows, sh_in, sh_with};

/// Runs `script` in a scratch folder that holds `aln.fasta`: the example 16S sequences, with names
/// of nine letters at most for PHYLIP.
fn with_alignment(script: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let fasta = include_str!("../examples/data/rrna.fasta");
    let shorten = r#"awk '/^>/ { $0 = ">" substr($1, 2, 6) "_" ++n } 1' > aln.fasta"#;
    sh_in(scratch.path(), &format!("{shorten}\n{script}"), fasta).ok()
}

/// Asserts that two trees have the same splits, with lengths as near as five decimals allow.
#[track_caller]
fn assert_same_tree(two_trees: &str) {
    let table = sh_with("treecompare", two_trees).ok();
    let row = rows(&table).pop().unwrap();
    assert!(row[1] == "0" && row[4].parse::<f64>().unwrap() < 1e-4, "{table}");
}

#[test]
#[ignore = "needs PHYLIP"]
fn neighbor_reads_our_matrix_and_finds_our_tree() {
    let script =
        "seqdist aln.fasta > infile; echo Y | phylip neighbor > log; nj infile; cat outtree";
    assert_same_tree(&with_alignment(script));
}

#[test]
#[ignore = "needs QuickTree"]
fn quicktree_reads_our_matrix_and_finds_our_tree() {
    assert_same_tree(&with_alignment("seqdist aln.fasta > m.phy; nj m.phy; quicktree -in m m.phy"));
}

#[test]
#[ignore = "needs R with ape"]
fn ape_reads_our_matrix_and_our_tree() {
    let trees = with_alignment(
        r#"seqdist aln.fasta > m.phy; nj m.phy | tee ours.nwk
        Rscript -e 'library(ape)
            theirs <- nj(as.matrix(read.table("m.phy", skip = 1, row.names = 1)))
            stopifnot(dist.topo(theirs, read.tree("ours.nwk")) == 0)
            cat(write.tree(theirs))'"#,
    );
    assert_same_tree(&trees);
}

#[test]
#[ignore = "needs PHYLIP"]
fn we_read_what_dnadist_writes() {
    // Jukes-Cantor is two steps down its menu of models. It gives ambiguous bases a share of a
    // difference, so they are made gaps, which both skip.
    let to_phylip = r#"sed -i '/^>/!s/[^ACGT]/-/g' aln.fasta
        awk '/^>/ { name[++n] = substr($1, 2); next } { bases[n] = bases[n] $0 } END {
            print n, length(bases[1])
            for (i = 1; i <= n; i++) printf "%-10s%s\n", name[i], bases[i] }' aln.fasta > infile"#;
    for menu in [r"D\nD\nY\n", r"D\nD\nL\nY\n"] {
        let dnadist = format!("printf '{menu}' | phylip dnadist > log");
        let script = format!("{to_phylip}\n{dnadist}; seqdist infile | nj; nj outfile");
        assert_same_tree(&with_alignment(&script));
    }
}
