//! Triples and quartets that break a condition, and the local search for worse ones.

use itertools::Itertools;
use sneath_io::number::denoise;
use sneath_matrix::{Cell, Triangle};

use super::Verdict;

/// A triple or a quartet, which may hold a taxon twice.
#[derive(Debug)]
pub(super) struct Candidate {
    pub members: Vec<usize>,
    pub excess: f64,
}

/// Exchanges one member at a time for as long as that raises the excess.
pub(super) fn climb<C: Cell>(distances: &Triangle<C>, mut members: Vec<usize>) -> Candidate {
    let mut worst = excess(sides(distances, &members));
    let (mut member, mut unchanged) = (0, 0);
    while unchanged < members.len() {
        let mut best = members[member];
        unchanged += 1;
        for other in 0..distances.size() {
            members[member] = other;
            let excess = excess(sides(distances, &members));
            if excess > worst {
                (worst, best, unchanged) = (excess, other, 1);
            }
        }
        members[member] = best;
        member = (member + 1) % members.len();
    }
    Candidate { members, excess: worst }
}

impl Candidate {
    /// Puts the pair that is too far apart first, and names no taxon twice.
    pub fn into_verdict<C: Cell>(self, distances: &Triangle<C>) -> Verdict {
        let mut witness = self.members;
        witness.sort_unstable();
        let sides = sides(distances, &witness);
        match sides.into_iter().position_max_by(f64::total_cmp) {
            Some(1) => witness.swap(1, 2),
            Some(2) if witness.len() == 3 => witness.rotate_left(1),
            Some(2) => witness[1..].rotate_right(1),
            _ => {}
        }
        if witness[0] == witness[1] {
            witness.rotate_left(2);
        }
        witness.dedup();
        Verdict { witness, excess: denoise(self.excess, descending(sides)[0]) }
    }
}

/// The three distances of a triple, or the three pair sums of a quartet.
#[inline(always)]
pub(super) fn sides<C: Cell>(distances: &Triangle<C>, members: &[usize]) -> [f64; 3] {
    let d = |i, j| distances.get(i, j);
    match *members {
        [a, b, c] => [d(a, b), d(a, c), d(b, c)],
        [a, b, c, e] => [d(a, b) + d(c, e), d(a, c) + d(b, e), d(a, e) + d(b, c)],
        _ => unreachable!("a witness has three or four members"),
    }
}

/// Three numbers from the largest to the least, without branches.
#[inline(always)]
pub(super) fn descending([a, b, c]: [f64; 3]) -> [f64; 3] {
    let max = |x: f64, y: f64| if x > y { x } else { y };
    let min = |x: f64, y: f64| if x < y { x } else { y };
    let (high, low) = (max(a, b), min(a, b));
    [max(high, c), max(low, min(high, c)), min(low, c)]
}

#[inline(always)]
fn excess(sides: [f64; 3]) -> f64 {
    let [largest, middle, _] = descending(sides);
    largest - middle
}
