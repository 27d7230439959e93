//! The vote among shortlisted pairs.
//!
//! Each ordered pair of nodes (i, j) whose distances are known votes on a candidate (a, b). It
//! agrees if its margin, `d(a, i) + d(b, j) − d(a, b) − d(i, j)`, is not negative.

use std::cmp::Ordering;
use std::ops::{Add, Neg};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x4, i64x4};
use itertools::{Itertools, izip};
use sneath_machine::{parallel, simd};

use super::table::Table;

/// The rows that one task reads. It is fixed so that sums do not depend on the threads.
const BAND: usize = 32;

/// How many candidates are kept up to date, since those that leave the shortlist often return.
const REMEMBERED: usize = 32;

/// The candidates whose votes are counted, the most recently shortlisted first.
#[derive(Debug, Default)]
pub(super) struct Ballot(Vec<Entry>);

#[derive(Debug)]
struct Entry {
    pair: [usize; 2],
    /// `d(a, i)` and `d(b, j) − d(a, b)`.
    terms: [Vec<f64>; 2],
    tally: Tally,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    agreeing: i64,
    voting: i64,
    margins: f64,
}

impl Ballot {
    /// The pair with the highest share of agreement. Ties go to the most voters, then the most
    /// holes filled, then the largest sum of margins, then the first by name.
    pub fn winner(
        &mut self,
        table: &Table,
        shortlist: impl Iterator<Item = [usize; 2]>,
        slack: f64,
    ) -> [usize; 2] {
        let (mut listed, mut entering) = (Vec::new(), Vec::new());
        for pair in shortlist {
            match self.0.iter().position(|entry| entry.pair == pair) {
                Some(at) => listed.push(self.0.remove(at)),
                None => entering.push(Entry::new(table, pair, slack)),
            }
        }
        count_all(table, &mut entering, slack);
        listed.append(&mut entering);
        listed.sort_unstable_by_key(|entry| entry.pair);
        let best = listed.iter().reduce(|best, next| match next.compare(best, table, slack) {
            Ordering::Greater => next,
            _ => best,
        });
        let winner = best.expect("the shortlist is not empty").pair;
        self.0.splice(..0, listed);
        self.0.truncate(REMEMBERED);
        winner
    }

    /// Follows the join of a `pair` that was `distance` apart. The columns are without its slots.
    pub fn join(
        &mut self,
        pair @ [a, b]: [usize; 2],
        distance: f64,
        old: &[Vec<f64>; 2],
        new: &[f64],
        slack: f64,
    ) {
        self.0.retain(|entry| !entry.pair.iter().any(|slot| pair.contains(slot)));
        // The votes of the two together are taken back with the first one's.
        let mut first = old[0].clone();
        first[b] = distance;
        for entry in &mut self.0 {
            let lost = entry.votes(a, &first, slack) + entry.votes(b, &old[1], slack);
            let [x, y] = entry.pair;
            let apart = entry.terms[0][y];
            (entry.terms[0][a], entry.terms[1][a]) = (new[x], new[y] - apart);
            (entry.terms[0][b], entry.terms[1][b]) = (f64::NAN, f64::NAN);
            entry.tally = entry.tally + -lost + entry.votes(a, new, slack);
        }
    }
}

fn count_all(table: &Table, entries: &mut [Entry], slack: f64) {
    let rows = table.occupied().collect_vec();
    let count = |band: &[usize]| {
        let mut tallies = vec![Tally::default(); entries.len()];
        for (&i, (at, entry)) in band.iter().cartesian_product(entries.iter().enumerate()) {
            tallies[at] = tallies[at] + entry.votes(i, table.distances.row(i), slack);
        }
        tallies
    };
    for tallies in parallel::map(rows.chunks(BAND), BAND * entries.len() * rows.len() / 2, count) {
        izip!(&mut *entries, tallies).for_each(|(entry, tally)| entry.tally = entry.tally + tally);
    }
}

