//! The pairs that the joining criterion ranks highest, when it is taken over known distances.
//!
//! A pair scores `(R(x) + R(y) − lost) / shared − d(x, y)`. `R` sums a node's known distances,
//! `shared` counts the other nodes known to both, and `lost` sums the distances to those known to
//! only one. A join changes the last two only near its own holes. It also moves no score far, so
//! most rows stay under their ceilings and are not read.

use fearless_simd::dispatch;
use itertools::izip;
use sneath_error::Result;
use sneath_machine::simd;
use sneath_matrix::Triangle;

use super::table::{Table, set_column};

const SHORTLIST: usize = 15;

/// A join raises no score by more than this many times `high − low`, the span of all distances and
/// 0, over the `s ≥ 2` nodes that the pair then shares.
///
/// But for a constant, a score is `m = (2·d(x, y) + Σ t) / s`, with a term `t = d(x, k) + d(y, k)` for
/// each shared node. It rises most when it loses two terms and gains the new node's, by
/// `(m + t(new) − t(a) − t(b)) / s`. Each `t` is between `2·low` and `2·high`, which makes four spans
/// of that, and `m` exceeds the mean of its terms by `2·d(x, y) / s`, at most one span more.
const RISE_IN_SPANS: f64 = 5.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub score: f64,
    /// The lower slot first.
    pub pair: [usize; 2],
}

#[derive(Debug)]
pub(super) struct Criterion {
    /// NaN for a vacant slot.
    sums: Vec<f64>,
    lost: Triangle,
    /// How many nodes have no distance to one or both of a pair. The counts are exact.
    unshared: Triangle<f32>,
    /// No score in a row is higher.
    ceilings: Vec<f64>,
    /// The least and the greatest of all distances so far, and of 0.
    span: [f64; 2],
}

impl Criterion {
    pub fn new(table: &Table) -> Result<Self> {
        let slots = table.slots();
        let mut criterion = Self {
            sums: vec![0.0; slots],
            lost: Triangle::zeros(slots)?,
            unshared: Triangle::zeros(slots)?,
            ceilings: vec![f64::INFINITY; slots],
            span: [0.0; 2],
        };
        for slot in 0..slots {
            criterion.count(&table.column(&table.distances, slot), [slot; 2], 1.0);
        }
        Ok(criterion)
    }

    /// The best pairs that have a distance and share a node, the best first.
    pub fn shortlist(&mut self, table: &Table) -> Vec<Candidate> {
        let mut rows: Vec<usize> = table.occupied().collect();
        // The most promising rows go first, to set a high bar.
        let promising = (2 * SHORTLIST).min(rows.len() - 1);
        rows.select_nth_unstable_by(promising, |&a, &b| {
            self.ceilings[b].total_cmp(&self.ceilings[a])
        });
        let (mut best, mut scores) = (Vec::<Candidate>::new(), Vec::new());
        let bar = |best: &[Candidate]| best.get(SHORTLIST - 1).map_or(f64::MIN, |last| last.score);
        for y in rows {
            if self.ceilings[y] < bar(&best) {
                continue;
            }
            self.ceilings[y] = dispatch!(simd::level(), _ => self.score_row(table, y, &mut scores));
            if self.ceilings[y] < bar(&best) {
                continue;
            }
            for (x, &score) in scores.iter().enumerate() {
                if score >= bar(&best) {
                    let pair = [x, y];
                    let at = best.partition_point(|c| (-c.score, c.pair) < (-score, pair));
                    best.insert(at, Candidate { score, pair });
                    best.truncate(SHORTLIST);
                }
            }
        }
        best
    }

