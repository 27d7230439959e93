//! Numbering the shapes of binary trees, so that a number picks one.
//!
//! A rooted shape is an unordered pair of smaller ones. An unrooted shape is seen from its centre:
//! three rooted shapes of under half the leaves each, or two of exactly half.

use itertools::Itertools;

use super::Counter;

/// Up to here the arithmetic fits 128 bits.
pub const MAX_LEAVES: usize = 90;

/// The number of rooted shapes of each size.
#[derive(Debug)]
pub struct Shapes(Vec<u128>);

impl Shapes {
    pub fn new(leaves: usize) -> Self {
        let narrow = |count| u128::try_from(count).expect("the leaves are few enough");
        Self(Counter::default().shapes(leaves).iter().map(narrow).collect())
    }

    /// Each node's parent in the chosen shape, of two leaves or more. The leaves come first.
    pub fn build(&self, rooted: bool, choose: &mut dyn FnMut(u128) -> u128) -> Vec<usize> {
        let leaves = self.0.len() - 1;
        let divisions = if rooted { pairs(leaves) } else { centres(leaves) };
        let number = choose(divisions.iter().map(|sizes| self.ways(sizes)).sum());
        let (mut parents, mut next_leaf) = (vec![leaves; leaves + 1], 0);
        let below = |fork, parts: Vec<_>| parts.into_iter().map(move |part| (fork, part));
        let mut pending = below(leaves, self.parts(divisions, number)).collect_vec();
        while let Some((parent, (size, number))) = pending.pop() {
            if size == 1 {
                parents[next_leaf] = parent;
                next_leaf += 1;
            } else {
                pending.extend(below(parents.len(), self.parts(pairs(size), number)));
                parents.push(parent);
            }
        }
        parents
    }

    /// The number of unordered sets of shapes with these `sizes`, which ascend.
    fn ways(&self, sizes: &[usize]) -> u128 {
        sizes.chunk_by(PartialEq::eq).map(|same| multisets(self.0[same[0]], same.len())).product()
    }

    /// The size and number of each part of shape `number`, among those of all `divisions`.
    fn parts(&self, divisions: Vec<Vec<usize>>, mut number: u128) -> Vec<(usize, u128)> {
        let holds_number = |sizes: &Vec<usize>| {
            number.checked_sub(self.ways(sizes)).inspect(|&rest| number = rest).is_none()
        };
        let sizes = divisions.into_iter().find(holds_number).expect("the number is in range");
        let mut parts = Vec::new();
        for same in sizes.chunk_by(PartialEq::eq) {
            let (shapes, ways) = (self.0[same[0]], self.ways(same));
            let mut rest = number % ways;
            number /= ways;
            // Multisets are numbered by their greatest member, then by the others.
            for members in (1..=same.len()).rev() {
                let greatest = last_that(shapes, |shape| multisets(shape, members) <= rest);
                rest -= multisets(greatest, members);
                parts.push((same[0], greatest));
            }
        }
        parts
    }
}

fn pairs(leaves: usize) -> Vec<Vec<usize>> {
    (1..=leaves / 2).map(|small| vec![small, leaves - small]).collect()
}

fn centres(leaves: usize) -> Vec<Vec<usize>> {
    let with_largest =
        |large| pairs(leaves - large).into_iter().map(move |pair| vec![pair[0], pair[1], large]);
    let triples = (1..leaves.div_ceil(2)).flat_map(with_largest).filter(|sizes| sizes.is_sorted());
    triples.chain(leaves.is_multiple_of(2).then(|| vec![leaves / 2; 2])).collect()
}

/// The ways to pick `members` of `kinds` things, with repeats and in no order.
fn multisets(kinds: u128, members: usize) -> u128 {
    (0..members as u128).fold(1, |ways, picked| ways * (kinds + picked) / (picked + 1))
}

/// The last number below `end` that `holds`, which is true of 0 and turns false only once.
fn last_that(mut end: u128, holds: impl Fn(u128) -> bool) -> u128 {
    let mut last = 0;
    while end - last > 1 {
        let middle = last.midpoint(end);
        if holds(middle) { last = middle } else { end = middle }
    }
    last
}
