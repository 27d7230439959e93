//! The reference rows and special cases that `nj` and `upgma` are both held to.

use super::trees::{same_rooted, same_unrooted};
use super::{read, rows, sh};

/// Whether `found` is `expected`, with its root if `command` is one that places a root.
fn same(command: &str, found: &str, expected: &str, tolerance: f64) -> bool {
    let rooted = command.contains("upgma") && !command.starts_with("upgma --farris");
    if rooted {
        same_rooted(found, expected, tolerance)
    } else {
        same_unrooted(found, expected, tolerance)
    }
}

/// Runs `command` on the input of each reference row whose description starts with `what`. Its
/// tree must be one of the expected file's lines.
#[track_caller]
pub fn assert_reference_trees(what: &str, command: &str) {
    let index = rows(&read("reference/index.tsv"));
    let matching: Vec<_> = index.iter().filter(|row| row[1].starts_with(what)).collect();
    assert!(!matching.is_empty(), "no reference row for {what}");
    for row in matching {
        let found = sh(&format!("{command} reference/{}", row[0])).ok();
        let (expected, tolerance) =
            (read(&format!("reference/{}", row[2])), row[4].parse().unwrap());
        let right = expected.lines().any(|tree| same(command, &found, tree, tolerance));
        assert!(right, "{command} {}:\n{found}but expected\n{expected}", row[0]);
    }
}

/// Runs `tool` on each special matrix listed for it, and compares the trees where they are given.
pub fn assert_special_matrices(tool: &str) {
    let mut compared = 0;
    for row in rows(&read("cases/matrix/special.tsv")).iter().filter(|row| row[1].contains(tool)) {
        let found = sh(&format!("{tool} cases/matrix/special/{}", row[0])).ok();
        if row[3].is_empty() {
            continue;
        }
        let expected: Vec<_> = row[3].split_inclusive("); ").map(str::trim).collect();
        let tolerance = if row[0].starts_with("tiny") { 1e-20 } else { 1e-10 };
        assert_eq!(found.lines().count(), expected.len(), "{}", row[0]);
        for (found, expected) in found.lines().zip(expected) {
            assert!(
                same(tool, found, expected, tolerance),
                "{}: {found} but expected {expected}",
                row[0]
            );
        }
        compared += 1;
    }
    assert!(compared > 0);
}

/// The special matrices whose outcome is given in words.
pub fn assert_degenerate_matrices(tool: &str) {
    let tree = |file: &str| sh(&format!("{tool} cases/matrix/special/{file}")).ok();
    assert_eq!([tree("one-taxon.phy"), tree("one-taxon.tsv")], ["Solo;\n"; 2]);
    assert!(same_unrooted(&tree("all-zero.tsv"), "(((A:0,B:0):0,C:0):0,D:0,E:0);", 0.0));
    assert!(same_unrooted(&tree("all-equal.phy"), "(((A:1,B:1):0,C:1):0,D:1,E:1);", 0.0));
    assert!(!tree("all-zero.tsv").contains('-'));
    assert_eq!(tree("ties-order-a.tsv"), tree("ties-order-b.tsv"));
    assert_eq!(tree("ties-order-a.tsv"), tree("ties-order-c.tsv"));
    for name in read("cases/matrix/special/names-300-characters.phy").lines().skip(1) {
        assert!(tree("names-300-characters.phy").contains(&name[..300]));
    }
}
