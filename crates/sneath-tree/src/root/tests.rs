use itertools::Itertools;
use rand::RngExt;

use super::*;
use crate::testing::*;

const UNEVEN: &[f64] = &[0.11, 0.237, 1.0 / 3.0, 0.6913, 1.9, 3.13, 0.019];
const TIED: &[f64] = &[0.0, 1.0, 1.0, 2.0];
const NEGATIVE: &[f64] = &[-0.3, 0.0, 0.4, 1.0 / 7.0, 1.3, 2.0];

type Method = fn(Tree) -> Tree;

const METHODS: [Method; 3] =
    [|tree| midpoint(tree).unwrap(), |tree| minvar(tree).unwrap(), |tree| mad(tree, None).unwrap()];

fn trees(lengths: &[f64]) -> impl Iterator<Item = Tree> {
    cases(120).enumerate().map(|(case, mut rng)| random_tree(&mut rng, 2 + case % 22, lengths))
}

/// A number for the split that the branch above `node` makes.
fn split_number(tree: &Tree, node: NodeId) -> String {
    let bit = |name: &String| 1 << name[1..].parse::<u32>().unwrap();
    split(tree, node).iter().map(bit).sum::<u32>().to_string()
}

/// Each inner branch has the number of its split as its support.
fn with_splits_as_labels(mut tree: Tree) -> Tree {
    for node in tree.nodes().skip(1) {
        if !tree.is_tip(node) {
            tree.set_label(node, &split_number(&tree, node));
        }
    }
    tree
}

fn assert_same_unrooted(found: &Tree, original: &Tree) {
    let (lengths, expected) = (splits(found), splits(original));
    assert!(lengths.keys().eq(expected.keys()), "{found} from {original}");
    lengths.values().zip(expected.values()).for_each(|(&a, &b)| assert_close(a, b));
    let tips = found.tips().count();
    for node in found.nodes().filter(|&node| (2..tips - 1).contains(&clade(found, node).len())) {
        assert_eq!(found.label(node), split_number(found, node));
    }
}

/// The greatest depth, the variance of the depths, and the summed ancestor deviation.
fn scores(tree: &Tree) -> [f64; 3] {
    let depths = tree.tips().map(|tip| (tip, distance(tree, Tree::ROOT, tip))).collect_vec();
    let mean = depths.iter().map(|(_, depth)| depth).sum::<f64>() / depths.len() as f64;
    let deviations = depths.iter().tuple_combinations().map(|(&(a, to_a), &(b, to_b))| {
        let between = distance(tree, a, b);
        if between.abs() < 1e-12 { 0.0 } else { ((to_a - to_b) / between).powi(2) }
    });
    let greatest = depths.iter().map(|&(_, depth)| depth).fold(f64::MIN, f64::max);
    [greatest, depths.iter().map(|(_, depth)| (depth - mean).powi(2)).sum(), deviations.sum()]
}

#[test]
fn every_rooting_keeps_lengths_and_labels_with_their_splits() {
    for tree in trees(NEGATIVE).map(with_splits_as_labels) {
        let all = everywhere(tree.clone()).collect_vec();
        assert_eq!(all.iter().map(|tree| split(tree, FIRST)).unique().count(), splits(&tree).len());
        assert_eq!(all.len(), splits(&tree).len());
        let optimal = METHODS.map(|method| method(tree.clone()));
        for rooted in all.iter().chain(&optimal) {
            assert_eq!(rooted.children(Tree::ROOT).count(), 2);
            assert_same_unrooted(rooted, &tree);
        }
        let plain = unrooted(tree.clone());
        assert!(plain.children(Tree::ROOT).count() >= tree.tips().count().min(3));
        assert_same_unrooted(&plain, &tree);
        assert_same_unrooted(&tree.ladderized(), &tree);
    }
}

