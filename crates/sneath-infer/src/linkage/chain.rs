//! The nearest-neighbour chain (Murtagh 1983): step from a cluster to its nearest until two are
//! each other's nearest, merge those, and go on from what is left of the chain.
//!
//! Reading a cluster's distances costs a cache miss for half of them, so those of the last few
//! clusters are kept. Most are then read once, to find a neighbour, and reused for the merge.

use fearless_simd::dispatch;
use itertools::izip;
use sneath_io::number::denoise;
use sneath_machine::parallel::Team;
use sneath_machine::simd;
use sneath_matrix::{Cell, Taxa, Triangle};

use super::dendrogram::Merge;
use super::neighbours::{Nearest, Neighbours, VACANT};
use super::rule::{Linkage, Rule};
use crate::meter::Meter;
use crate::slots::{BLOCK, Lane, Slots, in_blocks};

const KEPT_ROWS: usize = 8;

/// A cluster is known by the rank of its first name.
type Rank = usize;

#[derive(Clone, Copy)]
struct Cluster {
    first_taxon: usize,
    slot: usize,
    size: u32,
    distance: f64,
}

/// All distances from one cluster.
struct ClusterRow {
    from: Rank,
    blocks: Vec<Neighbours>,
}

impl ClusterRow {
    fn get(&self, slot: usize) -> f64 {
        self.blocks[slot / BLOCK].distances[slot % BLOCK]
    }

    fn nearest(&self) -> Nearest {
        let of_blocks = self.blocks.iter().map(|block| block.nearest);
        of_blocks.fold(Neighbours::NONE.nearest, |best, next| if next < best { next } else { best })
    }
}

pub(super) struct Chain<C> {
    linkage: Linkage,
    slots: Slots<C>,
    team: Team,
    clusters: Vec<Cluster>,
    /// The cluster in each slot.
    ranks: Vec<Lane<f64>>,
    /// The most recently used last.
    rows: Vec<ClusterRow>,
    spare_blocks: Vec<Vec<Neighbours>>,
}

impl<C: Cell> Chain<C> {
    pub fn new(distances: Triangle<C>, taxa: &Taxa, linkage: Linkage) -> Self {
        let slots = Slots::new(distances);
        let alone = |taxon| Cluster { first_taxon: taxon, slot: taxon, size: 1, distance: 0.0 };
        Self {
            linkage,
            team: Team::new(slots.blocks()),
            slots,
            clusters: taxa.by_name().into_iter().map(alone).collect(),
            ranks: in_blocks(taxa.ranks().into_iter().map(f64::from), VACANT),
            rows: Vec::new(),
            spare_blocks: Vec::new(),
        }
    }

    /// All merges, each after those it builds on.
    pub fn run(mut self, meter: Meter) -> Vec<Merge> {
        let work = |clusters: usize| (clusters * clusters) as u64;
        meter.start("clustering", work(self.slots.clusters()) - 1);
        let (mut merges, mut chain) = (Vec::new(), Vec::new());
        while let clusters @ 2.. = self.slots.clusters() {
            let tip = chain.pop().unwrap_or(0);
            let row = self.take_row(tip);
            let nearest = row.nearest();
            // On a tie the way back wins, or the chain could circle.
            let ties = |back: &mut Rank| row.get(self.clusters[*back].slot) <= nearest.tie_limit;
            if let Some(back) = chain.pop_if(ties) {
                let other = self.take_row(back);
                merges.push(if tip < back {
                    self.merge(row, other)
                } else {
                    self.merge(other, row)
                });
                meter.advance(work(clusters) - work(clusters - 1));
            } else {
                chain.extend([tip, nearest.rank as Rank]);
                self.keep_row(row);
            }
        }
        merges
    }

    fn take_row(&mut self, from: Rank) -> ClusterRow {
        if let Some(kept) = self.rows.iter().position(|row| row.from == from) {
            return self.rows.remove(kept);
        }
        let slot = self.clusters[from].slot;
        let mut blocks = self.spare_blocks.pop().unwrap_or_default();
        blocks.resize(self.slots.blocks(), Neighbours::NONE);
        self.vacate(slot);
        self.team.share(izip!(self.slots.strips(), &mut blocks, &self.ranks), |hand| {
            dispatch!(simd::level(), simd => for (strip, block, ranks) in hand {
                strip.prefetch(slot);
                strip.read(slot, &mut block.distances);
                block.settle(simd, ranks);
            });
        });
        self.occupy(slot, from);
        ClusterRow { from, blocks }
    }

    fn keep_row(&mut self, row: ClusterRow) {
        if self.rows.len() == KEPT_ROWS {
            self.spare_blocks.push(self.rows.remove(0).blocks);
        }
        self.rows.push(row);
    }

    /// Merges `other` into `first`, which is first by name.
    fn merge(&mut self, mut first: ClusterRow, other: ClusterRow) -> Merge {
        let (a, b) = (self.clusters[first.from], self.clusters[other.from]);
        let rule = self.linkage.rule(a.size, b.size);
        let distance = match (rule, first.get(b.slot)) {
            (Rule::Mean { .. }, mean) if a.size + b.size > 2 => denoise(mean, mean),
            (_, given) => given,
        };
        // Among distances that tie, a later merge may be the lower by rounding.
        let distance = distance.max(a.distance).max(b.distance);
        // The higher slot has the shorter column to write.
        let slot = a.slot.max(b.slot);
        self.clusters[first.from] = Cluster { slot, size: a.size + b.size, distance, ..a };

        self.vacate(a.slot);
        self.vacate(b.slot);
        self.team.share(
            izip!(self.slots.strips(), &mut first.blocks, &other.blocks, &self.ranks),
            |hand| {
                dispatch!(simd::level(), simd => for (strip, block, other, ranks) in hand {
                    for (to_a, &to_b) in block.distances.iter_mut().zip(&other.distances) {
                        *to_a = C::nearest(rule.apply(*to_a, to_b)).into();
                    }
                    block.settle(simd, ranks);
                    strip.write(slot, &block.distances);
                });
            },
        );
        self.occupy(slot, first.from);
        self.patch_rows(&first, [a.slot, b.slot]);
        self.keep_row(first);
        self.spare_blocks.push(other.blocks);
        self.compact();
        Merge { a: a.first_taxon, b: b.first_taxon, distance }
    }

    /// Brings the kept rows up to date with a merge that emptied or refilled `slots`.
    fn patch_rows(&mut self, merged: &ClusterRow, slots: [usize; 2]) {
        for row in &mut self.rows {
            for slot in slots {
                let block = &mut row.blocks[slot / BLOCK];
                block.distances[slot % BLOCK] = merged.get(self.clusters[row.from].slot);
                dispatch!(simd::level(), simd => block.settle(simd, &self.ranks[slot / BLOCK]));
            }
        }
    }

    fn compact(&mut self) {
        let Some(kept) = self.slots.compact() else { return };
        self.ranks = in_blocks(kept.iter().map(|&slot| self.ranks.as_flattened()[slot]), VACANT);
        for (slot, &rank) in self.ranks.as_flattened()[..kept.len()].iter().enumerate() {
            self.clusters[rank as Rank].slot = slot;
        }
        self.rows.clear();
    }

    fn vacate(&mut self, slot: usize) {
        self.slots.vacate(slot);
        self.ranks.as_flattened_mut()[slot] = VACANT;
    }

    fn occupy(&mut self, slot: usize, cluster: Rank) {
        self.slots.occupy(slot);
        self.ranks.as_flattened_mut()[slot] = cluster as f64;
    }
}
