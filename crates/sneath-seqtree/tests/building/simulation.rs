//! Seeded trees, sequences that evolve along them, and the comparison of splits.

use std::collections::HashMap;
use std::hash::BuildHasher;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneath_seq::{Alignment, Distances, Model, Options};
use sneath_seqtree::Settings;
use sneath_tree::{Builder, NodeId, Tree};

pub type Random = ChaCha8Rng;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn exponential(mean: f64, random: &mut Random) -> f64 {
    -mean * (1.0 - random.random::<f64>()).ln()
}

/// With a `skew` of 1 every lineage is as likely to split; with more, the newest are likelier.
pub fn random_tree(
    tips: usize,
    skew: i32,
    random: &mut Random,
    length: impl Fn(&mut Random) -> f64,
) -> Tree {
    let mut builder = Builder::default();
    let mut living = vec![builder.node("")];
    while living.len() < tips {
        let younger = living.len() as f64 * random.random::<f64>().powi(skew);
        let parent = living.remove(living.len() - 1 - younger as usize);
        for _ in 0..2 {
            living.push(builder.node(""));
            builder.attach(parent, living[living.len() - 1], Some(length(random)));
        }
    }
    let mut tree = builder.finish(0);
    tree.tips().collect_vec().into_iter().for_each(|tip| tree.set_label(tip, &format!("t{tip}")));
    tree
}

/// Named DNA. Transitions are favoured, and rates among sites are exponential if `uneven`.
pub fn evolve(
    tree: &Tree,
    sites: usize,
    uneven: bool,
    random: &mut Random,
) -> Vec<(String, Vec<u8>)> {
    let rates = (0..sites).map(|_| if uneven { exponential(1.0, random) } else { 1.0 });
    let ends =
        rates.scan(0.0, |sum, rate| Some(std::mem::replace(sum, *sum + rate) + rate)).collect_vec();
    let mut states = vec![(0..sites).map(|_| random.random_range(0..4)).collect::<Vec<u8>>()];
    for (node, parent) in tree.branches() {
        let (mut own, mut at) = (states[parent].clone(), 0.0);
        loop {
            at += exponential(1.0 / tree.length(node).unwrap(), random);
            let Some(state) = own.get_mut(ends.partition_point(|&end| end < at)) else { break };
            *state ^= [1, 1, 2, 3][random.random_range(0..4)];
        }
        states.push(own);
    }
    let letters = |tip: NodeId| states[tip].iter().map(|&state| b"AGCT"[state as usize]).collect();
    tree.tips().map(|tip| (tree.label(tip).to_owned(), letters(tip))).collect()
}

pub fn measured(samples: &[(String, Vec<u8>)], model: Model) -> Distances {
    let (names, rows): (Vec<_>, Vec<_>) = samples.iter().cloned().unzip();
    let options = sneath_seqtree::suited(Options { model: Some(model), ..Options::default() });
    Distances::new(Alignment::from_sequences(&names, &rows, None).unwrap(), &options).unwrap()
}

pub fn built(samples: &[(String, Vec<u8>)], settings: Settings) -> Tree {
    sneath_seqtree::tree(&measured(samples, Model::Jc69), settings, None).unwrap()
}

/// The node below each split that parts two tips or more from two or more, by a hash of its tips.
pub fn splits(tree: &Tree) -> HashMap<u64, NodeId> {
    let (mut hashes, runs) = (vec![0; tree.nodes().len()], tree.tip_runs());
    for (node, parent) in tree.branches().rev() {
        if tree.is_tip(node) {
            hashes[node] = foldhash::quality::FixedState::default().hash_one(tree.label(node));
        }
        hashes[parent] ^= hashes[node];
    }
    let inner = tree.nodes().filter(|&node| (2..runs[0].len() - 1).contains(&runs[node].len()));
    inner.map(|node| (hashes[node].min(hashes[node] ^ hashes[0]), node)).collect()
}

/// The share of the splits of `truth` that `tree` lacks.
pub fn missed(truth: &Tree, tree: &Tree) -> f64 {
    let (wanted, found) = (splits(truth), splits(tree));
    wanted.keys().filter(|split| !found.contains_key(split)).count() as f64
        / wanted.len().max(1) as f64
}

#[track_caller]
pub fn assert_same_paths(truth: &Tree, tree: &Tree) {
    let [wanted, mut found] = [truth, tree].map(|tree| sneath_tree::path_lengths(tree).unwrap());
    assert_eq!(wanted.taxa.len(), found.taxa.len());
    let order = wanted.taxa.iter().map(|name| found.taxa.index_of(name).unwrap()).collect_vec();
    found.select(&order).unwrap();
    for (wanted, found) in wanted.distances.cells().iter().zip(found.distances.cells()) {
        assert!((wanted - found).abs() < 1e-8, "a path of {found} should be {wanted}");
    }
}
