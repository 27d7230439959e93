use itertools::Itertools;

use super::*;
use crate::testing::splits;
use crate::{NodeId, Tree, root};

const NAMES: [&str; 14] = ["A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N"];

fn families() -> impl Iterator<Item = Family> {
    let kinds = [Kind::Binary, Kind::Multifurcating, Kind::Ranked, Kind::Shapes];
    kinds
        .into_iter()
        .cartesian_product([false, true])
        .filter_map(|(k, rooted)| Family::new(k, rooted))
}

/// Text that two trees share exactly if they are the same member of `family`.
fn identity(family: Family, tree: &Tree) -> String {
    fn sorted(tree: &Tree, node: NodeId, named: bool) -> String {
        let below = tree.children(node).map(|child| sorted(tree, child, named)).sorted().join(",");
        format!("({below}){}{:?}", if named { tree.label(node) } else { "" }, tree.length(node))
    }
    let text = |tree: &Tree| sorted(tree, Tree::ROOT, family.kind != Kind::Shapes);
    match (family.rooted, family.kind) {
        (true, _) => text(tree),
        (false, Kind::Shapes) => root::everywhere(tree.clone()).map(|t| text(&t)).min().unwrap(),
        (false, _) => format!("{:?}", splits(tree)),
    }
}

#[test]
fn a_list_holds_the_counted_number_of_distinct_trees() {
    for family in families() {
        for leaves in 1..=if family.kind == Kind::Shapes { 14 } else { 6 } {
            let trees = Generator::new(family, &NAMES[..leaves]).unwrap().all().collect_vec();
            assert_eq!(
                Counter::default().exact(family, leaves as u64).unwrap(),
                trees.len().into()
            );
            assert!(trees.iter().map(|tree| identity(family, tree)).all_unique());
            for tree in trees {
                assert!(tree.names().sorted().eq(NAMES[..leaves].iter().copied()));
                let forks = if family.rooted { leaves - 1 } else { leaves.saturating_sub(2) };
                let is_resolved = leaves < 3 || tree.nodes().len() == leaves + forks;
                assert!(is_resolved || family.kind == Kind::Multifurcating);
            }
        }
    }
}

#[test]
fn draws_are_uniform() {
    const EACH: usize = 200;
    for family in families() {
        let leaves = if family.kind == Kind::Shapes { 9 } else { 5 - usize::from(family.rooted) };
        let generator = Generator::new(family, &NAMES[..leaves]).unwrap();
        let trees = generator.all().count();
        let counts = generator.random(1).take(EACH * trees).counts_by(|tree| tree.to_string());
        assert_eq!(counts.len(), trees);
        assert!(counts.values().all(|count| count.abs_diff(EACH) < 55), "{family:?}: {counts:?}");
    }
}

#[test]
fn the_largest_shapes_can_be_drawn() {
    let names = (0..shapes::MAX_LEAVES).map(|leaf| leaf.to_string()).collect_vec();
    let names = names.iter().map(String::as_str).collect_vec();
    for family in families().filter(|family| family.kind == Kind::Shapes) {
        let generator = Generator::new(family, &names).unwrap();
        assert!(generator.random(1).take(20).all(|tree| tree.tips().count() == names.len()));
    }
}

#[test]
fn the_series_agree_with_exact_counts() {
    let mut counter = Counter::default();
    for (family, leaves) in families().cartesian_product((295..500).step_by(3)) {
        let exact = Scientific::new(counter.exact(family, leaves).unwrap(), 0);
        assert_eq!(counter.approximate(family, leaves).to_string(), exact.to_string());
    }
}

#[test]
fn five_digits_survive_rounding_up_and_huge_exponents() {
    assert_eq!(Scientific::new(999_996_u32.into(), 0).to_string(), "1.0000e6");
    assert_eq!(Scientific::new(3_u8.into(), 0).to_string(), "3.0000e0");
    // From Stirling's formula in 120-digit decimal arithmetic.
    let count =
        Counter::default().approximate(Family::new(Kind::Binary, true).unwrap(), 10_u64.pow(18));
    assert_eq!(count.to_string(), "2.5828e17866735513760729349");
}
