//! Random trees, and naive answers about them, for this crate's tests.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Builder, NodeId, Tree};

pub type Names = BTreeSet<String>;

pub fn cases(count: u64) -> impl Iterator<Item = ChaCha8Rng> {
    (0..count).map(ChaCha8Rng::seed_from_u64)
}

/// A tree on `t0`, `t1`… with polytomies, nodes of one child and lengths from `lengths`.
pub fn random_tree(rng: &mut ChaCha8Rng, tips: usize, lengths: &[f64]) -> Tree {
    let mut builder = Builder::default();
    let mut tops: Vec<usize> = (0..tips).map(|tip| builder.node(&format!("t{tip}"))).collect();
    let is_ladder = rng.random_bool(0.3);
    tops.shuffle(rng);
    while tops.len() > 1 {
        if !is_ladder {
            tops.shuffle(rng);
        }
        let children = [1, 2, 2, 2, 2, 2, 2, 3, 4][rng.random_range(0..9)].min(tops.len());
        let fork = builder.node("");
        for child in tops.split_off(tops.len() - children) {
            builder.attach(fork, child, Some(lengths[rng.random_range(0..lengths.len())]));
        }
        tops.push(fork);
    }
    builder.finish(tops[0])
}

/// The same tree with the names of a few pairs of tips exchanged.
pub fn disturbed(rng: &mut ChaCha8Rng, tree: &Tree, swaps: usize) -> Tree {
    let (mut tree, tips) = (tree.clone(), tree.tips().collect::<Vec<_>>());
    for _ in 0..swaps {
        let [a, b] = [(); 2].map(|()| tips[rng.random_range(0..tips.len())]);
        let names = [a, b].map(|tip| tree.label(tip).to_owned());
        tree.set_label(a, &names[1]);
        tree.set_label(b, &names[0]);
    }
    tree
}

pub fn clade(tree: &Tree, node: NodeId) -> Names {
    tree.subtree(node).filter(|&n| tree.is_tip(n)).map(|tip| tree.label(tip).to_owned()).collect()
}

/// The side without the least name; empty above the lowest fork that holds all tips.
pub fn split(tree: &Tree, node: NodeId) -> Names {
    let (all, side) = (clade(tree, Tree::ROOT), clade(tree, node));
    if side.first() == all.first() { &all - &side } else { side }
}

/// The length of each split.
pub fn splits(tree: &Tree) -> BTreeMap<Names, f64> {
    let mut lengths = BTreeMap::new();
    for node in tree.nodes() {
        *lengths.entry(split(tree, node)).or_default() += tree.length(node).unwrap_or(0.0);
    }
    lengths.remove(&Names::new());
    lengths
}

/// The nodes whose branches lie between two nodes.
pub fn path(tree: &Tree, a: NodeId, b: NodeId) -> impl Iterator<Item = NodeId> {
    tree.nodes().filter(move |&n| tree.subtree(n).contains(&a) != tree.subtree(n).contains(&b))
}

pub fn distance(tree: &Tree, a: NodeId, b: NodeId) -> f64 {
    path(tree, a, b).map(|node| tree.length(node).unwrap()).sum()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-9 * expected.abs().max(1.0),
        "{found} is not {expected}"
    );
}
