//! Exact counts, as big integers.

use itertools::Itertools;
use num_bigint::BigUint;
use sneath_error::{Error, ErrorKind, Result};

use super::{Family, Kind};

/// Counts trees. It keeps the tables of the recurrences, so a range costs what its end does.
#[derive(Debug, Default)]
pub struct Counter {
    /// Rooted multifurcating trees by leaves, from 1.
    multifurcating: Vec<BigUint>,
    /// Those of the last of these, by number of forks.
    by_forks: Vec<BigUint>,
    /// Rooted shapes by leaves, from 0.
    shapes: Vec<BigUint>,
}

impl Counter {
    /// The number of trees on `leaves` leaves, from 1 to [`Family::exact_limit`].
    pub fn exact(&mut self, family: Family, leaves: u64) -> Result<BigUint> {
        let limit = family.exact_limit();
        if !(1..=limit).contains(&leaves) {
            return Err(Error::new(format!("exact counts need 1 to {limit} leaves, not {leaves}"))
                .because(ErrorKind::Limit));
        }
        Ok(self.count(family, leaves))
    }

    pub(super) fn count(&mut self, family: Family, leaves: u64) -> BigUint {
        let (family, n) = family.reduced(leaves);
        match family.kind {
            _ if n < 3 => BigUint::from(1_u8),
            Kind::Binary => product((2..=n).map(|k| 2 * k - 3)),
            Kind::Ranked => product((2..=n).map(|k| k * (k - 1) / 2)),
            Kind::Multifurcating => self.multifurcating(n as usize),
            Kind::Shapes if family.rooted => self.shapes(n as usize)[n as usize].clone(),
            Kind::Shapes => unrooted_shapes(self.shapes(n as usize), n as usize),
        }
    }

    /// A new leaf joins one of the forks, or makes another on one of the branches (Felsenstein 1978).
    fn multifurcating(&mut self, leaves: usize) -> BigUint {
        for n in self.multifurcating.len() + 1..=leaves {
            self.by_forks.push(BigUint::from(n == 1));
            for forks in (0..n).rev().filter(|_| n > 1) {
                let on_branch = forks.checked_sub(1).map(|m| &self.by_forks[m] * (n + m - 1));
                self.by_forks[forks] *= forks;
                self.by_forks[forks] += on_branch.unwrap_or_default();
            }
            self.multifurcating.push(self.by_forks.iter().sum());
        }
        self.multifurcating[leaves - 1].clone()
    }

    /// The Wedderburn–Etherington numbers up to `leaves`: a shape is an unordered pair of shapes.
    pub(super) fn shapes(&mut self, leaves: usize) -> &[BigUint] {
        for n in self.shapes.len()..=leaves {
            let shapes = &self.shapes;
            let mut count: BigUint = (1..n.div_ceil(2)).map(|i| &shapes[i] * &shapes[n - i]).sum();
            if n > 0 && n % 2 == 0 {
                count += &shapes[n / 2] * (&shapes[n / 2] + 1_u8) / 2_u8;
            }
            self.shapes.push(count + u8::from(n == 1));
        }
        &self.shapes
    }
}

/// Otter's (1948) identity: trees are those rooted at a node, less those rooted on a branch, plus
/// those with two equal halves.
fn unrooted_shapes(rooted: &[BigUint], n: usize) -> BigUint {
    let zero = &rooted[0];
    let equal_parts =
        |n: usize, parts| if n.is_multiple_of(parts) { &rooted[n / parts] } else { zero };
    let triples = (1..n - 1).map(|i| &rooted[i] * (&rooted[n - i] + equal_parts(n - i, 2)));
    let at_forks = (triples.sum::<BigUint>() + equal_parts(n, 3)) / 3_u8;
    at_forks + &rooted[n - 1] + equal_parts(n, 2) - &rooted[n]
}

/// Multiplying in a balanced tree pairs numbers of like size, for which fast methods apply.
fn product(factors: impl Iterator<Item = u64>) -> BigUint {
    let words = factors.coalesce(|a, b| a.checked_mul(b).ok_or((a, b)));
    words.map(BigUint::from).tree_reduce(|a, b| a * b).unwrap_or_else(|| 1_u8.into())
}
