//! Edits and consensus trees beside those of ape.
//!
//! These need Debian's `r-cran-ape`: `cargo test -- --ignored`.

use crate::support::sh_in;
use crate::support::trees::{same_rooted, same_rooted_with_labels, same_unrooted};

/// Runs R code that prints trees, then a command that should print the same, and pairs them.
fn theirs_and_ours(code: &str, command: &str) -> Vec<(String, String)> {
    let folder = tempfile::tempdir().unwrap();
    let start = "library(ape); set.seed(1); say <- function(t) writeLines(write.tree(t))";
    let theirs = sh_in(folder.path(), "Rscript -", format!("{start}\n{code}\n")).ok();
    let ours = sh_in(folder.path(), command, "").ok();
    assert!(!theirs.is_empty() && theirs.lines().count() == ours.lines().count(), "{ours}");
    theirs.lines().zip(ours.lines()).map(|(a, b)| (a.to_owned(), b.to_owned())).collect()
}

#[test]
#[ignore = "needs R with ape"]
fn interoperation_of_pruning_clades_and_collapsing() {
    let code = r#"for (i in 1:20) {
        t <- rtree(10 * i); t$node.label <- c("", sample(100, t$Nnode - 1, replace = TRUE))
        names <- sample(t$tip.label, 4 * i); pair <- names[1:2]
        write.tree(t, paste0(i, ".nwk")); writeLines(names, paste0(i, ".txt"))
        say(keep.tip(t, names)); say(drop.tip(t, names)); say(extract.clade(t, getMRCA(t, pair)))
        say(di2multi(t, tol = 0.3, tip2root = TRUE))
    }"#;
    let command = "for i in $(seq 20); do
        treeedit --keep $i.txt $i.nwk; treeedit --drop $i.txt $i.nwk
        treeedit --clade $(head -2 $i.txt | paste -sd,) $i.nwk; treeedit --collapse-length 0.3 $i.nwk
    done";
    for (number, (theirs, ours)) in theirs_and_ours(code, command).iter().enumerate() {
        let same = if number % 4 == 3 { same_rooted } else { same_rooted_with_labels };
        assert!(same(ours, theirs, 1e-8), "tree {number}:\n{ours}\n{theirs}");
    }
}

#[test]
#[ignore = "needs R with ape"]
fn interoperation_of_consensus_rules() {
    let code = r#"t <- rtree(30, br = NULL)
        trees <- lapply(1:41, function(i) {
            pair <- sample(30, 2); t$tip.label[pair] <- t$tip.label[rev(pair)]; t
        })
        class(trees) <- "multiPhylo"; write.tree(trees, "trees.nwk")
        for (rooted in c(TRUE, FALSE)) for (p in c(0.5, 0.7, 0.85, 1)) {
            say(consensus(trees, p = p, rooted = rooted))
        }"#;
    let command = "for view in --rooted ''; do for percent in 50 70 85 100; do
        treesupport $view --consensus $percent trees.nwk
    done; done";
    for (number, (theirs, ours)) in theirs_and_ours(code, command).iter().enumerate() {
        let same = if number < 4 { same_rooted } else { same_unrooted };
        assert!(same(ours, theirs, 0.0), "tree {number}:\n{ours}\n{theirs}");
    }
}
