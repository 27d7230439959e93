//! Writing Newick.

use std::fmt;

use sneath_io::{nexus, number};

use super::could_be_decimals;
use crate::weight::Weight;
use crate::{NodeId, Tree};

/// Newick's own marks, and those at which readers that follow Nexus also end a name.
const PUNCTUATION: &[u8] = b"()[]':;,\"={}\\";

/// Appends `tree` as one line, with lengths to 12 significant digits.
pub fn write(out: &mut Vec<u8>, tree: &Tree) {
    if let Some(Weight::Before(weight)) = tree.traits.weight {
        out.extend_from_slice(format!("[&W {}] ", number::shortest(weight)).as_bytes());
    }
    for node in tree.nodes() {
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
    if let Some(Weight::After(weight)) = tree.traits.weight {
        out.extend_from_slice(format!("[{}]", number::shortest(weight)).as_bytes());
    }
    out.extend_from_slice(b";\n");
}

fn write_branch(out: &mut Vec<u8>, tree: &Tree, node: NodeId) {
    let label = tree.label(node);
    let is_ambiguous = tree.length(node).is_none() && could_be_decimals(out, label.as_bytes());
    // A lone tip starts its file, where `#NEXUS` or `>` would announce another form.
    let is_announcing = tree.is_tip(Tree::ROOT) && !label.starts_with(char::is_alphanumeric);
    let quoted_for = if is_ambiguous || is_announcing { label.as_bytes() } else { PUNCTUATION };
    nexus::write_word(out, label, quoted_for);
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
