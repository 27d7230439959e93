use std::collections::BTreeMap;

use itertools::Itertools;

use super::consensus::{Anchor, Rule};
use super::support::Method;
use super::{View, compare, support};
use crate::testing::*;
use crate::{Tree, root};

const LENGTHS: &[f64] = &[0.0, 0.25, 0.5, 1.0, 1.5, 2.0, -0.125];

/// Each with the number of six trees that must hold a split.
const RULES: [(Rule, usize); 6] = [
    (Rule::Strict, 6),
    (Rule::Majority, 4),
    (Rule::Greedy, 1),
    (Rule::Percent(50.0), 4),
    (Rule::Percent(66.7), 5),
    (Rule::Percent(100.0), 6),
];

/// Sets of trees on the same tips: near copies of one, rooted here and there, and a stranger.
fn forests(count: u64, largest: usize) -> impl Iterator<Item = Vec<Tree>> {
    cases(count).enumerate().map(move |(case, mut rng)| {
        let tips = 1 + case % largest;
        let first = random_tree(&mut rng, tips, LENGTHS);
        let mut trees = [0, 0, 1, 1, 2].map(|swaps| disturbed(&mut rng, &first, swaps)).to_vec();
        trees[1] = root::midpoint(first).unwrap();
        trees.push(random_tree(&mut rng, tips, LENGTHS));
        trees
    })
}

fn is_inner(side: &Names, tips: usize) -> bool {
    side.len() > 1 && side.len() + 1 < tips
}

fn evidence(tree: &Tree) -> Vec<Names> {
    let tips = tree.tips().count();
    let twins = tree
        .tips()
        .tuple_combinations()
        .filter(|&(a, b)| distance(tree, a, b) <= 0.0)
        .collect_vec();
    let parts_twins = |side: &Names| {
        twins.iter().any(|&(a, b)| side.contains(tree.label(a)) != side.contains(tree.label(b)))
    };
    let counts = |(side, length): &(Names, f64)| {
        *length != 0.0 && is_inner(side, tips) && !parts_twins(side)
    };
    splits(tree).into_iter().filter(counts).map(|(side, _)| side).collect()
}

#[test]
fn differences_match_their_definitions() {
    for trees in forests(100, 20) {
        let tips = trees[0].tips().count();
        let reference = compare::Reference::new(trees[0].clone(), View::Unrooted);
        let members: Vec<_> = trees.iter().map(|tree| reference.member(tree).unwrap()).collect();
        let matrix = compare::all_pairs(&members, |d| d.weighted_rf, None).unwrap();
        for (i, j) in (0..trees.len()).tuple_combinations() {
            let (a, b) = (splits(&trees[i]), splits(&trees[j]));
            let sides = a.keys().chain(b.keys());
            let inner = sides.clone().filter(|side| is_inner(side, tips));
            let rf = inner.clone().filter(|s| a.contains_key(s) != b.contains_key(s)).count();
            let gaps = sides.unique().map(|s| a.get(s).unwrap_or(&0.0) - b.get(s).unwrap_or(&0.0));
            let found =
                compare::Reference::new(trees[i].clone(), View::Unrooted).compare(&trees[j]);
            let found = found.unwrap();
            assert_eq!(found.rf, rf);
            assert_close(found.rf_normalised, rf as f64 / inner.count().max(1) as f64);
            assert_close(found.weighted_rf, gaps.clone().map(f64::abs).sum());
            assert_close(found.branch_score.powi(2), gaps.map(|gap| gap * gap).sum());
            assert_close(matrix.get(i, j), found.weighted_rf);
        }
    }
}

#[test]
fn supports_match_brute_force_over_all_branches() {
    for (trees, method) in
        forests(150, 50).cartesian_product([Method::Felsenstein, Method::Transfer])
    {
        let reference = support::Reference::new(trees[0].clone(), method, 0.0).unwrap();
        let mut tally = reference.tally();
        trees[1..].iter().for_each(|tree| tally.add(&reference.score(tree).unwrap()));
        let labelled = reference.labelled(&tally, 10);
        let (tips, earning) = (labelled.tips().count(), evidence(&labelled));
        let replicates = trees[1..].iter().map(evidence).collect_vec();
        for node in labelled.nodes().filter(|&node| is_inner(&split(&labelled, node), tips)) {
            let side = split(&labelled, node);
            let farthest = side.len().min(tips - side.len()) - 1;
            let support = |replicate: &Vec<Names>| {
                let moves = replicate.iter().map(|other| side.symmetric_difference(other).count());
                let distance = moves.map(|h| h.min(tips - h)).fold(farthest, usize::min);
                match method {
                    Method::Felsenstein | Method::Clades => f64::from(distance == 0),
                    Method::Transfer => 1.0 - distance as f64 / farthest as f64,
                }
            };
            let mean = replicates.iter().map(support).sum::<f64>() / replicates.len() as f64;
            let expected = if earning.contains(&side) { 100.0 * mean } else { 0.0 };
            assert_close(labelled.label(node).parse().unwrap(), expected);
        }
    }
}

