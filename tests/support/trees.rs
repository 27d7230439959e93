//! Comparing Newick texts by their splits. Naive on purpose, and shares no code with the tools.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::str::Chars;

pub type Names = BTreeSet<String>;

/// What lies on the branch above a clade, or across a split.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Branch {
    pub length: Option<f64>,
    /// Empty for a tip.
    pub label: String,
}

/// The same clades, with lengths within `tolerance`.
pub fn same_rooted(found: &str, expected: &str, tolerance: f64) -> bool {
    same(&clades(found), &clades(expected), tolerance, false)
}

/// The same splits, with lengths within `tolerance`.
pub fn same_unrooted(found: &str, expected: &str, tolerance: f64) -> bool {
    same(&splits(found), &splits(expected), tolerance, false)
}

/// As [`same_rooted`], and with the same inner labels.
pub fn same_rooted_with_labels(found: &str, expected: &str, tolerance: f64) -> bool {
    same(&clades(found), &clades(expected), tolerance, true)
}

/// As [`same_unrooted`], and with the same inner labels.
pub fn same_unrooted_with_labels(found: &str, expected: &str, tolerance: f64) -> bool {
    same(&splits(found), &splits(expected), tolerance, true)
}

/// The branch above each set of tips, single tips included. The set of all has an empty one.
pub fn clades(newick: &str) -> BTreeMap<Names, Branch> {
    let mut text = newick.trim().chars().peekable();
    let mut clades = BTreeMap::new();
    let all = subtree(&mut text, &mut clades);
    assert_eq!(text.collect::<String>(), ";", "not one tree: {newick}");
    clades.insert(all, Branch::default());
    clades
}

/// As [`clades`], for the unrooted tree: a split is keyed by its side without the least name.
pub fn splits(newick: &str) -> BTreeMap<Names, Branch> {
    let clades = clades(newick);
    let all: Names = clades.keys().flatten().cloned().collect();
    let mut splits = BTreeMap::new();
    for (clade, branch) in clades {
        let turned = clade != all && clade.first() == all.first();
        add(&mut splits, if turned { &all - &clade } else { clade }, branch);
    }
    splits
}

/// Each tip's distance from the root.
pub fn depths(newick: &str) -> BTreeMap<String, f64> {
    let mut depths = BTreeMap::new();
    for (clade, branch) in clades(newick) {
        for name in clade {
            *depths.entry(name).or_default() += branch.length.unwrap_or(0.0);
        }
    }
    depths
}

fn same(
    found: &BTreeMap<Names, Branch>,
    expected: &BTreeMap<Names, Branch>,
    tolerance: f64,
    labels: bool,
) -> bool {
    let alike = |(a, b): (&Branch, &Branch)| {
        let close = match (a.length, b.length) {
            (Some(a), Some(b)) => (a - b).abs() <= tolerance,
            (a, b) => a == b,
        };
        close && (!labels || a.label == b.label)
    };
    found.keys().eq(expected.keys()) && found.values().zip(expected.values()).all(alike)
}

/// Branches that part the same tips are one branch.
fn add(branches: &mut BTreeMap<Names, Branch>, side: Names, branch: Branch) {
    let sum = branches.entry(side).or_default();
    sum.length = [sum.length, branch.length].into_iter().flatten().reduce(|a, b| a + b);
    if sum.label.is_empty() {
        sum.label = branch.label;
    }
}

fn subtree(text: &mut Peekable<Chars>, clades: &mut BTreeMap<Names, Branch>) -> Names {
    let mut names = Names::new();
    if text.next_if_eq(&'(').is_some() {
        names = subtree(text, clades);
        while text.next_if_eq(&',').is_some() {
            let more = subtree(text, clades);
            assert!(names.is_disjoint(&more), "a name is repeated among {more:?}");
            names.extend(more);
        }
        assert_eq!(text.next(), Some(')'));
    }
    let mut label = word(text);
    if names.is_empty() {
        assert!(!label.is_empty(), "a tip has no name");
        names.insert(std::mem::take(&mut label));
    }
    let length = text.next_if_eq(&':').map(|_| word(text).parse().unwrap());
    add(clades, names.clone(), Branch { length, label });
    names
}

/// A label or length, without its quotes and comments.
fn word(text: &mut Peekable<Chars>) -> String {
    let (mut word, mut quoted) = (String::new(), false);
    while let Some(c) = text.next_if(|&c| quoted || !"(),:;".contains(c)) {
        match c {
            '\'' if quoted && text.next_if_eq(&'\'').is_some() => word.push(c),
            '\'' => quoted = !quoted,
            '[' if !quoted => assert!(text.any(|c| c == ']')),
            _ if quoted || !c.is_whitespace() => word.push(c),
            _ => {}
        }
    }
    word
}

#[test]
fn comparisons_tell_roots_lengths_labels_and_names_apart() {
    let tree = "((A:1,B:2)90:1,(C:1,'D d':3)90:2);";
    let moved = "((B:2,A:1)80:3,C:1,'D d':3);";
    assert!(same_rooted_with_labels(tree, "(('D d':3,C:1)90:2,(A:1[x],B:2)90:1):7;", 0.0));
    assert!(same_unrooted(tree, moved, 0.0) && !same_rooted(tree, moved, 1.0));
    assert!(!same_unrooted_with_labels(tree, moved, 0.0));
    assert!(!same_unrooted(tree, "((B:2,A:1):3.1,C:1,'D d':3);", 0.01));
    assert!(!same_unrooted(tree, "((C:1,A:1):3,B:2,'D d':3);", 9.0));
    assert!(!same_unrooted("(A,B,C);", "(X,B,C);", 0.0));
    assert_eq!(depths(tree)["D d"], 5.0);
}
