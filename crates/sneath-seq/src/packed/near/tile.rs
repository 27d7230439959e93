//! Up to 512 samples seen column by column: who has each variant, and who lacks each site.

use std::ops::Range;

use itertools::Itertools;
use sneath_machine::prefetch::for_reading;

use super::counts::planes_for;
use super::paths::Variant;
use crate::line::Line;
use crate::packed::sparse::Sparse;

/// More variants in common would seldom skip more.
pub(super) const MOST_COMMON: usize = 31;

const NOBODY: Line = Line([0; 8]);

#[derive(Debug)]
pub(super) struct Tile {
    pub samples: Line,
    /// How many variants each has, as bit planes.
    pub variant_counts: Vec<Line>,
    pub most_variants: usize,
    /// The columns of some variants that they all have.
    pub common: Vec<u32>,
    /// The variants that any of them has, in order: their columns, codes and carriers.
    columns: Columns,
    codes: Vec<u32>,
    carriers: Vec<Line>,
    /// Where any gap starts or ends, and who lacks the columns before each such place.
    gap_edges: Columns,
    lacking: Vec<Line>,
}

impl Tile {
    pub fn new(sparse: &Sparse, samples: &[usize]) -> Self {
        let listed = || samples.iter().map(|&sample| &sparse.samples[sample]).enumerate();
        let most_variants = listed().map(|(_, own)| own.differences.len()).max().unwrap_or(0);
        let mut variant_counts = vec![NOBODY; planes_for(most_variants)];
        let (mut variants, mut edges) = (Vec::new(), Vec::new());
        for (lane, own) in listed() {
            let count = own.differences.len();
            let planes = variant_counts.iter_mut().enumerate();
            planes.filter(|(bit, _)| count >> bit & 1 == 1).for_each(|(_, line)| line.insert(lane));
            let key = |(column, code): Variant| u64::from(column) << 32 | u64::from(code);
            variants.extend(own.differences.iter().map(|&variant| (key(variant), lane)));
            edges.extend(own.gaps.iter().flat_map(|gap| [(gap.start, lane), (gap.end, lane)]));
        }
        let (variants, carriers) = grouped(variants);
        let (gap_edges, changes) = grouped(edges);
        let toggled = changes.iter().scan(NOBODY, |lacking, change| {
            *lacking = Line(std::array::from_fn(|word| lacking.0[word] ^ change.0[word]));
            Some(*lacking)
        });
        let mut lacking = Vec::with_capacity(changes.len() + 1);
        lacking.extend([NOBODY].into_iter().chain(toggled));
        let (columns, codes): (Vec<_>, _) =
            variants.iter().map(|&key| ((key >> 32) as u32, key as u32)).unzip();
        let (sites, samples) = (sparse.reference.len(), line_of(0..samples.len()));
        let common = columns.iter().zip(&carriers).filter(|&(_, line)| *line == samples);
        Self {
            samples,
            common: common.map(|(&column, _)| column).take(MOST_COMMON).collect(),
            variant_counts,
            most_variants,
            columns: Columns::new(columns, sites),
            codes,
            carriers,
            gap_edges: Columns::new(gap_edges, sites),
            lacking,
        }
    }

    /// Fetches what looking up `columns` will read. Each look-up is three cache misses that wait
    /// for each other; taken a stage at a time, those of all the columns overlap.
    pub fn prefetch(&self, columns: &[u32]) {
        for list in [&self.columns, &self.gap_edges] {
            columns.iter().for_each(|&column| for_reading(list.start(column)));
        }
        for list in [&self.columns, &self.gap_edges] {
            columns
                .iter()
                .for_each(|&column| for_reading(&list.sorted[*list.start(column) as usize]));
        }
        columns.iter().for_each(|&column| for_reading(self.lacking(column)));
    }

    /// The places of the variants in `columns`.
    #[inline(always)]
    pub fn variants_in(&self, columns: Range<u32>) -> Range<usize> {
        let first = self.columns.first_from(columns.start);
        match columns.len() {
            1 => first..self.columns.walk(first, columns.end),
            _ => first..self.columns.first_from(columns.end),
        }
    }

    #[inline(always)]
    pub fn carriers(&self, variants: Range<usize>) -> &[Line] {
        &self.carriers[variants]
    }

    /// Those who have `code`, given the variants of one column.
    #[inline(always)]
    pub fn carriers_of(&self, mut variants: Range<usize>, code: u32) -> &Line {
        let place = variants.find(|&place| self.codes[place] == code);
        place.map_or(&NOBODY, |place| &self.carriers[place])
    }

    #[inline(always)]
    pub fn lacking(&self, column: u32) -> &Line {
        &self.lacking[self.gap_edges.first_from(column + 1)]
    }
}

/// The distinct keys in order, each with the samples that have it.
fn grouped<K: Ord + Copy>(mut entries: Vec<(K, usize)>) -> (Vec<K>, Vec<Line>) {
    entries.sort_unstable_by_key(|&(key, _)| key);
    let groups = entries.chunk_by(|one, next| one.0 == next.0).collect_vec();
    groups.iter().map(|same| (same[0].0, line_of(same.iter().map(|&(_, lane)| lane)))).unzip()
}

fn line_of(lanes: impl Iterator<Item = usize>) -> Line {
    let mut line = NOBODY;
    lanes.for_each(|lane| line.insert(lane));
    line
}

/// Columns in rising order, with a table that leads to nearly the right place among them.
#[derive(Debug)]
struct Columns {
    /// Ends with one that is past all.
    sorted: Vec<u32>,
    /// For each stretch of 2^`shift` columns, how many come before it.
    starts: Vec<u32>,
    shift: u32,
}

impl Columns {
    fn new(mut sorted: Vec<u32>, sites: usize) -> Self {
        let shift = (sites / (sorted.len() + 1)).max(1).ilog2();
        sorted.push(u32::MAX);
        let mut place = 0;
        let start = |stretch: usize| {
            place +=
                sorted[place..].iter().take_while(|&&c| (c as usize) < stretch << shift).count();
            place as u32
        };
        let starts = (0..=sites >> shift).map(start).collect();
        Self { sorted, starts, shift }
    }

    #[inline(always)]
    fn start(&self, column: u32) -> &u32 {
        &self.starts[(column >> self.shift) as usize]
    }

    /// How many are below `column`.
    #[inline(always)]
    fn first_from(&self, column: u32) -> usize {
        self.walk(*self.start(column) as usize, column)
    }

    /// Likewise, if they are at least `place`.
    #[inline(always)]
    fn walk(&self, mut place: usize, column: u32) -> usize {
        // The first step is too often taken, and not taken, for a branch.
        place += usize::from(self.sorted[place] < column);
        while self.sorted[place] < column {
            place += 1;
        }
        place
    }
}
