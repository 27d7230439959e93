//! Writing Newick.

use std::fmt;
use std::ops::Range;

use itertools::Itertools;
use sneath_io::{nexus, number};
use sneath_machine::parallel::map_ordered;

use super::could_be_decimals;
use crate::weight::Weight;
use crate::{NodeId, Tree};

/// Newick's own marks, and those at which readers that follow Nexus also end a name.
const PUNCTUATION: &[u8] = b"()[]':;,\"={}\\";

/// A larger tree is written by several threads, in runs of about this many nodes.
const RUN_NODES: usize = 1 << 14;

/// Appends `tree` as one line, with lengths to 12 significant digits.
pub fn write(out: &mut Vec<u8>, tree: &Tree) {
    if let Some(Weight::Before(weight)) = tree.traits.weight {
        out.extend_from_slice(format!("[&W {}] ", number::shortest(weight)).as_bytes());
    }
    if tree.nodes().len() <= RUN_NODES {
        write_run(out, tree, tree.nodes());
    } else {
        let text = |run| {
            let mut text = Vec::new();
            write_run(&mut text, tree, run);
            Ok(text)
        };
        let append = |mut text: Vec<u8>| {
            out.append(&mut text);
            Ok(())
        };
        map_ordered(runs(tree).map(Ok), text, append).expect("neither step fails");
    }
    if let Some(Weight::After(weight)) = tree.traits.weight {
        out.extend_from_slice(format!("[{}]", number::shortest(weight)).as_bytes());
    }
    out.extend_from_slice(b";\n");
}

/// No run starts at a tip without a length, whose quotes depend on the text before it.
fn runs(tree: &Tree) -> impl Iterator<Item = Range<NodeId>> + Send {
    let end = tree.nodes().end;
    let can_start = |&node: &NodeId| !tree.is_tip(node) || tree.length(node).is_some();
    let next = move |&start: &NodeId| (start + RUN_NODES..end).find(can_start);
    std::iter::successors(Some(Tree::ROOT), next).chain([end]).tuple_windows().map(|(a, b)| a..b)
}

/// Opens each of `nodes`, and closes those that end with one of them.
fn write_run(out: &mut Vec<u8>, tree: &Tree, nodes: Range<NodeId>) {
    for node in nodes {
        if tree.parent(node).is_some_and(|parent| parent + 1 != node) {
            out.push(b',');
        }
        if !tree.is_tip(node) {
            out.push(b'(');
            continue;
        }
        write_branch(out, tree, node);
        for finished in
            tree.ancestors(node).take_while(|&above| tree.subtree(above).end == node + 1)
        {
            out.push(b')');
            write_branch(out, tree, finished);
        }
    }
}

fn write_label(out: &mut Vec<u8>, tree: &Tree, node: NodeId) {
    let label = tree.label(node);
    let is_ambiguous = tree.length(node).is_none() && could_be_decimals(out, label.as_bytes());
    // A lone tip starts its file, where `#NEXUS` or `>` would announce another form.
    let is_announcing = tree.is_tip(Tree::ROOT) && !label.starts_with(char::is_alphanumeric);
    if is_ambiguous || is_announcing {
        nexus::write_word(out, label, label.as_bytes());
    } else if label.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'))
    {
        out.extend_from_slice(label.as_bytes());
    } else {
        nexus::write_word(out, label, PUNCTUATION);
    }
}

fn write_branch(out: &mut Vec<u8>, tree: &Tree, node: NodeId) {
    write_label(out, tree, node);
    let comment = tree.comment(node);
    // BEAST's annotations stand before the length; NHX tags and RAxML's supports after it.
    let is_early = comment.starts_with("[&") && !comment.starts_with("[&&");
    let (early, late) = if is_early { (comment, "") } else { ("", comment) };
    out.extend_from_slice(early.as_bytes());
    if let Some(length) = tree.length(node) {
        out.push(b':');
        number::write_significant(out, length);
    }
    out.extend_from_slice(late.as_bytes());
}

impl fmt::Display for Tree {
    /// The tree as Newick, without a line end.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        write(&mut text, self);
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_join_to_the_text_of_one_pass() {
        // Numbers that follow a whole length need quotes, and the third cut would fall on one.
        let clades = (0..RUN_NODES).map(|n| format!("(a{n}:1,'{n}')"));
        let text = format!("({});", clades.format(","));
        let tree: Tree = text.parse().unwrap();
        assert!(runs(&tree).count() > 2 && tree.to_string() == text);
    }
}
