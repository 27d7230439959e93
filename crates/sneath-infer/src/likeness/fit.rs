//! The residuals of a matrix from an ultrametric, which say where violations can be.
//!
//! The ultrametric has no excess. So where the long side of a triple exceeds both others by more
//! than a limit, its residual exceeds the lowest of all residuals by more than that limit too.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};
use itertools::Itertools;
use sneath_machine::{parallel, simd};
use sneath_matrix::Cell;

use super::hierarchy::{Hierarchy, Link};
use super::view::View;
use crate::meter::Meter;

/// The rows that one task reads.
const BAND: usize = 128;

/// The lowest residual is first placed within a run of this many cells.
const RUN: usize = 256;

#[derive(Debug)]
pub(super) struct Fit {
    hierarchy: Hierarchy,
    /// By taxon.
    rows: Vec<Residuals>,
    lowest: f64,
}

/// The residuals between one taxon and those before it in the matrix.
#[derive(Debug)]
struct Residuals {
    taxon: usize,
    place: usize,
    lowest: f64,
    lowest_at: usize,
    /// Counts the diagonal too.
    highest: f64,
}

impl Fit {
    /// Reads the matrix once.
    pub fn new<C: Cell>(view: &View<C>, hierarchy: Hierarchy) -> Self {
        let size = view.size();
        let band = |start: usize| measure(view, &hierarchy, start..size.min(start + BAND));
        let bands = parallel::map((0..size).step_by(BAND), BAND * size / 2, band);
        let mut rows = bands.into_iter().flatten().collect_vec();
        rows.sort_unstable_by_key(|row| row.taxon);
        let lowest = rows.iter().map(|row| row.lowest).fold(f64::INFINITY, f64::min);
        Self { hierarchy, rows, lowest }
    }

    /// The highest residual less the lowest. No triple has a greater excess.
    pub fn range(&self) -> f64 {
        self.rows.iter().map(|row| row.highest - self.lowest).fold(0.0, f64::max)
    }

    /// How far the hierarchy lies above the matrix at most. Single linkage never does.
    pub fn overshoot(&self) -> f64 {
        -self.lowest
    }

    /// The pair of each row that the hierarchy most overestimates.
    pub fn lowest_links<C: Cell>(&self, view: &View<C>) -> impl Iterator<Item = Link> {
        let link = |[i, j]: [usize; 2]| Link { ends: [i, j], height: view.get(i, j) };
        self.rows[1..].iter().map(move |row| link([row.taxon, row.lowest_at]))
    }

    /// The taxa whose rows have a residual more than `limit` above the lowest; the worst first.
    pub fn rows_above(&self, limit: f64) -> Vec<usize> {
        let above = self.rows.iter().filter(|row| row.highest - self.lowest > limit);
        above.sorted_by(|a, b| b.highest.total_cmp(&a.highest)).map(|row| row.taxon).collect()
    }

    /// The base and a triple that exceeds `limit`, if one has any of `taxa` on its long side.
    pub fn witness_among<C: Cell>(
        &self,
        view: &View<C>,
        taxa: &[usize],
        limit: f64,
        meter: Meter,
    ) -> Option<Vec<usize>> {
        meter.start("checking triples", taxa.len() as u64);
        let first_found = AtomicUsize::new(usize::MAX);
        let search = |(at, &taxon): (usize, &usize)| {
            meter.advance(1);
            // The first find wins, so those after one need not look.
            (at < first_found.load(Relaxed)).then_some(())?;
            let triple = self.bad_triple(view, taxon, limit)?;
            first_found.fetch_min(at, Relaxed);
            Some(triple)
        };
        let found = parallel::map(taxa.iter().enumerate(), 4 * view.size(), search)
            .into_iter()
            .flatten()
            .next();
        found.map(|triple| view.base.into_iter().chain(triple).collect())
    }

    fn bad_triple<C: Cell>(&self, view: &View<C>, i: usize, limit: f64) -> Option<[usize; 3]> {
        let from_i = (0..view.size()).map(|j| view.get(i, j)).collect_vec();
        let mut suspects = Vec::new();
        self.hierarchy.row(self.rows[i].place, false, |j, fitted| {
            if from_i[j] - fitted - self.lowest > limit {
                suspects.push(j);
            }
        });
        let reach = suspects.iter().map(|&j| from_i[j] - limit).reduce(f64::max)?;
        let near = (0..view.size()).filter(|&k| from_i[k] < reach);
        let near = near.sorted_by(|&a, &b| from_i[a].total_cmp(&from_i[b])).collect_vec();
        suspects.into_iter().find_map(|j| {
            let short = from_i[j] - limit;
            let mut thirds = near.iter().take_while(|&&k| from_i[k] < short);
            thirds.find(|&&k| view.get(j, k) < short).map(|&k| [i, j, k])
        })
    }
}

/// Rows are taken in the hierarchy's order, in which one differs little from the last.
fn measure<C: Cell>(view: &View<C>, hierarchy: &Hierarchy, places: Range<usize>) -> Vec<Residuals> {
    let mut expected = vec![0.0; view.size()];
    let row = |place: usize| {
        let after_previous = place > places.start;
        hierarchy.row(place, after_previous, |j, fitted| expected[j] = fitted - view.stretch[j]);
        let taxon = hierarchy.order[place];
        let (cells, own) = (view.distances.row(taxon), view.stretch[taxon]);
        let (lowest, lowest_at, highest) =
            dispatch!(simd::level(), simd => extremes(simd, cells, &expected));
        let highest = highest.max(-expected[taxon]) + own;
        Residuals { taxon, place, lowest: lowest + own, lowest_at, highest }
    };
    places.clone().map(row).collect()
}

/// The lowest of `cells` less `expected`, where it first is, and the highest.
#[inline(always)]
fn extremes<S: Simd, C: Cell>(simd: S, cells: &[C], expected: &[f64]) -> (f64, usize, f64) {
    let (mut lowest, mut lowest_run, mut highest) = (f64::INFINITY, 0, f64::NEG_INFINITY);
    for (run, (cells, expected)) in cells.chunks(RUN).zip(expected.chunks(RUN)).enumerate() {
        let (mut lows, mut highs) = (f64x8::splat(simd, lowest), f64x8::splat(simd, highest));
        let (whole, rest) = cells.as_chunks::<8>();
        for (cells, expected) in whole.iter().zip(expected.as_chunks::<8>().0) {
            let cells = f64x8::load_array(simd, cells.map(Into::into));
            let residuals = cells - f64x8::load_array_ref(simd, expected);
            (lows, highs) = (lows.min(residuals), highs.max(residuals));
        }
        let rest = rest.iter().zip(&expected[8 * whole.len()..]).map(|(&c, e)| c.into() - e);
        let low = rest.clone().fold(lows.reduce_min(), f64::min);
        highest = rest.fold(highs.reduce_max(), f64::max);
        if low < lowest {
            (lowest, lowest_run) = (low, run);
        }
    }
    let at = (lowest_run * RUN..cells.len()).find(|&j| cells[j].into() - expected[j] == lowest);
    (lowest, at.unwrap_or(0), highest)
}
