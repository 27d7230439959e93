//! No result is lost, and none that is partial passes for whole.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::{Run, data, sh, sh_in, sh_with};

const TREE: &str = "(a:0.5,b:0.5);\n";

/// Runs `script` in a scratch folder that holds the matrix `m`.
fn in_scratch(script: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("m"), "2\na\nb 1\n").unwrap();
    sh_in(folder.path(), script, "")
}

#[test]
#[cfg(target_os = "linux")]
fn a_link_to_an_open_descriptor_is_written_through() {
    let script = "ln -s /proc/self/fd/1 out; ln -s /proc/self/fd fds; echo kept > log
        for run in 1 2; do nj m -o out; done >> log
        { echo before >&3; nj m -o fds/3; echo after >&3; } 3> third
        test -L out; cat log third";
    assert_eq!(in_scratch(script).ok(), format!("kept\n{TREE}{TREE}before\n{TREE}after\n"));
}

#[test]
fn no_link_is_replaced() {
    let script = "mkdir sub; ln -s ../new sub/dangling; nj m -o sub/dangling; test -L sub/dangling
        seq 100 > one; ln one two; nj m -o one; cat new two";
    assert_eq!(in_scratch(script).ok(), TREE.repeat(2));
    in_scratch("ln -s x y; ln -s y x; nj m -o x").refused(&["circle"]);
}

#[test]
fn what_cannot_be_written_is_refused_and_kept() {
    let run = in_scratch("echo kept > t; chmod 444 t; nj m -o t || echo $?; cat t");
    assert_eq!(run.stdout, "2\nkept\n");
    for path in ["absent/t", "folder/", "."] {
        in_scratch(&format!("nj m -o {path}")).refused(&[path, "cannot write"]);
    }
}

#[test]
fn a_killed_tool_leaves_no_file() {
    // The pipe opens only once the tool, which makes its output first, has begun to read.
    let script = "mkfifo in; for signal in TERM KILL; do
        nj in -o t & exec 3> in; kill -$signal $!; wait $! || true; exec 3>&-; done; ls -A";
    assert_eq!(in_scratch(script).ok(), "in\nm\n");
}

/// All that an endless `tool` has sent when it is killed after `bytes` have been taken from it.
fn killed(tool: &str, arguments: &str, bytes: u64) -> Vec<u8> {
    let mut child = Command::new(tool)
        .args(arguments.split(' '))
        .current_dir(data(""))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut pipe, mut sent) = (child.stdout.take().unwrap(), Vec::new());
    pipe.by_ref().take(bytes).read_to_end(&mut sent).unwrap();
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None, "{tool} {arguments} ended by itself");
    pipe.read_to_end(&mut sent).unwrap();
    sent
}

#[test]
fn what_a_killed_tool_has_sent_is_refused() {
    let seqdist = |options| {
        let arguments = format!("-q -b 1000000 {options} reference/input/mammals8.fasta");
        (env!("CARGO_BIN_EXE_seqdist"), arguments, "distconv")
    };
    let formats = ["phylip", "lower", "tsv", "csv", "long", "nexus"];
    let trees = (env!("CARGO_BIN_EXE_counttrees"), "--random 1000000 9".into(), "treesupport");
    let runs = formats.map(|format| seqdist(format!("-O {format}"))).into_iter().chain([trees]);
    for (tool, arguments, next) in runs {
        for bytes in [1, 70_000, 300_000] {
            let sent = killed(tool, &arguments, bytes);
            assert_ne!(sent.last(), Some(&b'\n'));
            sh_with(&format!("{next} > /dev/null"), sent).refused(&["stdin:"]);
        }
    }
}

#[test]
fn a_list_that_a_killed_tool_could_have_left_is_refused() {
    let drop = |list: &str| in_scratch(&format!("distconv --ignore-absent --drop <({list}) m"));
    drop("seq 1000 | head -c 2999").refused(&["middle of a line"]);
    drop("true").refused(&["no list"]);
    for whole in ["seq 1000", "printf 'x\\ny'", "echo"] {
        assert!(drop(whole).ok().starts_with("    2\n"));
    }
}

#[test]
fn a_no_is_never_exit_0_although_nobody_reads_it() {
    // The verdicts of the first fill more than a buffer before the one that fails.
    let script = r"mkfifo in; printf '3\na\nb 1\nc 2 3\n' > no
        for yeses in 0 5000; do
            { awk -v n=$yeses 'BEGIN { while (n--) print 2 RS 0 RS 1, 1 }'; cat no; } > both
            { ultracheck -q in || echo $? >&3; } | { exec <&-; cat both > in; }
        done 3>&1";
    assert_eq!(in_scratch(script).ok(), "1\n1\n");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_the_system_refuses_is_exit_2() {
    sh(r"ulimit -v 150000; distconv -j 1 < <(echo 3; yes 1 | head -c 60000000 | tr '\n' ' '; echo)")
        .refused(&["distconv: out of memory"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    for command in [
        r"nj $'no\e[2Jfile'",
        r"nj -o $'no\e[2J/file' faults/cut.phy",
        r"nj $'--no\e[2J\xc2\x9b'",
        r"printf '2\na\xc2\x9b2J\nb -3\n' | nj",
        r"printf '#NEXUS begin \e[2J]; x;' | nj",
    ] {
        let message = sh(command).refused(&[]);
        assert!(!message.contains(|c: char| c.is_control() && c != '\n'), "{message:?}");
    }
}
