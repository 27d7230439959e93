//! Adding samples to a given tree, and improving one.

use std::collections::HashSet;

use itertools::Itertools;
use rand::RngExt;
use sneath_seqtree::{Refusal, Settings, Start};
use sneath_tree::{Tree, path_lengths};

use crate::simulation::*;

/// About `share` of the tips of `tree`, but at least its first and last, with a label on every fork.
fn part_of(tree: &Tree, share: f64, random: &mut Random) -> Tree {
    let ends = tree.names().take(1).chain(tree.names().last());
    let kept: HashSet<_> = tree.names().filter(|_| random.random_bool(share)).chain(ends).collect();
    let mut part = tree.pruned(|name| kept.contains(name)).unwrap();
    let forks = part.nodes().filter(|&node| !part.is_tip(node)).collect_vec();
    forks.into_iter().for_each(|fork| part.set_label(fork, &format!("n{fork}")));
    part
}

/// Without the new tips, `tree` must be `old` again: shape, order, root, labels and lengths.
#[track_caller]
fn assert_keeps(old: &Tree, tree: &Tree) {
    let back = tree.shared_with(old).unwrap();
    assert_eq!(back.nodes(), old.nodes());
    for node in old.nodes() {
        assert_eq!((back.parent(node), back.label(node)), (old.parent(node), old.label(node)));
        let lengths = old.length(node).zip(back.length(node));
        assert!(lengths.is_none_or(|(old, new)| (old - new).abs() < 1e-9), "{lengths:?}");
    }
}

#[test]
fn additive_samples_go_exactly_where_they_belong() {
    let random = &mut seeded(1);
    let small = (3..40).map(|tips| (tips, 0.5));
    for (tips, share) in small.chain([(1500, 0.95), (1500, 0.5), (1500, 0.01), (30, 1.0)]) {
        let truth = random_tree(tips, 2, random, |random| 0.01 + exponential(1.0, random));
        let old = part_of(&truth, share, random);
        let settings = Settings { start: Start::Fixed(&old), ..Settings::default() };
        let tree = sneath_seqtree::tree(&path_lengths(&truth).unwrap(), settings, None).unwrap();
        assert_keeps(&old, &tree);
        assert_same_paths(&truth, &tree);
    }
}

#[test]
fn a_wrong_tree_with_polytomies_stays_as_it_is_unless_it_is_refined() {
    let random = &mut seeded(2);
    for tips in [12, 60, 1300] {
        let truth = random_tree(tips, 1, random, |random| exponential(0.01, random));
        let mut samples = evolve(&truth, 600, true, random);
        let mut wrong =
            random_tree(tips, 1, random, |random| 0.05 * f64::from(random.random_range(0..3)));
        for (tip, name) in wrong.tips().collect_vec().into_iter().zip(truth.names().sorted()) {
            wrong.set_label(tip, name);
        }
        let old = part_of(&sneath_infer::tidy::collapse(&wrong), 0.7, random);
        let copies =
            samples.iter().step_by(3).map(|(name, row)| (format!("{name}copy"), row.clone()));
        samples.extend(copies.collect_vec());
        let extended =
            built(&samples, Settings { start: Start::Fixed(&old), ..Settings::default() });
        assert_eq!(extended.tips().count(), samples.len());
        assert_keeps(&old, &extended);
        let refined =
            built(&samples, Settings { start: Start::Rough(&old), ..Settings::default() });
        let fresh = built(&samples, Settings::default());
        let [refined, fresh] =
            [refined, fresh].map(|tree| missed(&truth, &tree.shared_with(&truth).unwrap()));
        assert!(refined <= fresh + 0.02 + 1.0 / tips as f64, "{refined} against {fresh} at {tips}");
    }
}

#[test]
fn new_sequences_are_placed_about_as_well_as_in_a_new_tree() {
    let random = &mut seeded(3);
    let truth = random_tree(1500, 1, random, |random| exponential(0.01, random));
    let samples = evolve(&truth, 800, true, random);
    let fresh = built(&samples, Settings::default());
    let old = part_of(&fresh, 0.8, random);
    let extended = built(&samples, Settings { start: Start::Fixed(&old), ..Settings::default() });
    assert!(missed(&truth, &extended) < missed(&truth, &fresh) + 0.02);
}

#[test]
fn a_tree_without_lengths_gets_them_and_one_in_other_units_is_refused() {
    let truth: Tree = "((a:1,b:2):3,(c:4,(d:5,e:6):7):8,f:9);".parse().unwrap();
    let extend = |old: &str| {
        let old = old.parse().unwrap();
        let settings = Settings { start: Start::Fixed(&old), ..Settings::default() };
        sneath_seqtree::tree(&path_lengths(&truth).unwrap(), settings, None)
    };
    for old in ["((a,b),(c,d));", "(a,e);", "(((a,b)),f);", "d;"] {
        assert_same_paths(&truth, &extend(old).unwrap());
    }
    let tiny = extend("((a:0.001,b:0.002):0.011,c:0.004,d:0.012);").unwrap_err();
    assert_eq!(tiny.cause(), Some(&Refusal::OtherUnits));
    let stranger = extend("(a,b,zebra);").unwrap_err();
    assert_eq!(stranger.cause(), Some(&Refusal::UnknownTips));
    assert!(stranger.to_string().contains("'zebra'"));
}
