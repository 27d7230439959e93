//! The trees that workloads are made from.

use rand::RngExt;
use rand::seq::SliceRandom;
use sneath_tree::{Builder, NodeId, Tree};

use crate::random::{Random, exponential, gamma};

/// Lengths are whole numbers of millionths, so six decimals hold their sums exactly.
pub const UNITS: f64 = 1e6;

/// Substitutions a site from the root to the farthest tip of a birth tree. With unequal rates
/// among sites, the largest Jukes-Cantor distances then come to about 0.4.
const CLOCK_HEIGHT: f64 = 0.25;
const UNEQUAL_HEIGHT: f64 = 0.29;

/// The rates of branches have a coefficient of variation of one half.
const BRANCH_RATE_SHAPE: u32 = 4;

/// The name of taxon `index` (from 0) of `count`.
pub fn name(index: usize, count: usize) -> String {
    format!("s{:0width$}", index + 1, width = count.ilog10() as usize + 1)
}

/// Names the tips in random order, so that the order of rows says nothing of the tree, and
/// returns them by name.
pub fn name_tips(tree: &mut Tree, random: &mut Random) -> Vec<NodeId> {
    let mut tips: Vec<_> = tree.tips().collect();
    tips.shuffle(random);
    for (index, &tip) in tips.iter().enumerate() {
        tree.set_label(tip, &name(index, tips.len()));
    }
    tips
}

/// A uniform length up to `longest`, never zero.
pub fn random_length(longest: f64, random: &mut Random) -> f64 {
    (random.random::<f64>() * longest * UNITS).floor().max(1.0) / UNITS
}

/// A pure-birth (Yule) tree.
pub fn birth(tips: usize, clock: bool, random: &mut Random) -> Tree {
    split_lineages(tips, clock, random, |living, random| {
        living.swap_remove(random.random_range(0..living.len()))
    })
}

/// As [`birth`], but the younger a lineage is, the likelier it is to split.
pub fn unbalanced(tips: usize, clock: bool, random: &mut Random) -> Tree {
    split_lineages(tips, clock, random, |living, random| {
        let younger = living.len() as f64 * random.random::<f64>().powi(3);
        living.remove(living.len() - 1 - younger as usize)
    })
}

/// `choose` takes the next to split from the living lineages, to which new ones are appended.
fn split_lineages(
    tips: usize,
    clock: bool,
    random: &mut Random,
    choose: fn(&mut Vec<usize>, &mut Random) -> usize,
) -> Tree {
    let mut parents = vec![0; 3];
    let mut ends = vec![0.0; 2 * tips - 1];
    let mut living = vec![1, 2];
    let mut now = exponential(random) / 2.0;
    while living.len() < tips {
        let splitting = choose(&mut living, random);
        ends[splitting] = now;
        living.extend([parents.len(), parents.len() + 1]);
        parents.extend([splitting; 2]);
        now += exponential(random) / living.len() as f64;
    }
    living.iter().for_each(|&tip| ends[tip] = now);

    let mut depths = vec![0.0; parents.len()];
    for (node, &parent) in parents.iter().enumerate().skip(1) {
        let rate = if clock { 1.0 } else { gamma(BRANCH_RATE_SHAPE, random) };
        depths[node] = depths[parent] + rate * (ends[node] - ends[parent]);
    }
    let height = if clock { CLOCK_HEIGHT } else { UNEQUAL_HEIGHT };
    let scale = height * UNITS / depths.iter().copied().fold(0.0, f64::max);
    let units = |node: usize| (depths[node] * scale).round();
    let branches = parents.iter().enumerate().skip(1);
    assemble(branches.map(|(node, &parent)| (parent, (units(node) - units(parent)) / UNITS)))
}

/// An outbreak: each case is infected by a random earlier one, along a branch of `length`.
pub fn transmissions(cases: usize, length: f64, random: &mut Random) -> Tree {
    let sources: Vec<_> = (1..cases).map(|case| random.random_range(0..case)).collect();
    let mut spreaders = sources.clone();
    spreaders.sort_unstable();
    spreaders.dedup();
    // A case that infected others is an inner node, so its own sample hangs from it.
    let samples = spreaders.into_iter().map(|case| (case, 0.0));
    assemble(sources.into_iter().map(|source| (source, length)).chain(samples))
}

/// Every tip hangs from the root.
pub fn star(tips: usize, mut length: impl FnMut() -> f64) -> Tree {
    assemble((0..tips).map(|_| (0, length())))
}

/// Every inner node has a tip as one of its two children.
pub fn ladder(tips: usize, random: &mut Random) -> Tree {
    let rungs = (0..tips - 1).flat_map(|rung| [(2 * rung, 0.01), (2 * rung, 0.001)]);
    assemble(rungs.map(|(parent, longest)| (parent, random_length(longest, random))))
}

/// The tree whose root is node 0 and whose nodes 1, 2, … have these parents and lengths.
fn assemble(branches: impl Iterator<Item = (usize, f64)>) -> Tree {
    let mut builder = Builder::default();
    let root = builder.node("");
    for (parent, length) in branches {
        let node = builder.node("");
        builder.attach(parent, node, Some(length));
    }
    builder.finish(root)
}
