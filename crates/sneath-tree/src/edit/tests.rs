//! Each edit against its definition on sets of names.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::RngExt;

use crate::testing::*;
use crate::{Builder, Cutoff, Detail, NodeId, Summary, Tree};

const LENGTHS: &[f64] = &[0.0, 0.25, 0.5, 1.0, 3.0, -0.125];

/// Trees in which most inner branches have their node's number as their support.
fn trees() -> impl Iterator<Item = (Tree, rand_chacha::ChaCha8Rng)> {
    cases(300).enumerate().map(|(case, mut rng)| {
        let mut tree = random_tree(&mut rng, 1 + case % 25, LENGTHS);
        for node in tree.nodes().skip(1) {
            if !tree.is_tip(node) && rng.random_bool(0.8) {
                tree.set_label(node, &node.to_string());
            }
        }
        (tree, rng)
    })
}

fn depth(tree: &Tree, node: NodeId) -> f64 {
    distance(tree, Tree::ROOT, node)
}

#[test]
fn pruning_keeps_the_clades_depths_and_supports_of_the_tips_that_remain() {
    for (tree, mut rng) in trees() {
        let kept: Names = tree.names().filter(|_| rng.random_bool(0.6)).map(Into::into).collect();
        let Some(pruned) = tree.pruned(|name| kept.contains(name)) else {
            assert!(kept.is_empty());
            continue;
        };
        // The old nodes, from the highest down, that stand for each new one.
        let mut sources = tree.nodes().into_group_map_by(|&node| &clade(&tree, node) & &kept);
        sources.remove(&Names::new());
        assert_eq!(pruned.nodes().len(), sources.len());
        let top = *sources[&kept].last().unwrap();
        let tips = tree.tips().filter(|&tip| kept.contains(tree.label(tip)));
        assert_eq!(tree.common_ancestor(tips), Some(top));
        for node in pruned.nodes().skip(1) {
            let mut upwards = sources[&clade(&pruned, node)].iter().rev().peekable();
            assert_close(depth(&pruned, node), distance(&tree, top, **upwards.peek().unwrap()));
            let label = upwards.map(|&old| tree.label(old)).find(|label| !label.is_empty());
            assert_eq!(pruned.label(node), label.unwrap_or_default());
        }
    }
}

#[test]
fn collapsing_removes_just_the_chosen_clades_and_moves_no_node() {
    let facts = |tree: &Tree, nodes: &mut dyn Iterator<Item = NodeId>| -> BTreeMap<_, _> {
        nodes.map(|n| (clade(tree, n), (tree.label(n).to_owned(), depth(tree, n)))).collect()
    };
    for (tree, mut rng) in trees() {
        let is_weak = tree.nodes().map(|_| rng.random_bool(0.4)).collect_vec();
        let collapsed = tree.collapsed(|node| is_weak[node]);
        let mut kept = tree.nodes().filter(|&n| n == Tree::ROOT || tree.is_tip(n) || !is_weak[n]);
        assert_eq!(collapsed.nodes().len(), kept.clone().count());
        assert_eq!(facts(&collapsed, &mut collapsed.nodes()), facts(&tree, &mut kept));
        assert!(collapsed.names().eq(tree.names()));
    }
}

#[test]
fn a_summary_has_the_longest_paths() {
    for (tree, _) in trees().filter(|(tree, _)| tree.tips().count() > 1) {
        let (summary, tree) = (Summary::of(&tree), tree.simplified());
        let paths = tree.tips().tuple_combinations().map(|(a, b)| distance(&tree, a, b));
        assert_close(summary.diameter, paths.fold(0.0, f64::max));
        let depths = tree.tips().map(|tip| depth(&tree, tip));
        assert_close(summary.height, depths.fold(f64::MIN, f64::max));
        assert_close(summary.length, splits(&tree).values().sum());
        assert_eq!(summary.forks + summary.tips, tree.nodes().len());
    }
}

#[test]
fn each_detail_is_stripped_alone() {
    let text =
        "[&W 0.5] ((A[&B=1]:1,B:1)'9:x'[&h={1,2},posterior=1]:2,(C,D)y:1[7],(E,F)3[&&NHX:B=3]);";
    for (detail, expected) in [
        (Detail::Supports, "[&W 0.5] ((A[&B=1]:1,B:1)x[&h={1,2}]:2,(C,D)y:1,(E,F));"),
        (Detail::Comments, "((A:1,B:1)'9:x':2,(C,D)y:1,(E,F)3);"),
        (Detail::NodeNames, &text.replace("'9:x'", "9").replace('y', "")),
        (Detail::Lengths, &text.replace(":1", "").replace(":2", "")),
    ] {
        let mut tree: Tree = text.parse().unwrap();
        tree.strip(detail);
        assert_eq!(tree.to_string(), expected);
    }
}

#[test]
fn all_that_mrbayes_says_of_a_support_is_stripped() {
    let comment =
        "[&prob=1,prob_stddev=0,prob_range={1,1},prob(percent)=\"100\",prob+-sd=\"100+-0\"]";
    let mut tree: Tree = format!("((A,B){comment}:1[&length_mean=1],C);").parse().unwrap();
    tree.strip(Detail::Supports);
    assert_eq!(tree.to_string(), "((A,B)[&length_mean=1]:1,C);");
}

#[test]
fn a_cutoff_is_refused_where_it_could_mean_two_things() {
    for (supports, cutoff, outcome) in [
        (["70", "69.9"], "70", Ok([false, true])),
        (["0.7", ""], "0.95", Ok([true, false])),
        (["0", "0"], "50", Ok([true, true])),
        (["85/90", "70/99"], "80/95", Ok([true, true])),
        (["85/90", "70/99"], "-/95", Ok([true, false])),
        (["85/90", "10/-"], "50", Ok([false, true])),
        (["0.99/80", "0.9/80"], "0.95/70", Ok([false, true])),
        (["85/90", "70/99"], "80", Err("70/99")),
        (["85", "70"], "80/95", Err("85")),
        (["0.7", "1.000"], "70", Err("did you mean 0.7?")),
        (["70", "0"], "0.7", Err("did you mean 70?")),
        (["x", ""], "70", Err("no branch has a support")),
    ] {
        let tree: Tree = format!("((A,B){},(C,D){},E);", supports[0], supports[1]).parse().unwrap();
        let cutoff: Cutoff = cutoff.parse().unwrap();
        match (cutoff.check(&tree), outcome) {
            (Ok(()), Ok(weak)) => assert_eq!([1, 4].map(|node| cutoff.rejects(&tree, node)), weak),
            (Err(error), Err(words)) => assert!(error.to_string().contains(words), "{error}"),
            other => panic!("{supports:?}: {other:?}"),
        }
    }
}

#[test]
fn a_misused_builder_gives_an_error() {
    for (names, branches, words) in [
        (["A", "B", ""], &[(2, 0), (2, 1), (2, 0)][..], "twice"),
        (["A", "", ""], &[(2, 1), (1, 2)], "circle"),
        (["A", "B", ""], &[(2, 0), (2, 7)], "no node 7"),
        (["A", "A", ""], &[(2, 0), (2, 1)], "duplicate"),
        (["A", "", ""], &[(2, 0), (2, 1)], "empty"),
    ] {
        let mut builder = Builder::default();
        let [.., root] = names.map(|name| builder.node(name));
        branches.iter().for_each(|&(parent, child)| builder.attach(parent, child, None));
        let error = builder.try_finish(root).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
