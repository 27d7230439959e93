//! One search: some samples, in the order of their paths, against tile after tile.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use itertools::Itertools;
use sneath_matrix::pairs::Seeker;

use super::NearIndex;
use super::counts::{self, is_empty, load, planes_for};
use super::finds::Finds;
use super::tile::{MOST_COMMON, Tile};
use crate::line::{Line, TILE};

/// So many planes of counts stay in registers.
const FEW_PLANES: usize = 6;

struct Query<'a> {
    sample: usize,
    own_tile: usize,
    path: &'a [u32],
    /// The first steps that it shares with the query before.
    shared_steps: usize,
    /// The most differences that are within its radius.
    limit: usize,
}

/// What a search has done, which tells whether the index is worth having.
#[derive(Clone, Copy, Debug)]
pub(super) struct Work {
    pub lines: usize,
    pub pairs: usize,
}

pub(super) struct Search<'a> {
    index: &'a NearIndex,
    finds: Finds<'a>,
    /// The differences after each step of the last path, `stride` lines for each.
    trail: Vec<Line>,
    stride: usize,
    /// For each step, the tile's variants in its column.
    columns: Vec<Range<usize>>,
    /// The columns looked up in the last tile. The next is likely to need the same.
    looked_up: Vec<u32>,
    totals: [Line; 32],
    lines: usize,
}

impl<'a> Search<'a> {
    pub fn new(index: &'a NearIndex, seeker: &'a mut dyn Seeker) -> Self {
        let (finds, (trail, columns, looked_up, totals)) =
            (Finds::new(index, seeker), Default::default());
        Self { index, finds, trail, stride: 0, columns, looked_up, totals, lines: 0 }
    }

    pub fn run(mut self, from: &[usize], tiles: Range<usize>) -> Work {
        let tiles = tiles.start..tiles.end.min(self.index.tiles.len());
        let mut from = from.to_vec();
        from.sort_unstable_by_key(|&sample| self.index.places[sample]);
        from.chunks(TILE).for_each(|samples| self.search(samples, &tiles));
        self.finds.hand_over();
        Work { lines: self.lines, pairs: self.finds.given }
    }

    fn search(&mut self, samples: &[usize], tiles: &Range<usize>) {
        let (index, mut last): (_, &[u32]) = (self.index, &[]);
        let query = |&sample: &usize| {
            let path = index.paths.of(sample);
            let shared_steps = path.iter().zip(last).take_while(|(a, b)| a == b).count();
            last = path;
            let own_tile = index.places[sample] as usize / TILE;
            Query { sample, own_tile, path, shared_steps, limit: self.finds.limit(sample) }
        };
        let mut queries = samples.iter().map(query).collect_vec();
        let asking = Tile::new(index.sparse(), samples);
        self.stride = planes_for(asking.most_variants);
        self.trail.resize((asking.most_variants + 1) * self.stride, Line::default());
        self.columns.resize(asking.most_variants, 0..0);
        dispatch!(sneath_machine::simd::level(), simd => {
            // A sample's own tile comes first, as it is likely to shrink the radius most.
            for own in queries.chunk_by_mut(|one, next| one.own_tile == next.own_tile) {
                if tiles.contains(&own[0].own_tile) {
                    self.scan(simd, own[0].own_tile, own, None);
                }
            }
            let highest = |queries: &[Query]| queries.iter().map(|one| one.limit).max().unwrap_or(0);
            let mut limit = highest(&queries);
            for number in tiles.clone() {
                // The variants that the whole tile has are differences from each query that is as
                // the reference there.
                let mut from_all = [Line::default(); planes_for(MOST_COMMON)];
                let common = &index.tiles[number].common;
                let from_all = &mut from_all[..planes_for(common.len())];
                for &column in common {
                    let mut unusual = load(simd, asking.lacking(column));
                    for carriers in asking.carriers(asking.variants_in(column..column + 1)) {
                        unusual |= load(simd, carriers);
                    }
                    counts::add_one(from_all, !unusual);
                }
                self.lines += common.len();
                if !is_empty(counts::at_most(from_all, load(simd, &asking.samples), limit)) {
                    self.scan(simd, number, &mut queries, Some(from_all));
                    limit = if self.finds.narrows { highest(&queries) } else { limit };
                }
            }
        });
    }

