//! Filling a few holes from the four-point condition (Landry, Lapointe and Kirsch 1996).
//!
//! On a tree the two largest pair sums of a quartet are equal. So any two taxa i and j give
//! `d(a, b) ≤ max(d(a, i) + d(b, j), d(a, j) + d(b, i)) − d(i, j)`, with equality unless a and b are
//! sisters in the quartet. The least such bound over all quartets would follow the noise of the
//! worst, so only a few are asked: the closest, and the one that parts a from b most clearly.

use itertools::Itertools;
use sneath_machine::parallel;
use sneath_matrix::{Cell, Matrix};

/// With fewer taxa, joining across the holes takes no time to speak of.
const LEAST_TAXA: usize = 500;

/// How many of the closest quartets are asked.
const CLOSE_QUARTETS: usize = 8;

/// Fills the holes of a large matrix that has no more of them than taxa, in O(n) each, if every
/// taxon has most of its distances. Otherwise it changes nothing, and returns false.
pub(super) fn fill_few_holes<C: Cell>(matrix: &mut Matrix<C>) -> bool {
    let size = matrix.taxa.len();
    if size < LEAST_TAXA {
        return false;
    }
    let of_row = |i| {
        let row = matrix.distances.row(i).iter();
        row.positions(|&cell| cell.into().is_nan()).map(move |j| [i, j])
    };
    let holes = (0..size).flat_map(of_row).take(size + 1).collect_vec();
    let most_of_one = holes.iter().flatten().counts().into_values().max().unwrap_or(0);
    if holes.len() > size || most_of_one > size / 2 {
        return false;
    }
    let ranks = matrix.taxa.ranks();
    let estimates = parallel::map(holes.iter(), 20 * size, |&hole| estimate(matrix, &ranks, hole));
    let Some(estimates) = estimates.into_iter().collect::<Option<Vec<_>>>() else { return false };
    holes.into_iter().zip(estimates).for_each(|([i, j], distance)| matrix.set(i, j, distance));
    true
}

/// Ties go by `ranks`, so that the order of the rows does not show.
fn estimate<C: Cell>(matrix: &Matrix<C>, ranks: &[u32], mut pair: [usize; 2]) -> Option<f64> {
    pair.sort_unstable_by_key(|&taxon| ranks[taxon]);
    let from =
        |taxon| (0..ranks.len()).map(|other| matrix.distances.get(taxon, other)).collect_vec();
    let [a, b] = pair.map(from);
    let by = |key: &dyn Fn(usize) -> f64, &x: &usize, &y: &usize| {
        key(x).total_cmp(&key(y)).then(ranks[x].cmp(&ranks[y]))
    };
    let reach = |i: usize| a[i] + b[i];
    let shared = (0..ranks.len()).filter(|&i| !reach(i).is_nan());
    let j = shared.clone().min_by(|x, y| by(&|j| b[j], x, y))?;
    let between = from(j);
    let others = shared.filter(|&i| i != j && !between[i].is_nan());
    let sums = |i: usize| [a[i] + b[j], a[j] + b[i]];
    // Noise grows with distance, so a quartet's inner branch counts by its share of that.
    let clarity = |i| (sums(i)[0] - sums(i)[1]).abs() / (reach(i) + f64::MIN_POSITIVE);
    let clearest = others.clone().max_by(|x, y| by(&clarity, x, y));
    let closest = others.k_smallest_by(CLOSE_QUARTETS, |x, y| by(&reach, x, y));
    let bounds = closest.chain(clearest).map(|i| sums(i)[0].max(sums(i)[1]) - between[i]);
    bounds.reduce(f64::min).map(|distance| distance.max(0.0))
}