#[test]
fn names_stay_on_their_nodes_while_supports_follow_their_splits() {
    let distances = |tree: &Tree, node| {
        let tips = tree.tips().sorted_by_key(|&tip| tree.label(tip));
        tips.map(|tip| distance(tree, node, tip)).collect_vec()
    };
    for tree in trees(UNEVEN).step_by(3).filter(|tree| tree.tips().count() > 2) {
        let mut tree = with_splits_as_labels(tree.simplified());
        for node in tree.nodes().filter(|&node| !tree.is_tip(node)).collect_vec() {
            let name = format!("{}{node}", ["Node", "n"][node % 2]);
            tree.set_label(node, &Label { support: tree.label(node), name: &name }.to_string());
        }
        for moved in everywhere(tree.clone()).chain([unrooted(tree.clone())]) {
            let forks = tree.nodes().filter(|&node| !tree.is_tip(node));
            for old in forks.skip(tree.twin().is_some().into()) {
                let is_same = |&node: &NodeId| moved.node_name(node) == tree.node_name(old);
                let new = moved.nodes().filter(is_same).exactly_one().ok().unwrap();
                let pairs = distances(&moved, new).into_iter().zip(distances(&tree, old));
                pairs.for_each(|(found, expected)| assert_close(found, expected));
            }
            let mut moved = moved;
            moved.strip(crate::Detail::NodeNames);
            assert_same_unrooted(&moved, &tree);
        }
    }
}

#[test]
fn no_point_on_any_branch_scores_better_than_the_root() {
    for tree in trees(UNEVEN).step_by(3).chain(trees(TIED).step_by(5)) {
        let best = [0, 1, 2].map(|method| scores(&METHODS[method](tree.clone()))[method]);
        let unrooted = Unrooted::new(tree);
        for (node, tenths) in unrooted.branches().cartesian_product(0..=10) {
            let shares = [tenths, 10 - tenths].map(|tenths| f64::from(tenths) / 10.0);
            let other =
                unrooted.rooted(node, shares.map(|s| Some(s * unrooted.tree.nodes[node].length)));
            assert!(scores(&other).iter().zip(best).all(|(score, best)| best <= score + 1e-9));
        }
    }
}

#[test]
fn the_midpoint_halves_the_longest_path_despite_negative_lengths() {
    for tree in trees(NEGATIVE) {
        let rooted = midpoint(tree).unwrap();
        let pairs =
            rooted.tips().tuple_combinations().map(|(a, b)| (a, b, distance(&rooted, a, b)));
        let longest = pairs.clone().map(|(.., length)| length).fold(f64::MIN, f64::max);
        let is_half = |tip| (2.0 * distance(&rooted, Tree::ROOT, tip) - longest).abs() < 1e-9;
        let mut longest_pairs = pairs.filter(|(.., length)| longest - length < 1e-9);
        assert!(longest_pairs.any(|(a, b, _)| is_half(a) && is_half(b)), "{rooted}");
    }
}

#[test]
fn rooting_the_written_tree_again_changes_no_byte() {
    // Small trees of few lengths are often symmetric, so that several roots tie.
    let small = cases(1000).zip((3..8).cycle());
    let symmetric = small.map(|(mut rng, tips)| random_tree(&mut rng, tips, TIED));
    for tree in [UNEVEN, TIED, NEGATIVE].into_iter().flat_map(trees).chain(symmetric) {
        for method in METHODS {
            let once = method(tree.clone()).to_string();
            assert_eq!(method(once.parse().unwrap()).to_string(), once);
        }
    }
}

#[test]
fn an_outgroup_is_accepted_exactly_if_no_split_conflicts_with_it() {
    let mut outcomes = [0; 2];
    for mut rng in cases(600) {
        let tree = random_tree(&mut rng, 7, UNEVEN);
        let all = clade(&tree, Tree::ROOT);
        let group: Names = all.iter().filter(|_| rng.random_bool(0.35)).cloned().collect();
        let rest = &all - &group;
        let fits = |side: &Names| {
            [&group, &rest].iter().any(|part| side.is_subset(part) || side.is_superset(part))
        };
        let rooted = outgroup(tree.clone(), |name| group.contains(name));
        let is_proper = !group.is_empty() && !rest.is_empty();
        assert_eq!(rooted.is_ok(), is_proper && splits(&tree).keys().all(fits));
        outcomes[usize::from(rooted.is_ok())] += 1;
        if let Ok(rooted) = rooted {
            assert!([&group, &rest].contains(&&clade(&rooted, FIRST)));
            let lengths = splits(&rooted);
            splits(&tree).iter().for_each(|(side, &length)| assert_close(lengths[side], length));
            assert_close(lengths.values().sum(), splits(&tree).values().sum());
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100));
}