fn consensus<'a>(trees: impl Iterator<Item = &'a Tree> + Clone, rule: Rule) -> Tree {
    let anchor = Anchor::new(trees.clone().next().unwrap().clone());
    let count = if rule == Rule::Strict { Anchor::clades_of_first } else { Anchor::clades };
    let mut clades = count(&anchor, 0.0);
    trees.for_each(|tree| clades.add(&anchor.align(tree.clone()).unwrap()));
    clades.consensus(rule, 10)
}

#[test]
fn a_consensus_keeps_just_the_splits_of_its_rule_in_any_order_of_trees() {
    let conflict = |a: &Names, b: &Names| !(a.is_disjoint(b) || a.is_subset(b) || b.is_subset(a));
    for trees in forests(150, 25) {
        let (tips, counts) = (trees[0].tips().count(), trees.iter().flat_map(evidence).counts());
        for (rule, needed) in RULES {
            let tree = consensus(trees.iter(), rule);
            assert_eq!(tree.to_string(), consensus(trees.iter().rev(), rule).to_string());
            assert_eq!(clade(&tree, Tree::ROOT), clade(&trees[0], Tree::ROOT));
            let inner = tree.nodes().skip(1).filter(|&node| !tree.is_tip(node));
            let kept: BTreeMap<Names, _> = inner.map(|node| (split(&tree, node), node)).collect();
            for (side, &count) in &counts {
                let is_beaten = kept.keys().any(|k| counts[k] >= count && conflict(k, side));
                assert_eq!(kept.contains_key(side), count >= needed && !is_beaten);
            }
            for (side, &node) in &kept {
                assert_close(tree.label(node).parse().unwrap(), 100.0 * counts[side] as f64 / 6.0);
            }
            let all = trees.iter().map(|tree| (splits(tree), evidence(tree))).collect_vec();
            for (side, length) in splits(&tree) {
                let holding =
                    all.iter().filter(|(_, inner)| !is_inner(&side, tips) || inner.contains(&side));
                let total: f64 = holding.filter_map(|(lengths, _)| lengths.get(&side)).sum();
                let holders = if is_inner(&side, tips) { counts[&side] } else { trees.len() };
                assert_close(length, total / holders as f64);
            }
        }
    }
}

#[test]
fn a_weighted_tree_counts_as_that_many_copies() {
    for trees in forests(60, 15) {
        let copies = || trees.iter().zip([3, 0, 1, 2, 5, 1]);
        let repeated = copies().flat_map(|(tree, n)| std::iter::repeat_n(tree, n)).collect_vec();
        let weighted = copies().map(|(tree, n)| format!("[&W {n}/12] {tree}").parse().unwrap());
        let weighted: Vec<Tree> = weighted.collect();
        for (rule, _) in RULES {
            let mut pair =
                [consensus(weighted.iter(), rule), consensus(repeated.iter().copied(), rule)];
            let [found, expected] = pair.each_ref().map(splits);
            found.values().zip(expected.values()).for_each(|(&a, &b)| assert_close(a, b));
            pair.iter_mut().for_each(|tree| tree.strip(crate::Detail::Lengths));
            assert_eq!(pair[0].to_string(), pair[1].to_string());
        }
        let [found, expected] = [weighted.iter().collect(), repeated].map(|replicates| {
            let reference =
                support::Reference::new(trees[0].clone(), Method::Transfer, 0.0).unwrap();
            let mut tally = reference.tally();
            replicates.iter().for_each(|tree| tally.add(&reference.score(tree).unwrap()));
            reference.labelled(&tally, 10).to_string()
        });
        assert_eq!(found, expected);
    }
}

#[test]
fn rooted_trees_are_summed_up_by_their_clades() {
    let clades = |tree: &Tree| {
        let inner = tree.nodes().skip(1).filter(|&node| !tree.is_tip(node));
        inner
            .map(|node| (clade(tree, node), tree.label(node).to_owned()))
            .collect::<BTreeMap<_, _>>()
    };
    for mut trees in forests(100, 12) {
        for tree in &mut trees {
            *tree = tree.clone().simplified();
            tree.strip(crate::Detail::Lengths);
        }
        let counts = trees.iter().flat_map(|tree| clades(tree).into_keys()).counts();
        let label = |clade: &Names| support::percent(counts[clade] as u128, 6, 2);
        let anchor = Anchor::with_view(trees[0].clone(), View::Rooted);
        let reference = support::Reference::new(trees[0].clone(), Method::Clades, 0.0).unwrap();
        let (mut counted, mut tally) = (anchor.clades(0.0), reference.tally());
        for tree in &trees {
            counted.add(&anchor.align(tree.clone()).unwrap());
            tally.add(&reference.score(tree).unwrap());
        }
        let majority = counts.keys().filter(|&clade| counts[clade] > 3);
        let expected: BTreeMap<_, _> =
            majority.map(|clade| (clade.clone(), label(clade))).collect();
        assert_eq!(clades(&counted.consensus(Rule::Majority, 2)), expected);
        let supports = clades(&reference.labelled(&tally, 2));
        assert!(supports.iter().all(|(clade, support)| *support == label(clade)));
    }
}
