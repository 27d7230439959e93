//! Counting one sample against eight at a time.
//!
//! The others' planes are interleaved, so that each lane of a vector belongs to one pair from
//! start to end. Nothing has to be summed across lanes, and ten columns cost as little as they should.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use itertools::Itertools;

use super::coding::{Coding, holding};
use crate::alphabet::Symbol;
use crate::count::Tally;

const LANES: usize = 8;

/// How the columns of a [`Tally`] are found in bit planes.
#[derive(Debug, PartialEq)]
pub(super) enum Kernel {
    Shared,
    Unequal,
    /// The pairs of codes that count: the row's, then the other's.
    Pairs(Vec<(u32, u32)>),
}

impl Kernel {
    pub fn new(tally: Tally, coding: &Coding) -> Self {
        let counts = |ours: Symbol, theirs: Symbol| {
            let mut sum = 0;
            tally.partners(ours, |sign, partner| {
                sum += sign * i8::from(partner.is_none_or(|partner| partner == theirs));
            });
            sum > 0
        };
        let codes = (0..).zip(coding.symbols());
        match tally {
            Tally::Sites => Self::Shared,
            Tally::Differences => Self::Unequal,
            _ => Self::Pairs(
                (codes.clone().cartesian_product(codes))
                    .filter_map(|((a, ours), (b, theirs))| counts(ours, theirs).then_some((a, b)))
                    .collect(),
            ),
        }
    }

    /// Whether it matters on what two samples agree.
    pub fn tells_agreements_apart(&self) -> bool {
        matches!(self, Self::Pairs(pairs) if pairs.iter().any(|(a, b)| a == b))
    }
}

/// One word of each of eight samples.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Lanes([u64; LANES]);

/// The samples that rows are counted against.
#[derive(Debug, Default)]
pub(super) struct Tile {
    /// Eight samples after eight samples, slab after slab.
    lanes: Vec<Lanes>,
    planes: usize,
    /// For each band and each code of the other sample, the row's columns that count against it.
    wanted: Vec<u64>,
}

impl Tile {
    pub fn load(&mut self, samples: &[&[u64]], planes: usize) {
        self.planes = planes;
        self.lanes.clear();
        for eight in samples.chunks(LANES) {
            let eight: [&[u64]; LANES] = std::array::from_fn(|lane| eight[lane % eight.len()]);
            self.lanes.extend((0..eight[0].len()).map(|word| Lanes(eight.map(|own| own[word]))));
        }
    }

    /// Writes each kernel's counts of `row` against the first `width` samples, from place `at` on.
    pub fn count(
        &mut self,
        row: &[u64],
        width: usize,
        kernels: &[Kernel],
        counts: &mut [Vec<u32>],
        at: usize,
    ) {
        let end = at + width.next_multiple_of(LANES);
        counts.iter_mut().for_each(|tally| tally.resize(tally.len().max(end), 0));
        let Some((sites, tallies)) = counts.split_last_mut() else { return };
        let sites = &mut sites[at..end];
        dispatch!(sneath_machine::simd::level(), simd => {
            // The shared sites come with the differences. If those are not wanted, the first tally
            // is overwritten below.
            let differences = &mut tallies[0][at..end];
            match self.planes {
                3 => self.compare(simd, 3, row, differences, sites),
                planes => self.compare(simd, planes, row, differences, sites),
            }
            for (kernel, tally) in kernels.iter().zip(tallies) {
                match (kernel, self.planes) {
                    (Kernel::Pairs(pairs), 3) => self.select::<_, 4>(simd, pairs, row, &mut tally[at..end]),
                    (Kernel::Pairs(pairs), _) => self.select::<_, 16>(simd, pairs, row, &mut tally[at..end]),
                    _ => {}
                }
            }
        });
    }

    /// `planes` is an argument so that the compiler can unroll the usual case.
    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        planes: usize,
        row: &[u64],
        differences: &mut [u32],
        sites: &mut [u32],
    ) {
        let results = differences.as_chunks_mut().0.iter_mut().zip(sites.as_chunks_mut().0);
        for ((differences, sites), eight) in results.zip(self.lanes.chunks_exact(row.len())) {
            let zero = u64x8::splat(simd, 0);
            let (mut unequal_total, mut shared_total) = (zero, zero);
            for (ours, theirs) in row.chunks_exact(planes).zip(eight.chunks_exact(planes)) {
                let shared = u64x8::load_array_ref(simd, &theirs[0].0) & ours[0];
                let mut unequal = zero;
                for plane in 1..planes {
                    unequal |= u64x8::load_array_ref(simd, &theirs[plane].0) ^ ours[plane];
                }
                unequal_total += (unequal & shared).count_ones();
                shared_total += shared.count_ones();
            }
            (*differences, *sites) = (narrowed(unequal_total), narrowed(shared_total));
        }
    }

    /// Counts any pairs of codes below `CODES`. Each plane of the other sample chooses between two
    /// halves of the row's masks, until the mask for its code is left in each column.
    #[inline(always)]
    fn select<S: Simd, const CODES: usize>(
        &mut self,
        simd: S,
        pairs: &[(u32, u32)],
        row: &[u64],
        counts: &mut [u32],
    ) {
        let planes = 1 + CODES.ilog2() as usize;
        self.wanted.clear();
        for slab in row.chunks_exact(planes) {
            let mut masks = [0; CODES];
            for &(ours, theirs) in pairs {
                masks[theirs as usize] |= holding(slab, ours);
            }
            self.wanted.extend_from_slice(&masks);
        }
        let wanted = self.wanted.as_chunks::<CODES>().0;
        let groups = self.lanes.chunks_exact(row.len());
        for (counts, eight) in counts.as_chunks_mut().0.iter_mut().zip(groups) {
            let mut total = u64x8::splat(simd, 0);
            for (wanted, theirs) in wanted.iter().zip(eight.chunks_exact(planes)) {
                let mut masks = [total; CODES];
                for code in 0..CODES {
                    masks[code] = u64x8::splat(simd, wanted[code]);
                }
                for (plane, bits) in theirs.iter().enumerate().skip(1) {
                    let set = u64x8::load_array_ref(simd, &bits.0);
                    for half in 0..CODES >> plane {
                        masks[half] = masks[2 * half] & !set | masks[2 * half + 1] & set;
                    }
                }
                total += (masks[0] & u64x8::load_array_ref(simd, &theirs[0].0)).count_ones();
            }
            *counts = narrowed(total);
        }
    }
}

#[inline(always)]
fn narrowed<S: Simd>(totals: u64x8<S>) -> [u32; LANES] {
    let mut counts = [0; LANES];
    for (count, total) in counts.iter_mut().zip(totals.to_array()) {
        *count = total as u32;
    }
    counts
}