impl Entry {
    /// An entry with no votes counted, less those of `pair` itself, which has no say.
    fn new(table: &Table, pair @ [a, b]: [usize; 2], slack: f64) -> Self {
        let apart = table.distances.get(a, b);
        let mut terms = pair.map(|slot| table.column(&table.distances, slot));
        (terms[0][a], terms[1][b]) = (0.0, 0.0);
        terms[1].iter_mut().for_each(|term| *term -= apart);
        let mut entry = Self { pair, terms, tally: Tally::default() };
        let mut own = vec![f64::NAN; a + 1];
        own[a] = apart;
        entry.tally = -entry.votes(b, &own, slack);
        entry
    }

    fn compare(&self, other: &Self, table: &Table, slack: f64) -> Ordering {
        let (ours, theirs) = (self.tally, other.tally);
        let cross = |one: Tally, other: Tally| i128::from(one.agreeing) * i128::from(other.voting);
        let lead = ours.margins - theirs.margins;
        (cross(ours, theirs).cmp(&cross(theirs, ours)))
            .then(ours.voting.cmp(&theirs.voting))
            .then_with(|| self.holes_filled(table).cmp(&other.holes_filled(table)))
            .then(if lead.abs() > slack * ours.voting as f64 {
                lead.total_cmp(&0.0)
            } else {
                Ordering::Equal
            })
    }

    fn holes_filled(&self, table: &Table) -> usize {
        let [a, b] = self.pair.map(|slot| &table.holes[slot]);
        a.len() + b.len() - 2 * a.iter().filter(|hole| b.binary_search(hole).is_ok()).count()
    }

    /// The votes of (i, j) and (j, i) for each j in `from_i`.
    fn votes(&self, i: usize, from_i: &[f64], slack: f64) -> Tally {
        dispatch!(simd::level(), simd => self.votes_with(simd, i, from_i, slack))
    }

    /// There are always four lanes, so that every CPU adds in the same order.
    #[inline(always)]
    fn votes_with<S: Simd>(&self, simd: S, i: usize, from_i: &[f64], slack: f64) -> Tally {
        let [from_a, from_b] = self.terms.each_ref().map(|terms| &terms[..from_i.len()]);
        let [(from_i, rest_i), (from_a, rest_a), (from_b, rest_b)] =
            [from_i, from_a, from_b].map(<[f64]>::as_chunks::<4>);
        let [rest_i, rest_a, rest_b] = [rest_i, rest_a, rest_b]
            .map(|rest| std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(f64::NAN)));
        let own = [self.terms[0][i], self.terms[1][i]];
        let mut lanes = [Lanes::new(simd); 2];
        for (from_i, from_a, from_b) in izip!(from_i, from_a, from_b) {
            lanes[0].count(simd, own[0], from_b, from_i, slack);
            lanes[1].count(simd, own[1], from_a, from_i, slack);
        }
        lanes[0].count(simd, own[0], &rest_b, &rest_i, slack);
        lanes[1].count(simd, own[1], &rest_a, &rest_i, slack);
        lanes[0].total() + lanes[1].total()
    }
}

/// A [`Tally`] in each lane.
#[derive(Clone, Copy)]
struct Lanes<S: Simd> {
    agreeing: i64x4<S>,
    voting: i64x4<S>,
    margins: f64x4<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = i64x4::splat(simd, 0);
        Self { agreeing: zero, voting: zero, margins: f64x4::splat(simd, 0.0) }
    }

    #[inline(always)]
    fn count(&mut self, simd: S, own: f64, others: &[f64; 4], between: &[f64; 4], slack: f64) {
        let margin =
            f64x4::load_array_ref(simd, others) + own - f64x4::load_array_ref(simd, between);
        let known = margin.simd_eq(margin);
        // A true lane of a mask is −1.
        self.agreeing -= margin.simd_ge(-slack).to_vector();
        self.voting -= known.to_vector();
        self.margins += known.select(margin, f64x4::splat(simd, 0.0));
    }

    #[inline(always)]
    fn total(self) -> Tally {
        Tally {
            agreeing: self.agreeing.reduce_sum(),
            voting: self.voting.reduce_sum(),
            margins: self.margins.to_array().iter().sum(),
        }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            agreeing: self.agreeing + other.agreeing,
            voting: self.voting + other.voting,
            margins: self.margins + other.margins,
        }
    }
}

impl Neg for Tally {
    type Output = Self;

    fn neg(self) -> Self {
        Self { agreeing: -self.agreeing, voting: -self.voting, margins: -self.margins }
    }
}
