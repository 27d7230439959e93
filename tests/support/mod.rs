//! Running the tools, and finding the test data.

pub mod inference;
pub mod matrices;
pub mod trees;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What a finished command left behind.
#[derive(Debug)]
pub struct Run {
    pub command: String,
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The output of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:#?}");
        self.stdout
    }

    /// Asserts a clean refusal whose message holds each of `words`, and returns the message.
    #[track_caller]
    pub fn refused(self, words: &[&str]) -> String {
        assert_eq!((self.status, self.stdout.as_str()), (2, ""), "{self:#?}");
        assert!(!self.stderr.is_empty() && !self.stderr.contains("panicked"), "{self:#?}");
        for word in words {
            assert!(
                self.stderr.contains(word),
                "`{}` should say {word:?}: {}",
                self.command,
                self.stderr
            );
        }
        self.stderr
    }
}

/// Runs a bash pipeline in `tests/data` with the freshly built tools on `PATH`.
pub fn sh(command: &str) -> Run {
    sh_with(command, "")
}

/// As [`sh`], with `stdin` as standard input.
pub fn sh_with(command: &str, stdin: impl AsRef<[u8]>) -> Run {
    sh_in(&data(""), command, stdin)
}

/// As [`sh_with`], in `directory`.
pub fn sh_in(directory: &Path, command: &str, stdin: impl AsRef<[u8]>) -> Run {
    // This test binary lies in `deps`, below the tools.
    let test_binary = std::env::current_exe().unwrap();
    let tools = test_binary.ancestors().nth(2).unwrap();
    let mut child = Command::new("bash")
        .args(["-o", "pipefail", "-ec", command])
        .current_dir(directory)
        .env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
    let output = std::thread::scope(|scope| {
        // A tool that refuses its input need not read all of it.
        scope.spawn(move || pipe.write_all(stdin));
        child.wait_with_output().unwrap()
    });
    Run {
        command: command.to_owned(),
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// The path of a file under `tests/data`.
pub fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

/// The text of a file under `tests/data`.
pub fn read(path: &str) -> String {
    fs::read_to_string(data(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The files of a folder under `tests/data`, as paths that [`sh`] can use.
pub fn files_in(folder: &str) -> Vec<String> {
    let names = fs::read_dir(data(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let mut files: Vec<_> = names.map(|name| format!("{folder}/{}", name.display())).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

/// The rows below the header of tab-separated text that uses no quoting.
pub fn rows(table: &str) -> Vec<Vec<String>> {
    table.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// Checks that `tool` reads every file of `cases/KIND/same` as it reads `clean`, from a file and
/// from a pipe. `same` compares two outputs.
pub fn assert_reads_every_form(
    tool: &str,
    kind: &str,
    clean: &str,
    same: impl Fn(&str, &str) -> bool,
) {
    let expected = sh(&format!("{tool} cases/{kind}/{clean}")).ok();
    for file in files_in(&format!("cases/{kind}/same")) {
        for command in [format!("{tool} {file}"), format!("cat {file} | {tool}")] {
            let found = sh(&command).ok();
            assert!(same(&found, &expected), "{command}:\n{found}\nbut expected:\n{expected}");
        }
    }
}

/// Checks that `tool` refuses every file of `cases/KIND/refuse`, under a 2 GB cap, naming the file
/// and with the words of `refuse.tsv`.
pub fn assert_refuses_every_fault(tool: &str, kind: &str) {
    let faults = rows(&read(&format!("cases/{kind}/refuse.tsv")));
    assert_eq!(faults.len(), files_in(&format!("cases/{kind}/refuse")).len());
    for fault in faults {
        let words: Vec<&str> = fault[2].split(',').chain([fault[0].as_str()]).collect();
        sh(&format!("ulimit -v 2000000; {tool} cases/{kind}/refuse/{}", fault[0])).refused(&words);
    }
}
