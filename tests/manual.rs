//! The manuals: `man/` is current, help is short, and every command that they show works.

#[path = "../crates/cli/manuals/files/mod.rs"]
mod files;

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use tempfile::TempDir;

use crate::support::{sh, sh_in};

const SCREEN_LINES: usize = 30;
const SCREEN_COLUMNS: usize = 100;
const PAGES: [&str; 7] = [
    "README.md",
    "docs/tutorial.md",
    "docs/migrating.md",
    "docs/formats/pairs.md",
    "docs/methods/clusters.md",
    "docs/methods/editing.md",
    "docs/methods/seqtree.md",
];

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A scratch copy of `examples/data`.
fn example_data() -> TempDir {
    let scratch = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(project("examples/data")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), scratch.path().join(entry.file_name())).unwrap();
    }
    scratch
}

#[test]
fn every_binary_has_a_manual() {
    let sources = fs::read_dir(project("crates/cli/bin")).unwrap().map(Result::unwrap);
    let binaries = sources.map(|source| source.file_name().into_string().unwrap());
    let documented = files::entries().into_iter().map(|entry| format!("{}.rs", entry.name));
    assert_eq!(documented.sorted().collect_vec(), binaries.sorted().collect_vec());
}

#[test]
fn man_is_current() {
    let files = files::all();
    for (name, text) in &files {
        let kept = fs::read_to_string(project("man").join(name)).unwrap_or_default();
        assert!(kept == *text, "man/{name} is stale; run `make man`");
    }
    let kept = sh_in(&project("man"), "find . -type f", "").ok();
    assert_eq!(kept.lines().count(), files.len(), "man/ holds other files too:\n{kept}");
}

#[test]
fn short_help_fits_one_screen() {
    for entry in files::entries() {
        let help = sh(&format!("COLUMNS={SCREEN_COLUMNS} {} -h", entry.name)).ok();
        assert!(help.lines().count() <= SCREEN_LINES, "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= SCREEN_COLUMNS), "{help}");
    }
}

#[test]
fn every_example_of_every_tool_runs() {
    for entry in files::entries() {
        assert!(!entry.examples.is_empty(), "{} has no examples", entry.name);
        let scratch = example_data();
        for (_, command) in entry.examples {
            sh_in(scratch.path(), command, "").ok();
        }
    }
}

#[test]
fn the_derived_example_data_are_current() {
    for (file, command) in [
        ("rrna.phy", "seqdist rrna.fasta"),
        ("rrna.nwk", "nj rrna.phy"),
        ("replicates.nwk", "seqdist --bootstrap 20 rrna.fasta | nj"),
        ("clusters.tsv", "seqdist -m count outbreak.fasta | distclust -t 2,5"),
    ] {
        sh_in(&project("examples/data"), &format!("{command} | cmp - {file}"), "").ok();
    }
}

/// An `sh` block must succeed. In a `console` block each `$ ` command must print, on its two
/// outputs together, the lines shown below it. Blocks of a page share one scratch folder, in which
/// `examples/data` is the folder itself.
#[test]
fn the_commands_in_the_docs_work() {
    for page in PAGES.map(project) {
        let scratch = example_data();
        sh_in(scratch.path(), "mkdir examples; ln -s .. examples/data", "").ok();
        for (language, block) in fenced_blocks(&fs::read_to_string(page).unwrap()) {
            match language {
                "sh" => drop(sh_in(scratch.path(), &block, "").ok()),
                "console" => check_session(scratch.path(), &block),
                _ => {}
            }
        }
    }
}

fn fenced_blocks(markdown: &str) -> Vec<(&str, String)> {
    let (mut lines, mut blocks) = (markdown.lines(), Vec::new());
    while let Some(language) = lines.find_map(|line| line.trim_start().strip_prefix("```")) {
        blocks.push((language, lines.by_ref().take_while(|line| line.trim() != "```").join("\n")));
    }
    blocks
}

/// A command may exit 1, as `ultracheck` does, or 2 to show a message: what it prints is the check.
fn check_session(directory: &Path, session: &str) {
    let tidy = |text: &str| text.trim_end().lines().map(str::trim_end).join("\n");
    for exchange in format!("\n{session}").split("\n$ ").skip(1) {
        let mut lines = exchange.lines();
        let command = lines.by_ref().take_while_inclusive(|l| l.ends_with(['\\', '|'])).join("\n");
        let run = sh_in(directory, &format!("exec 2>&1\n{command}"), "");
        let (printed, shown) = (tidy(&run.stdout), tidy(&lines.join("\n")));
        assert!(printed == shown, "`{command}` prints\n{printed}\nbut the docs show\n{shown}");
        assert!(run.status == 0 || !shown.is_empty(), "{run:#?}");
    }
}

#[test]
#[should_panic(expected = "but the docs show")]
fn a_session_that_shows_other_output_fails() {
    let blocks = fenced_blocks("text\n```console\n$ echo a |\n  cat\na\n$ echo b\nc\n```\n");
    check_session(&project(""), &blocks[0].1);
}
