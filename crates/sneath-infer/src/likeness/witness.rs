//! Triples and quartets that break a condition, and the local search for worse ones.

use itertools::Itertools;
use sneath_io::number::denoise;
use sneath_matrix::{Cell, Triangle};

/// Taxa that break a condition.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    /// Three or four, the first two being the pair that is too far apart. Three that break the
    /// additive condition break the triangle inequality.
    pub taxa: Vec<usize>,
    /// By how much.
    pub excess: f64,
}

impl Witness {
    /// Exchanges one of three or four members at a time for as long as that raises the excess.
    pub(super) fn climb<C: Cell>(distances: &Triangle<C>, mut members: Vec<usize>) -> Self {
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
        Self::new(distances, members)
    }

    fn new<C: Cell>(distances: &Triangle<C>, mut members: Vec<usize>) -> Self {
        members.sort_unstable();
        let sides = sides(distances, &members);
        match sides.iter().position_min_by(|a, b| b.total_cmp(a)) {
            Some(1) => members.swap(1, 2),
            Some(2) if members.len() == 3 => members.rotate_left(1),
            Some(2) => members[1..].rotate_right(1),
            _ => {}
        }
        if members.len() == 4 && members[0] == members[1] {
            members.rotate_left(2);
        }
        members.dedup();
        let largest = sides.into_iter().fold(0.0, f64::max);
        Self { taxa: members, excess: denoise(excess(sides), largest) }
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

/// The longest distance from the last taxon, which is at least half of any in a metric.
pub(super) fn scale<C: Cell>(distances: &Triangle<C>) -> f64 {
    distances.row(distances.size() - 1).iter().map(|&cell| cell.into()).fold(0.0, f64::max)
}