    /// Searches one tile: for `queries` whose own it is or, given the differences that each has
    /// from all of it, for those whose own it is not.
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        number: usize,
        queries: &mut [Query],
        from_all: Option<&[Line]>,
    ) {
        let (index, stride) = (self.index, self.stride);
        let tile = &index.tiles[number];
        let everyone = load(simd, &tile.samples);
        tile.prefetch(&self.looked_up);
        self.looked_up.clear();
        // How many steps of the trail hold, and a limit that all were over after the last of them.
        let (mut steps, mut all_over) = (0, None);
        'queries: for (lane, query) in queries.iter_mut().enumerate() {
            if query.shared_steps < steps {
                (steps, all_over) = (query.shared_steps, None);
            }
            let limit = query.limit.checked_sub(counts::of(from_all.unwrap_or_default(), lane));
            let Some(limit) = limit.filter(|_| all_over < limit) else { continue };
            let is_searched = query.own_tile == number && from_all.is_some();
            if is_searched || self.finds.seeker.skips(query.sample, number) {
                continue;
            }
            all_over = None;
            loop {
                let (before, after) = self.trail.split_at_mut((steps + 1) * stride);
                let so_far = &before[steps * stride..][..planes_for(steps)];
                if steps > limit && is_empty(counts::at_most(so_far, everyone, limit)) {
                    all_over = Some(limit);
                    continue 'queries;
                }
                let Some(&step) = query.path.get(steps) else { break };
                let (column, code) = index.paths.variants[step as usize];
                let variants = tile.variants_in(column..column + 1);
                let agreeing = load(simd, tile.carriers_of(variants.clone(), code))
                    | load(simd, tile.lacking(column));
                let differing = Line((!agreeing).to_array());
                let sums = &mut after[..planes_for(steps + 1)];
                counts::add(simd, [so_far, &[differing]], sums);
                self.columns[steps] = variants;
                self.looked_up.push(column);
                steps += 1;
                self.lines += 3;
            }
            self.finish(simd, number, query);
        }
    }

    /// Counts exactly, for a query whose whole path is on the trail, and passes on the finds.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, number: usize, query: &mut Query) {
        let tile = &self.index.tiles[number];
        let planes = planes_for(query.path.len() + tile.most_variants).max(FEW_PLANES);
        if planes == FEW_PLANES {
            let mut totals = [Line::default(); FEW_PLANES];
            self.lines += self.count(simd, tile, query, &mut totals);
            self.totals[..FEW_PLANES].copy_from_slice(&totals);
        } else {
            let mut totals = self.totals;
            self.lines += 2 * self.count(simd, tile, query, &mut totals[..planes]);
            self.totals = totals;
        }
        let (totals, mut near) = (&self.totals[..planes], load(simd, &tile.samples));
        loop {
            if self.finds.narrows {
                query.limit = self.finds.limit(query.sample);
            }
            near = counts::at_most(totals, near, query.limit);
            if is_empty(near) {
                return;
            }
            let (differences, nearest) = counts::least(totals, near);
            near &= !nearest;
            self.finds.add(query.sample, (number, Line(nearest.to_array())), differences);
        }
    }

    /// Each variant of the others is a difference too, but for those in the query's own columns,
    /// which are counted already, and those in its gaps. Returns how many lines that took.
    #[inline(always)]
    fn count<S: Simd>(&self, simd: S, tile: &Tile, query: &Query, totals: &mut [Line]) -> usize {
        let steps = query.path.len();
        let at_own = &self.trail[steps * self.stride..][..planes_for(steps)];
        counts::add(simd, [at_own, &tile.variant_counts], totals);
        let gaps = &self.index.sparse().samples[query.sample].gaps;
        let mut lines = totals.len() + 2 * gaps.len();
        for place in 0..steps + gaps.len() {
            let variants = match place.checked_sub(steps) {
                None => self.columns[place].clone(),
                Some(gap) => tile.variants_in(gaps[gap].clone()),
            };
            lines += variants.len();
            for carriers in tile.carriers(variants) {
                counts::subtract_one(totals, load(simd, carriers));
            }
        }
        lines
    }
}