    /// Follows a join that `table` already shows. The columns are without the joined slots.
    pub fn join(&mut self, table: &Table, pair: [usize; 2], old: &[Vec<f64>; 2], new: &[f64]) {
        let [a, b] = pair;
        self.sums[b] = f64::NAN;
        old.iter().for_each(|column| self.count(column, pair, -1.0));
        self.count(new, pair, 1.0);
        self.sums[a] = new.iter().filter(|distance| !distance.is_nan()).sum();
        self.count_pairs_of(table, a, new);

        let most_holes = table.holes.iter().map(Vec::len).max().unwrap_or(0);
        let shared = table.nodes().saturating_sub(2 + 2 * most_holes);
        let rise = RISE_IN_SPANS * (self.span[1] - self.span[0]) / shared as f64;
        for y in table.occupied() {
            let ceiling = self.ceilings[y] + rise;
            self.ceilings[y] = if y == a || shared < 2 {
                f64::INFINITY
            } else {
                let (lost, unshared) = (self.lost.get(a, y), self.unshared.get(a, y));
                let total = self.sums[y] + self.sums[a] - lost;
                ceiling.max(score(total, table.nodes() as f64 - unshared, new[y]))
            };
        }
    }

    /// Fills `scores` with those of `y` and each lower slot, and returns the highest.
    #[inline(always)]
    fn score_row(&self, table: &Table, y: usize, scores: &mut Vec<f64>) -> f64 {
        let (own, nodes) = (self.sums[y], table.nodes() as f64);
        scores.resize(y, 0.0);
        let cells = izip!(table.distances.row(y), self.lost.row(y), self.unshared.row(y));
        for (out, sum, (&distance, lost, &unshared)) in izip!(&mut *scores, &self.sums, cells) {
            *out = score(own + sum - lost, nodes - f64::from(unshared), distance);
        }
        scores.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    /// Adds a node, or with a `sign` of −1 takes it away, for all pairs outside `skipped`.
    fn count(&mut self, column: &[f64], skipped: [usize; 2], sign: f64) {
        let known = |distance: f64| if distance.is_nan() { 0.0 } else { sign * distance };
        let mut holes = Vec::new();
        for (y, &distance) in column.iter().enumerate() {
            if self.sums[y].is_nan() || skipped.contains(&y) {
                continue;
            }
            self.sums[y] += known(distance);
            self.span = [self.span[0].min(distance), self.span[1].max(distance)];
            if distance.is_nan() {
                holes.push(y);
                izip!(self.lost.row_mut(y), column).for_each(|(lost, &x)| *lost += known(x));
                self.unshared.row_mut(y).iter_mut().for_each(|count| *count += sign as f32);
            } else if !holes.is_empty() {
                let (lost, unshared) = (self.lost.row_mut(y), self.unshared.row_mut(y));
                for &x in &holes {
                    lost[x] += sign * distance;
                    unshared[x] += sign as f32;
                }
            }
        }
    }

    /// Counts afresh for the pairs of the new node in `slot`.
    fn count_pairs_of(&mut self, table: &Table, slot: usize, column: &[f64]) {
        let mut lost = vec![0.0; table.slots()];
        let mut unshared = vec![table.holes[slot].len() as f64; table.slots()];
        for &hole in &table.holes[slot] {
            let distances = table.column(&table.distances, hole as usize);
            izip!(&mut lost, distances).filter(|(_, d)| !d.is_nan()).for_each(|(sum, d)| *sum += d);
        }
        for (lost, unshared, holes) in izip!(&mut lost, &mut unshared, &table.holes) {
            for distance in holes.iter().map(|&hole| column[hole as usize]).filter(|d| !d.is_nan())
            {
                *lost += distance;
                *unshared += 1.0;
            }
        }
        set_column(&mut self.lost, slot, &lost);
        set_column(&mut self.unshared, slot, &unshared);
    }
}

/// The score of a pair that `known` nodes, its own two included, have both distances to. NaN if
/// there is no other, or if the pair has no distance.
#[inline(always)]
fn score(total: f64, known: f64, distance: f64) -> f64 {
    if known > 2.0 { total / (known - 2.0) - distance } else { f64::NAN }
}
