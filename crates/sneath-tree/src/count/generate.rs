//! Listing and drawing trees. Each tree is the outcome of exactly one series of choices, so
//! stepping through the choices lists every tree once, and making them by chance draws one.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneath_error::{Error, ErrorKind, Result};
use sneath_io::limits::MAX_TAXA;

use super::shapes::{self, Shapes};
use super::{Family, Kind};
use crate::{Builder, Tree, root};

/// Makes the trees of one family on given names.
///
/// Ranked trees have lengths that put their forks at heights 1, 2, 3…; the others have none.
/// Shapes take the names in written order.
///
/// ```
/// use sneath_tree::count::{Family, Generator, Kind};
///
/// let generator = Generator::new(Family::new(Kind::Binary, false).unwrap(), &["A", "B", "C", "D"])?;
/// let mut trees: Vec<String> = generator.all().map(|tree| tree.to_string()).collect();
/// trees.sort();
/// assert_eq!(trees, ["(A,(B,C),D);", "(A,(B,D),C);", "(A,B,(C,D));"]);
/// # Ok::<(), sneath_error::Error>(())
/// ```
#[derive(Debug)]
pub struct Generator<'a> {
    family: Family,
    names: &'a [&'a str],
    /// Empty unless the family is shapes.
    shapes: Shapes,
}

/// Picks one of so many alternatives.
type Choose<'a> = dyn FnMut(u128) -> u128 + 'a;

impl<'a> Generator<'a> {
    /// The most leaves that trees of `family` can be made on.
    pub fn limit(family: Family) -> usize {
        match family.kind {
            Kind::Binary | Kind::Ranked => MAX_TAXA,
            Kind::Multifurcating => family.exact_limit() as usize,
            Kind::Shapes => shapes::MAX_LEAVES,
        }
    }

    /// Needs from one name to [`limit`](Self::limit) names.
    pub fn new(family: Family, names: &'a [&'a str]) -> Result<Self> {
        let (leaves, limit) = (names.len(), Self::limit(family));
        if !(1..=limit).contains(&leaves) {
            return Err(Error::new(format!("these trees need 1 to {limit} leaves, not {leaves}"))
                .because(ErrorKind::Limit));
        }
        let shapes = Shapes::new(if family.kind == Kind::Shapes { leaves } else { 0 });
        Ok(Self { family, names, shapes })
    }

    /// Every tree, once each.
    pub fn all(&self) -> impl Iterator<Item = Tree> {
        // Each choice made so far, and how many alternatives it had.
        let mut odometer: Option<Vec<(u128, u128)>> = Some(Vec::new());
        std::iter::from_fn(move || {
            let mut choices = odometer.take()?;
            let mut step = 0;
            let tree = self.build(None, &mut |alternatives| {
                if step == choices.len() {
                    choices.push((0, alternatives));
                }
                step += 1;
                choices[step - 1].0
            });
            if let Some(last) = choices.iter().rposition(|(made, all)| made + 1 < *all) {
                choices.truncate(last + 1);
                choices[last].0 += 1;
                odometer = Some(choices);
            }
            Some(tree)
        })
    }

    /// Endless independent draws, in which every tree is as likely as any other.
    pub fn random(&self, seed: u64) -> impl Iterator<Item = Tree> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let odds =
            (self.family.kind == Kind::Multifurcating).then(|| ForkOdds::new(self.inserted()));
        std::iter::repeat_with(move || {
            let plan = odds.as_ref().map(|odds| odds.draw(&mut rng));
            self.build(plan.as_deref(), &mut |alternatives| rng.random_range(0..alternatives))
        })
    }

    /// How many leaves the rooted tree has; an unrooted one gains its first leaf afterwards.
    fn inserted(&self) -> usize {
        self.family.reduced(self.names.len() as u64).1 as usize
    }

    fn build(&self, plan: Option<&[bool]>, choose: &mut Choose) -> Tree {
        let leaves = self.names.len();
        let parents = match self.family.kind {
            _ if leaves == 1 => vec![0],
            Kind::Binary | Kind::Multifurcating => self.insert_leaves(plan, choose),
            Kind::Ranked => merge_lineages(leaves, choose),
            Kind::Shapes => self.shapes.build(self.family.rooted, choose),
        };
        let mut builder = Builder::default();
        for node in 0..parents.len() {
            builder.node(self.names.get(node).unwrap_or(&""));
        }
        let height = |node: usize| (node + 1).saturating_sub(leaves) as f64;
        let is_ranked = self.family.kind == Kind::Ranked;
        let length = |node: usize| is_ranked.then(|| height(parents[node]) - height(node));
        let root = builder.attach_all(leaves, &parents, length);
        let tree = builder.finish(root);
        if self.family.rooted { tree } else { root::unrooted(tree) }
    }

    /// Each node's parent, when each leaf in turn makes a fork above a node or joins a fork. For
    /// each inserted leaf, `plan` may say whether it is to make one.
    fn insert_leaves(&self, plan: Option<&[bool]>, choose: &mut Choose) -> Vec<usize> {
        let leaves = self.names.len();
        let first = leaves - self.inserted();
        let mut parents = Vec::with_capacity(2 * leaves);
        parents.extend(0..leaves);
        for leaf in first + 1..leaves {
            let (placed, forks) = (leaf - first, parents.len() - leaves);
            let nodes = placed + forks;
            let places = match (plan.map(|plan| plan[placed]), self.family.kind) {
                (Some(false), _) => nodes..nodes + forks,
                (None, Kind::Multifurcating) => 0..nodes + forks,
                _ => 0..nodes,
            };
            match places.start + choose(places.len() as u128) as usize {
                place if place < placed => fork_above(&mut parents, first + place, leaf),
                place if place < nodes => fork_above(&mut parents, leaves + place - placed, leaf),
                place => parents[leaf] = leaves + place - nodes,
            }
        }
        if first == 1 {
            let root = (1..parents.len()).find(|&node| parents[node] == node);
            fork_above(&mut parents, root.expect("a tree has a root"), 0);
        }
        parents
    }
}

