//! The close pairs of an alignment, without its matrix.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};
use itertools::Itertools;
use sneath_error::Result;

use crate::line::ones;
use crate::{Distances, Workspace};
use sneath_matrix::DistanceRow;

/// Which pairs are wanted. Those whose distance is NaN never are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Closeness {
    /// Only pairs at most this far apart.
    pub max_distance: Option<f64>,
    /// Only this many for each sample, the nearest first and ties by name.
    pub nearest: Option<usize>,
}

/// A sample and one that is close to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClosePair {
    /// The sample, among [`Distances::rows`].
    pub sample: usize,
    /// The other, among [`Distances::columns`]; `None` if the sample has no close pair.
    pub other: Option<usize>,
    /// How far apart they are; 0 if there is no other.
    pub distance: f64,
    /// The sites that they share; the sample's own if there is no other.
    pub sites: u32,
}

impl Distances {
    /// The close pairs of a block of rows, by row. [`Options::sites`](crate::Options::sites) must
    /// be set.
    ///
    /// Without queries or [`Closeness::nearest`] each pair comes once, in its later sample's row.
    pub fn close_pairs(
        &self,
        rows: Range<usize>,
        closeness: Closeness,
        workspace: &mut Workspace,
    ) -> Result<Vec<ClosePair>> {
        let all = self.columns().len();
        let halved = !self.has_queries() && closeness.nearest.is_none();
        let (mut pairs, mut lonely) = (Vec::new(), Vec::new());
        self.measure(
            rows,
            |row| 0..if halved { row } else { all },
            workspace,
            |row| {
                let before = pairs.len();
                self.select(row, closeness, &mut pairs);
                lonely.extend((pairs.len() == before).then_some(row.sample));
            },
        )?;
        // A sample with no earlier neighbour may have a later one, whose row holds the pair.
        let own = |row| if self.has_queries() { all + row } else { row };
        let rest = |row| own(row)..if halved { all } else { own(row) + 1 };
        self.measure(lonely, rest, workspace, |DistanceRow { sample, distances, sites }| {
            if within(&distances[1..], closeness).is_empty() {
                pairs.push(ClosePair { sample, other: None, distance: 0.0, sites: sites[0] });
            }
        })?;
        pairs.sort_by_key(|pair| pair.sample);
        Ok(pairs)
    }

    fn select(&self, row: DistanceRow, closeness: Closeness, pairs: &mut Vec<ClosePair>) {
        let DistanceRow { sample, distances, sites } = row;
        let others = within(distances, closeness)
            .into_iter()
            .filter(|&other| self.has_queries() || other != sample);
        let pair = |other: usize| ClosePair {
            sample,
            other: Some(other),
            distance: distances[other],
            sites: sites[other],
        };
        let Some(nearest) = closeness.nearest else { return pairs.extend(others.map(pair)) };
        let names = self.columns();
        let order = |&a: &usize, &b: &usize| {
            distances[a].total_cmp(&distances[b]).then_with(|| names[a].cmp(&names[b]))
        };
        pairs.extend(others.k_smallest_by(nearest.min(distances.len()), order).map(pair));
    }
}

/// The places of the distances that are small enough.
fn within(distances: &[f64], closeness: Closeness) -> Vec<usize> {
    let limit = closeness.max_distance.unwrap_or(f64::INFINITY);
    let (chunks, rest) = distances.as_chunks::<64>();
    let mut places = Vec::new();
    dispatch!(sneath_machine::simd::level(), simd => for (number, chunk) in chunks.iter().enumerate() {
        let mut close = 0;
        for (part, eight) in chunk.as_chunks().0.iter().enumerate() {
            close |= f64x8::load_array_ref(simd, eight).simd_le(limit).to_bitmask() << (8 * part);
        }
        ones(close).for_each(|place| places.push(64 * number + place));
    });
    places.extend(rest.iter().positions(|&d| d <= limit).map(|place| 64 * chunks.len() + place));
    places
}
