//! What can be judged only once a whole tree has been parsed.

use foldhash::HashMap;
use sneath_error::{Error, Result};

use crate::weight::Weight;
use crate::{NodeId, Tree};

/// Refuses what is no tree, and reads the habits of particular programs.
pub fn settle(mut tree: Tree, weight: Option<Weight>) -> Result<Tree> {
    if let Some(node) = reticulation(&tree) {
        return Err(network(tree.label(node)));
    }
    if let Some(name) = tree.repeated_name() {
        return Err(Error::new(format!("duplicate name '{name}'")).help("each tip needs its own"));
    }
    tree.traits.has_numbered_nodes = tree.labels_count_nodes();
    tree.traits.weight = weight.or_else(|| take_final_weight(&mut tree));
    complete_root_branch(&mut tree);
    Ok(tree)
}

fn take_final_weight(tree: &mut Tree) -> Option<Weight> {
    let weight = Weight::after(tree.comment(Tree::ROOT)).filter(|_| !tree.is_tip(Tree::ROOT))?;
    tree.nodes[Tree::ROOT].comment = 0..0;
    Some(weight)
}

/// Clearcut writes an unrooted tree with a two-way top, and gives all of the branch that this cuts
/// to one side. The clade on the other side is then 0 from the top.
fn complete_root_branch(tree: &mut Tree) {
    let mut lacking = tree.nodes().skip(1).filter(|&node| tree.length(node).is_none());
    if let (Some(node), None) = (lacking.next(), lacking.next())
        && !tree.is_tip(node)
        && tree.other_half(node).is_some()
    {
        tree.set_length(node, Some(0.0));
    }
}

/// A node that extended Newick (Cardona, Rosselló and Valiente 2008) writes once for each of its
/// parents, under one tag. Tips such as `lane#3` and `run#3` only look alike.
fn reticulation(tree: &Tree) -> Option<NodeId> {
    memchr::memchr(b'#', tree.text.as_bytes())?;
    // For each tag: whether a tip has it, and whether a node has it that is no ordinary tip.
    let mut tags: HashMap<&str, [bool; 2]> = HashMap::default();
    tree.nodes().find(|&node| {
        let label = tree.label(node);
        let Some(tag) = hybrid_tag(label) else { return false };
        // Without a letter, `#1` is also how PAML marks branches.
        let is_lettered = !tag.as_bytes()[1].is_ascii_digit();
        let is_telling = !tree.is_tip(node) || (is_lettered && tag == label);
        let key = if is_lettered { tag } else { label };
        let (own, earlier) = ([tree.is_tip(node), is_telling], tags.get(key).copied());
        let both = earlier.map_or(own, |earlier| [0, 1].map(|fact| own[fact] || earlier[fact]));
        tags.insert(key, both);
        earlier.is_some() && both == [true; 2]
    })
}

/// The end of a label such as `#H1`, `x#LGT2` or `#3`.
pub fn hybrid_tag(label: &str) -> Option<&str> {
    let tag = &label[label.rfind('#')?..];
    let kind = tag[1..].trim_end_matches(|letter: char| letter.is_ascii_digit());
    (["", "H", "R", "LGT"].contains(&kind) && kind.len() + 1 < tag.len()).then_some(tag)
}

pub fn network(label: &str) -> Error {
    Error::new(format!("this is a network, not a tree: the node '{label}' has several parents"))
        .help("export one of the trees that it displays")
}
