//! Writing Newick.

use std::fmt;

use sneath_io::{nexus, number};

use crate::{NodeId, Tree};

const PUNCTUATION: &[u8] = b"()[]':;,\"";

/// Appends `tree` as one line, with lengths to 12 significant digits.
pub fn write(out: &mut Vec<u8>, tree: &Tree) {
    for node in tree.nodes() {
        if tree.parent(node).is_some_and(|parent| parent + 1 != node) {
            out.push(b',');
        }
        if !tree.is_tip(node) {
            out.push(b'(');
            continue;
        }
        write_branch(out, tree, node);
        let ancestors = std::iter::successors(tree.parent(node), |&above| tree.parent(above));
        for finished in ancestors.take_while(|&above| tree.subtree(above).end == node + 1) {
            out.push(b')');
            write_branch(out, tree, finished);
        }
    }
    out.extend_from_slice(b";\n");
}

fn write_branch(out: &mut Vec<u8>, tree: &Tree, node: NodeId) {
    nexus::write_word(out, tree.label(node), PUNCTUATION);
    if let Some(length) = tree.length(node) {
        out.push(b':');
        number::write_significant(out, length);
    }
    out.extend_from_slice(tree.comment(node).as_bytes());
}

impl fmt::Display for Tree {
    /// The tree as Newick, without a line end.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        write(&mut text, self);
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}
