//! Estimates for the pairs of a small matrix that are saturated or share no sites.

use itertools::Itertools;
use sneath_matrix::Triangle;

/// A taxon borrows from so many of its nearest at most.
const DONORS: usize = 6;

/// Replaces every NaN. A taxon borrows the distance from one of its nearest, lengthened by as
/// much as its other distances exceed theirs; of the two taxa's estimates the mean is taken. Where
/// neither can borrow, the pair is as far apart as any.
pub(crate) fn fill(distances: &mut Triangle) {
    if !distances.cells().iter().fold(false, |any, cell| any | cell.is_nan()) {
        return;
    }
    let size = distances.size();
    let mut square = Vec::new();
    distances.copy_rows(0..size, size, &mut square);
    let rows = square.chunks(size).collect_vec();
    let largest = distances.cells().iter().fold(0.0, |largest, &cell| cell.max(largest));
    let donors = (0..size).map(|taxon| donors(&rows, taxon)).collect_vec();
    let borrowed = |taxon: usize, other: usize| {
        let offers = donors[taxon].iter().map(|&(donor, excess)| rows[donor][other] + excess);
        offers.into_iter().find(|offer| !offer.is_nan())
    };
    for (i, row) in distances.rows_mut().enumerate() {
        for (j, cell) in row.iter_mut().enumerate().filter(|(_, cell)| cell.is_nan()) {
            *cell = match (borrowed(i, j), borrowed(j, i)) {
                (Some(one), Some(other)) => 0.5 * (one + other),
                (one, other) => one.or(other).unwrap_or(largest),
            }
            .max(0.0);
        }
    }
}

/// The nearest taxa to one that has holes, each with the mean by which its distances are shorter.
fn donors(rows: &[&[f64]], taxon: usize) -> Vec<(usize, f64)> {
    let own = rows[taxon];
    let wanted = if own.iter().any(|cell| cell.is_nan()) { DONORS } else { 0 };
    let known = (0..own.len()).filter(|&other| other != taxon && !own[other].is_nan());
    let nearest = known.k_smallest_by(wanted, |&a, &b| own[a].total_cmp(&own[b]).then(a.cmp(&b)));
    let with_excess = |donor: usize| {
        // Against each other the two excesses cancel, so they need not be left out of the sum.
        let (mut sum, mut count) = (0.0, 0_u32);
        for excess in own.iter().zip(rows[donor]).map(|(own, theirs)| own - theirs) {
            sum += if excess.is_nan() { 0.0 } else { excess };
            count += u32::from(!excess.is_nan());
        }
        (donor, sum / f64::from(count.max(3) - 2))
    };
    nearest.map(with_excess).collect()
}
