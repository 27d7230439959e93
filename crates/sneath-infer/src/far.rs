//! Trees whose branches differ in length by more digits than the arithmetic has.
//!
//! A taxon at a distance such as 9999999 enters every sum, and drowns the branches among the rest
//! in rounding noise. But a long branch only adds its length to the distances across it. So the
//! very long branches of a first tree are cut short in the matrix, the tree is made again, and they
//! get their lengths back.

use foldhash::HashMap;
use itertools::Itertools;
use sneath_error::Result;
use sneath_io::number::denoise;
use sneath_matrix::{Cell, Matrix};
use sneath_tree::{Tree, path_lengths};

use crate::span::Span;

/// While the largest distance is at most this many times the least, the least keeps five digits.
const WIDEST_SPAN: f64 = 1e9;

/// Cells of 4 bytes have so few digits that it keeps only one at this.
const WIDEST_COMPACT_SPAN: f64 = 1e6;

/// A branch is very long if it is this many times the next shorter one, or longer than such a one.
const GAP: f64 = 1e4;

/// What is left of it is this many times the ordinary branches, so that it stays in the tree.
const LEAD: f64 = 1e2;

/// Nor is less than this share left of the longest, whose length may be wrong by nearly as much.
const LEAST_SHARE: f64 = 1e-6;

/// The taxa on the side of a branch that does not have taxon 0, in order.
type Split = Vec<usize>;

/// The tree that `method` makes of `matrix`, whose distances have this `span`.
pub(crate) fn at_every_scale<C: Cell>(
    mut matrix: Matrix<C>,
    mut span: Span,
    method: impl Fn(Matrix<C>, Span) -> Result<Tree>,
) -> Result<Tree> {
    let widest = if C::EPSILON > f64::EPSILON { WIDEST_COMPACT_SPAN } else { WIDEST_SPAN };
    if span.largest <= widest * span.least {
        return method(matrix, span);
    }
    let mut cuts = Cuts::default();
    let mut tree = method(matrix.try_clone()?, span)?;
    let mut best = tree.clone();
    while span.largest > GAP * span.least
        && let Some(kept) = length_to_keep(&tree)
    {
        cuts.cut(tree, kept, &mut matrix)?;
        let before = std::mem::replace(&mut span, Span::of(&matrix.distances));
        // Otherwise the large distances do not fit a tree, and no branch accounts for them.
        if span.largest * LEAD > before.largest {
            break;
        }
        tree = method(matrix.try_clone()?, span)?;
        let Some(whole) = cuts.restored(tree.clone(), &matrix) else { break };
        best = whole;
    }
    Ok(best)
}

/// What to leave of the very long branches, if there are any.
fn length_to_keep(tree: &Tree) -> Option<f64> {
    let lengths = tree.nodes().filter_map(|node| tree.length(node)).map(f64::abs);
    let lengths = lengths.sorted_by(|one, other| other.total_cmp(one)).collect_vec();
    let gap = lengths.windows(2).find(|pair| pair[0] > GAP * pair[1])?;
    Some((LEAD * gap[1]).max(LEAST_SHARE * lengths[0]))
}

/// How much has been taken off each branch.
#[derive(Default)]
struct Cuts(HashMap<Split, f64>);

impl Cuts {
    /// Takes all but `kept` of each branch of `tree` off the distances across it.
    fn cut<C: Cell>(&mut self, mut tree: Tree, kept: f64, matrix: &mut Matrix<C>) -> Result<()> {
        for node in tree.nodes().skip(1) {
            let excess = (tree.length(node).unwrap_or(0.0) - kept).max(0.0);
            tree.set_length(node, Some(excess));
            if excess > 0.0 {
                *self.0.entry(split(&tree, node, matrix)).or_default() += excess;
            }
        }
        let excess = path_lengths(&tree)?;
        let tips = matrix.taxa.iter().filter_map(|name| excess.taxa.index_of(name)).collect_vec();
        matrix.update_rows(|i, row| {
            for (cell, &other) in row.iter_mut().zip(&tips) {
                *cell = C::nearest((*cell).into() - excess.distances.get(tips[i], other));
            }
        });
        Ok(())
    }

