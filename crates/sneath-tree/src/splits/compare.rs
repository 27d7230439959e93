//! Distances between trees, in O(n) a pair: Robinson and Foulds (1981), its weighted form (1979)
//! and the branch score (Kuhner and Felsenstein 1994).
//!
//! ```
//! use sneath_tree::compare::{Reference, View};
//!
//! let reference = Reference::new("((A,B),C,(D,E));".parse()?, View::Unrooted);
//! let difference = reference.compare(&"((A,C),B,(D,E));".parse()?)?;
//! assert_eq!((difference.rf, difference.rf_normalised), (2, 0.5));
//! # Ok::<(), sneath_error::Error>(())
//! ```

use foldhash::HashMap;
use sneath_error::Result;
use sneath_io::Progress;
use sneath_machine::parallel;
use sneath_matrix::Triangle;

pub use super::View;
use super::{Index, Key, NO_SPLIT, Split, Splits, require_same_tips};
use crate::Tree;

/// How two trees differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The number of inner splits that are in one tree only.
    pub rf: usize,
    /// Their share of the inner splits of both trees; 0 if there are none.
    pub rf_normalised: f64,
    /// The sum of the differences in length of all splits, an absent one having length 0. NaN if a
    /// branch has no length.
    pub weighted_rf: f64,
    /// The root of the sum of their squares.
    pub branch_score: f64,
}

/// A tree that others are compared with.
#[derive(Debug)]
pub struct Reference {
    tree: Tree,
    view: View,
    index: Index,
}

impl Reference {
    /// Indexes the splits of `tree`.
    pub fn new(tree: Tree, view: View) -> Self {
        Self { index: Index::new(Splits::new(&tree, view), |_| true), tree, view }
    }

    /// The tree itself.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// How `tree`, which must have the same tips, differs.
    pub fn compare(&self, tree: &Tree) -> Result<Difference> {
        let splits = self.splits_of(tree)?;
        // Looked up in a loop of their own, so that the cache misses overlap.
        let place = |split: &Split| self.index.find(split.key).unwrap_or(NO_SPLIT);
        let places: Vec<u32> = splits.iter().map(place).collect();
        Ok(difference(&self.index.splits.list, &splits, places.into_iter()))
    }

    /// The splits of `tree`, which must have the same tips, for [`all_pairs`].
    pub fn member(&self, tree: &Tree) -> Result<Member> {
        self.splits_of(tree).map(Member)
    }

    fn splits_of(&self, tree: &Tree) -> Result<Vec<Split>> {
        let splits = Splits::new(tree, self.view);
        require_same_tips(&self.tree, tree, [self.index.splits.all_tips, splits.all_tips])?;
        Ok(splits.list)
    }
}

/// One of a set of trees on the same tips.
#[derive(Debug)]
pub struct Member(Vec<Split>);

/// One `measure` of the difference between every two trees.
pub fn all_pairs<'a>(
    trees: &[Member],
    measure: impl Fn(Difference) -> f64 + Sync,
    progress: impl Into<Option<&'a Progress>>,
) -> Result<Triangle> {
    let unwatched = Progress::default();
    let progress = progress.into().unwrap_or(&unwatched);
    let mut distances = Triangle::zeros(trees.len())?;
    // Numbering the distinct splits once turns every later lookup into an array access.
    let mut known: HashMap<Key, u32> = HashMap::default();
    let mut number = |split: &Split| {
        let next = known.len() as u32;
        *known.entry(split.key).or_insert(next)
    };
    let numbers: Vec<Vec<u32>> =
        trees.iter().map(|tree| tree.0.iter().map(&mut number).collect()).collect();
    let fill = |places: &mut Vec<u32>, row: &mut [f64]| {
        let own = row.len();
        (0..).zip(&numbers[own]).for_each(|(place, &number)| places[number as usize] = place);
        for (other, cell) in row.iter_mut().enumerate() {
            let found = numbers[other].iter().map(|&number| places[number as usize]);
            *cell = measure(difference(&trees[own].0, &trees[other].0, found));
        }
        numbers[own].iter().for_each(|&number| places[number as usize] = NO_SPLIT);
        progress.advance(own as u64);
    };
    let (pairs, unplaced) = (distances.cells().len(), || vec![NO_SPLIT; known.len()]);
    progress.start("comparing", pairs as u64);
    let lookups = trees.len() / 2 * trees.first().map_or(0, |tree| tree.0.len());
    parallel::for_each_with(distances.rows_mut(), lookups, unplaced, fill);
    Ok(distances)
}

/// `places` says where each split of `second` is in `first`.
fn difference(first: &[Split], second: &[Split], places: impl Iterator<Item = u32>) -> Difference {
    // The last entry stands for every split that `first` lacks, which saves a branch.
    let mut matches = vec![0.0; first.len() + 1];
    let (mut shared, mut sum, mut squares) = (0, 0.0, 0.0);
    let mut add = |gap: f64| (sum, squares) = (sum + gap.abs(), squares + gap * gap);
    for (split, place) in second.iter().zip(places) {
        let is_shared = place != NO_SPLIT;
        matches[(place as usize).min(first.len())] = split.length;
        shared += usize::from(is_shared);
        add(split.length * f64::from(!is_shared));
    }
    first.iter().zip(matches).for_each(|(split, other)| add(split.length - other));
    let rf = first.len() + second.len() - 2 * shared;
    let inner = first.len() + second.len() - 2 * first.iter().filter(|s| s.is_trivial).count();
    let rf_normalised = rf as f64 / inner.max(1) as f64;
    Difference { rf, rf_normalised, weighted_rf: sum, branch_score: squares.sqrt() }
}