fn fork_above(parents: &mut Vec<usize>, node: usize, leaf: usize) {
    let fork = parents.len();
    parents.push(if parents[node] == node { fork } else { parents[node] });
    (parents[node], parents[leaf]) = (fork, fork);
}

/// Each node's parent, when any two lineages merge until one is left.
fn merge_lineages(leaves: usize, choose: &mut Choose) -> Vec<usize> {
    let mut parents = (0..2 * leaves - 1).collect_vec();
    let mut lineages = (0..leaves).collect_vec();
    for fork in leaves..parents.len() {
        let pair = choose((lineages.len() * (lineages.len() - 1) / 2) as u128) as usize;
        let later = (8 * pair + 1).isqrt().div_ceil(2);
        let earlier = pair - later * (later - 1) / 2;
        parents[lineages.swap_remove(later)] = fork;
        parents[std::mem::replace(&mut lineages[earlier], fork)] = fork;
    }
    parents
}

/// For each number of leaves, the share of multifurcating trees with each number of forks.
///
/// Trees with more forks offer a leaf more places, so even choices would not draw evenly.
struct ForkOdds(Vec<Vec<f64>>);

impl ForkOdds {
    fn new(leaves: usize) -> Self {
        let rows = std::iter::successors(Some(vec![1.0]), |fewer| {
            let row = (0..=fewer.len()).map(|forks| Self::ways(fewer, forks).iter().sum());
            let total: f64 = row.clone().sum();
            Some(row.map(|ways: f64| ways / total).collect())
        });
        Self(rows.take(leaves.max(1)).collect())
    }

    /// The ways to reach `forks` from the row `fewer`: by joining a fork, and by making one.
    fn ways(fewer: &[f64], forks: usize) -> [f64; 2] {
        let joining = fewer.get(forks).map_or(0.0, |share| share * forks as f64);
        let making = forks.checked_sub(1).map_or(0.0, |m| fewer[m] * (fewer.len() + m) as f64);
        [joining, making]
    }

    /// Whether each leaf makes a fork, drawn from the last leaf back.
    fn draw(&self, rng: &mut ChaCha8Rng) -> Vec<bool> {
        let mut pick = |weights: &[f64]| {
            let mut left = rng.random::<f64>() * weights.iter().sum::<f64>();
            let possible = weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0);
            let reached = possible.take_while_inclusive(|(_, weight)| {
                left -= *weight;
                left >= 0.0
            });
            reached.last().map_or(0, |(choice, _)| choice)
        };
        let mut plan = vec![false; self.0.len()];
        let mut forks = pick(&self.0[self.0.len() - 1]);
        for placed in (1..self.0.len()).rev() {
            plan[placed] = pick(&Self::ways(&self.0[placed - 1], forks)) == 1;
            forks -= usize::from(plan[placed]);
        }
        plan
    }
}