    /// `tree` with what was taken off, unless it lacks one of those branches.
    fn restored<C: Cell>(&self, mut tree: Tree, matrix: &Matrix<C>) -> Option<Tree> {
        let mut due = self.0.clone();
        for node in tree.nodes().skip(1) {
            if let Some(excess) = due.remove(&split(&tree, node, matrix)) {
                tree.set_length(node, Some(denoise(tree.length(node)? + excess, excess)));
            }
        }
        due.is_empty().then_some(tree)
    }
}

fn split<C>(tree: &Tree, node: usize, matrix: &Matrix<C>) -> Split {
    let mut is_below = vec![false; matrix.taxa.len()];
    let tips = tree.subtree(node).filter(|&node| tree.is_tip(node));
    tips.filter_map(|tip| matrix.taxa.index_of(tree.label(tip)))
        .for_each(|taxon| is_below[taxon] = true);
    is_below.iter().positions(|&side| side != is_below[0]).collect()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use sneath_matrix::Matrix;
    use sneath_tree::Tree;

    use crate::joining::{self, Method};
    use crate::linkage::{self, Linkage};
    use crate::testing::{Square, matrix, tree_distances};
    use crate::{evolution, incomplete};

    /// A tree of tiny branches with a clock, in which some `groups` of taxa are `far` from all others.
    fn with_far_groups(groups: &[usize], far: f64) -> Square {
        let members = groups
            .iter()
            .enumerate()
            .flat_map(|(group, &size)| (0..size).map(move |at| (group, at)));
        let (members, near) = (members.collect_vec(), tree_distances(12, 1, true));
        let apart = |x: &(usize, usize), y: &(usize, usize)| {
            if x.0 == y.0 { 1e-6 * near[x.1][y.1] } else { far }
        };
        members.iter().map(|x| members.iter().map(|y| apart(x, y)).collect()).collect()
    }

    /// Adds up each path's own branches, as depths from a far root would lose them.
    fn summed_paths(tree: &Tree) -> Vec<f64> {
        let tips = tree.tips().sorted_by_key(|&tip| tree.label(tip)).collect_vec();
        let path = |(a, b): (&usize, &usize)| {
            let parts =
                |&node: &usize| tree.subtree(node).contains(a) != tree.subtree(node).contains(b);
            tree.nodes().filter(parts).filter_map(|node| tree.length(node)).sum()
        };
        tips.iter().cartesian_product(&tips).map(path).collect()
    }

    #[test]
    fn far_taxa_and_groups_leave_every_path_its_digits_in_every_method() {
        type Build = fn(Matrix) -> sneath_error::Result<Tree>;
        let methods: [(&str, Build); 7] = [
            ("nj", |matrix| joining::join(matrix, Method::Nj, None)),
            ("bionj", |matrix| joining::join(matrix, Method::Bionj, None)),
            ("bme", |matrix| evolution::tree(matrix, None)),
            ("holes", |mut matrix| {
                let farthest = (1..8).max_by(|&a, &b| {
                    matrix.distances.get(0, a).total_cmp(&matrix.distances.get(0, b))
                });
                matrix.set(0, farthest.unwrap(), f64::NAN);
                incomplete::join(matrix, Method::Nj, None)
            }),
            ("upgma", |matrix| Ok(linkage::cluster(matrix, Linkage::Upgma, None)?.tree())),
            ("farris", |matrix| linkage::additive_tree(matrix, None, Linkage::Upgma, None)),
            ("base", |matrix| linkage::additive_tree(matrix, Some("t0001"), Linkage::Upgma, None)),
        ];
        let groups: [&[usize]; 4] = [&[12, 1], &[12, 1, 1, 1], &[12, 2], &[9, 8]];
        for (groups, far, (name, build)) in
            itertools::iproduct!(groups, [999.0, 9_999_999.0, 1e15, 1e99], methods)
        {
            let square = with_far_groups(groups, far);
            let tree = build(matrix(&square)).unwrap();
            for (found, expected) in summed_paths(&tree).into_iter().zip(square.concat()) {
                assert!(
                    (found - expected).abs() <= 1e-3 * expected,
                    "{name} {groups:?} {far}: {tree}"
                );
            }
        }
    }
}
