//! How well replicate trees support the branches of a reference tree.
//!
//! A branch of no length was placed arbitrarily, as among identical sequences. In a replicate it
//! is no evidence for its split, and in the reference it earns nothing. A replicate counts by its
//! [weight](Tree::weight).
//!
//! ```
//! use sneath_tree::support::{Method, Reference};
//!
//! let reference = Reference::new("((A,B),C,(D,E));".parse()?, Method::Felsenstein, 0.0)?;
//! let mut tally = reference.tally();
//! for replicate in ["((A,B),D,(C,E));", "(A,(B,(C,(D,E))));"] {
//!     tally.add(&reference.score(&replicate.parse()?)?);
//! }
//! assert_eq!(reference.labelled(&tally, 0).to_string(), "((A,B)100,C,(D,E)50);");
//! # Ok::<(), sneath_error::Error>(())
//! ```

use num_integer::Integer;
use sneath_error::Result;
use sneath_io::number;

use super::evidence::Evidence;
use super::transfer::Transfer;
use super::{Index, Split, Splits, View, require_same_tips};
use crate::Tree;
use crate::weight::UNIT;

/// What a replicate that lacks a split gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Nothing (Felsenstein 1985). A replicate costs O(n).
    Felsenstein,
    /// More, the fewer tips must move to make the split (Lemoine et al. 2018). A replicate costs
    /// O(n log² n) at worst.
    Transfer,
    /// Nothing, and only the same clade will do: the trees are rooted.
    Clades,
}

/// The tree whose branches are scored.
#[derive(Debug)]
pub struct Reference {
    tree: Tree,
    index: Index,
    /// The points that each split earns from a replicate that has it; 0 if it can earn none.
    full_marks: Vec<u32>,
    transfer: Option<Transfer>,
    view: View,
    zero: f64,
}

/// The points that one replicate gives each split of the reference.
#[derive(Debug)]
pub struct Score {
    points: Vec<u32>,
    weight: u128,
}

/// The sum of the replicates' scores. Whole numbers, so their order does not matter.
#[derive(Debug)]
pub struct Tally {
    points: Vec<u128>,
    weight: u128,
    replicates: u64,
}

impl Tally {
    /// Counts one replicate.
    pub fn add(&mut self, score: &Score) {
        for (sum, &points) in self.points.iter_mut().zip(&score.points) {
            *sum += score.weight * u128::from(points);
        }
        self.weight += score.weight;
        self.replicates += 1;
    }

    /// How many have been counted.
    pub fn replicates(&self) -> u64 {
        self.replicates
    }

    /// The sum of their weights.
    pub fn weight(&self) -> f64 {
        self.weight as f64 / UNIT
    }
}

impl Reference {
    /// Prepares to score `tree`, counting branches no longer than `zero` as having no length.
    pub fn new(tree: Tree, method: Method, zero: f64) -> Result<Self> {
        let view = if method == Method::Clades { View::Rooted } else { View::Unrooted };
        let splits = Splits::new(&tree, view);
        let evidence = Evidence::new(&tree, zero);
        let can_earn = |split: &Split| split.is_informative(&evidence);
        let mut full_marks: Vec<u32> = splits.list.iter().map(|s| can_earn(s).into()).collect();
        let transfer = match method {
            Method::Felsenstein | Method::Clades => None,
            Method::Transfer => Some(Transfer::new(&tree, &splits, &mut full_marks)?),
        };
        Ok(Self { tree, index: Index::new(splits, can_earn), full_marks, transfer, view, zero })
    }

    /// A tally of no replicates.
    pub fn tally(&self) -> Tally {
        Tally { points: vec![0; self.full_marks.len()], weight: 0, replicates: 0 }
    }

    /// Scores a replicate, which must have the same tips.
    pub fn score(&self, replicate: &Tree) -> Result<Score> {
        let splits = Splits::new(replicate, self.view);
        require_same_tips(&self.tree, replicate, [self.index.splits.all_tips, splits.all_tips])?;
        let evidence = Evidence::new(replicate, self.zero);
        let counts = |split: &Split| split.is_informative(&evidence);
        let mut points = vec![0; self.full_marks.len()];
        for split in splits.list.iter().filter(|split| counts(split)) {
            if let Some(place) = self.index.find(split.key) {
                points[place as usize] = self.full_marks[place as usize];
            }
        }
        if let Some(transfer) = &self.transfer {
            let counts = |node| splits.place(node).is_some_and(|place| counts(&splits.list[place]));
            transfer.score_absent(replicate, counts, &mut points);
        }
        Ok(Score { points, weight: replicate.whole_weight() })
    }

    /// The tree with supports as its inner labels, in percent to at most `decimals` places.
    pub fn labelled(mut self, tally: &Tally, decimals: u8) -> Tree {
        self.tree.traits.has_numbered_nodes = false;
        for node in self.tree.nodes() {
            let Some(place) = self.index.splits.place(node).filter(|_| !self.tree.is_tip(node))
            else {
                continue;
            };
            let possible = u128::from(self.full_marks[place]) * tally.weight;
            let is_trivial = self.index.splits.list[place].is_trivial;
            let label = (!is_trivial).then(|| percent(tally.points[place], possible, decimals));
            self.tree.set_label(node, &label.unwrap_or_default());
        }
        self.tree
    }
}

/// `part` of `whole` in percent, with no trailing zeros.
pub(super) fn percent(part: u128, whole: u128, decimals: u8) -> String {
    // In lowest terms both are usually exact as floats, so a half is rounded as a half.
    let common = part.gcd(&whole).max(1);
    let (part, whole) = (part / common, whole / common);
    let unit = number::POWERS_OF_TEN[usize::from(decimals.min(12))];
    number::significant((100.0 * unit * part as f64 / whole.max(1) as f64).round() / unit)
}
