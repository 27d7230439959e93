//! A tree's size, shape, lengths and supports in a few numbers, in O(n).

use itertools::Itertools;

use crate::reach::farthest_tips;
use crate::{Support, Tree};

/// What [`Summary::of`] finds. A measure that needs lengths or supports which the tree lacks is NaN.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    /// The number of tips.
    pub tips: usize,
    /// The nodes with two or more children.
    pub forks: usize,
    /// Those with three or more; four or more for the top of an unrooted tree.
    pub polytomies: usize,
    /// Whether the top has two children.
    pub is_rooted: bool,
    /// The sum of the branches.
    pub length: f64,
    /// The longest path from the top to a tip.
    pub height: f64,
    /// The longest path between two tips.
    pub diameter: f64,
    /// The branches of negative length.
    pub negative_branches: usize,
    /// The branches with a support. One that both sides of a root repeat counts once.
    pub supports: usize,
    /// The lowest support. Of several numbers on a branch, the least is taken.
    pub min_support: f64,
    /// Their median.
    pub median_support: f64,
}

impl Summary {
    /// Measures `tree`.
    ///
    /// ```
    /// let summary = sneath_tree::Summary::of(&"((A:1,B:2)90:3,C:4,D:5);".parse()?);
    /// assert_eq!((summary.tips, summary.length, summary.diameter), (4, 15.0, 10.0));
    /// # Ok::<(), sneath_error::Error>(())
    /// ```
    pub fn of(tree: &Tree) -> Self {
        let crown = tree.crown();
        let forks_of = |least: usize| {
            tree.nodes().filter(move |&node| tree.children(node).nth(least - 1).is_some())
        };
        let is_plain_top = tree.children(crown).count() == 3;
        let lengths = tree.nodes[crown + 1..].iter().map(|node| node.length);
        let length: f64 = lengths.clone().sum();
        let reach = farthest_tips(tree, |node| tree.length(node).unwrap_or(0.0));
        let if_measured = |value: f64| if length.is_nan() { length } else { value };
        let repeat = tree.twin().filter(|&twin| tree.support(twin) == tree.support(crown + 1));
        let supported = tree.nodes().filter(|&node| Some(node) != repeat);
        let mut supports =
            supported.filter_map(|node| tree.support(node)).map(Support::least).collect_vec();
        Self {
            tips: tree.tips().count(),
            forks: forks_of(2).count(),
            polytomies: forks_of(3).count() - usize::from(is_plain_top),
            is_rooted: tree.twin().is_some(),
            length,
            height: if_measured(reach[crown][0]),
            diameter: if_measured(tree.tips().map(|tip| reach[tip][1]).fold(0.0, f64::max)),
            negative_branches: lengths.filter(|&length| length < 0.0).count(),
            supports: supports.len(),
            min_support: supports.iter().copied().fold(f64::NAN, f64::min),
            median_support: median(&mut supports),
        }
    }
}

fn median(values: &mut [f64]) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
    let middles = [last / 2, values.len() / 2];
    let [low, high] = middles.map(|at| *values.select_nth_unstable_by(at, f64::total_cmp).1);
    (low + high) / 2.0
}
