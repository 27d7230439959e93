//! The use of threads and memory, which all tools share.
#![cfg(target_os = "linux")]

use std::fs;

use crate::support::{Run, sh, sh_in};

/// Runs `script` beside a file called `matrix`, with `holes` pairs missing among its `taxa`.
fn beside_matrix(taxa: usize, holes: usize, script: &str) -> Run {
    let cell = |i: usize, j: usize| match j == 0 && i <= holes {
        true => " NA".to_owned(),
        false => format!(" {}", 1000 + i - j + (i * j) % 97),
    };
    let row = |i| format!("t{i}{}\n", (0..i).map(|j| cell(i, j)).collect::<String>());
    let folder = tempfile::tempdir().unwrap();
    let rows: String = (0..taxa).map(row).collect();
    fs::write(folder.path().join("matrix"), format!("{taxa}\n{rows}")).unwrap();
    sh_in(folder.path(), script, "")
}

/// The threads of `tool` while it waits for more input. They last as long as the process.
fn threads_of(tool: &str, taxa: usize) -> usize {
    let script = format!(
        "mkfifo in; {tool} <in >/dev/null & tool=$!; exec 3>in
         cat matrix matrix matrix >&3; ls /proc/$tool/task | wc -l
         exec 3>&-; wait $tool"
    );
    beside_matrix(taxa, 0, &script).ok().trim().parse().unwrap()
}

#[test]
fn a_tool_has_about_as_many_threads_as_it_is_given_and_one_for_small_input() {
    for (threads, most) in [(1, 1), (4, 5), (64, 65)] {
        let found = threads_of(&format!("nj -m bme -j {threads}"), 700);
        assert!((threads.min(2)..=most).contains(&found), "{found} threads at -j {threads}");
    }
    let script = "mkfifo in; nj -j 64 <in >/dev/null & exec 3>in
                  cat matrix >&3; ls /proc/$!/task | wc -l; exec 3>&-; wait $!";
    assert_eq!(beside_matrix(20, 0, script).ok(), "1\n");
}

#[test]
fn threads_that_have_no_room_are_done_without() {
    let script = "cat matrix matrix >two; nj -j 1 two >expected
        (ulimit -v 2000000; RAYON_NUM_THREADS=32 MALLOC_ARENA_MAX=256 nj -j 64 two) | cmp - expected
        (ulimit -v 200000; nj -j 64 two) | cmp - expected
        (ulimit -v 2000000; RUST_MIN_STACK=4000000000 nj -j 64 two) | cmp - expected";
    beside_matrix(1600, 0, script).ok();
}

#[test]
fn tables_that_would_not_fit_are_refused_unless_there_is_said_to_be_more_memory() {
    let refusal = ["2000 taxa needs 48 MB", "--memory"];
    beside_matrix(2000, 0, "nj -j 1 -m bme --memory 50M matrix").refused(&refusal);
    let refusal = ["2000 taxa needs 40 MB", "--memory"];
    beside_matrix(2000, 1500, "nj -j 1 --missing -m bionj --memory 50M matrix").refused(&refusal);
    beside_matrix(2000, 0, "upgma --memory 10M matrix").refused(&["16 MB", "--compact needs 8 MB"]);
    beside_matrix(2000, 0, "upgma --memory 1G matrix").ok();
    sh("nj --memory 64 reference/input/example4.tsv").refused(&["--memory", "64G"]);
}

#[test]
fn matrices_take_turns_where_memory_holds_only_one() {
    let script = "cat matrix matrix matrix | upgma -j 4 --memory 85M | uniq -c | cut -c 1-8";
    assert_eq!(beside_matrix(3500, 0, script).ok().trim(), "3");
}
