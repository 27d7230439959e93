//! The loop of neighbour joining: choose a pair, join it, repeat.

use fearless_simd::dispatch;
use itertools::{Itertools, izip};
use sneath_machine::parallel::{self, Team};
use sneath_machine::simd;
use sneath_matrix::{Cell, Triangle};

use super::block::{Block, VACANT};
use super::bounds::{Bounds, Criterion};
use super::reduction::{Method, Reduction, Side};
use super::search::{Hit, Search};
use super::sums::{Quantum, row_sums};
use super::update::Update;
use crate::Step;
use crate::forest::Forest;
use crate::meter::Meter;
use crate::slots::{BLOCK, Slots};
use crate::span::Span;

/// The subtree in a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// Its number in the forest.
    pub id: usize,
    /// BIONJ's `v(i, j)` is `d(i, j)` plus this for each of the two; 0 for a taxon.
    pub variance: f64,
}

/// The node that the last join made.
#[derive(Clone, Copy)]
struct Newest {
    slot: usize,
    /// The least `q` among its pairs.
    best: f64,
    /// No pair of older nodes has a lower `q`.
    floor: f64,
}

pub(crate) struct Engine<C> {
    method: Method,
    forest: Forest,
    slots: Slots<C>,
    team: Team,
    quantum: Quantum,
    nodes: Vec<Node>,
    blocks: Vec<Block>,
    bounds: Vec<Bounds>,
    drift: f64,
    newest: Option<Newest>,
}

impl<C: Cell> Engine<C> {
    /// Starts from single taxa, whose ties go by `ranks`.
    pub fn of_taxa(distances: Triangle<C>, ranks: Vec<u32>, span: Span, method: Method) -> Self {
        let nodes = (0..ranks.len()).map(|id| Node { id, variance: 0.0 }).collect();
        Self::new(distances, nodes, Forest::new(ranks), span.largest, method)
    }

    /// Starts from `nodes` of `forest`, which lie `distances` apart, none more than `largest`.
    pub fn new(
        distances: Triangle<C>,
        nodes: Vec<Node>,
        forest: Forest,
        largest: f64,
        method: Method,
    ) -> Self {
        let quantum = Quantum::new(largest, nodes.len());
        let slots = Slots::new(distances);
        let team = Team::new(slots.blocks());
        let sums = row_sums(slots.distances(), quantum);
        let mut engine = Self {
            method,
            forest,
            slots,
            team,
            quantum,
            nodes,
            blocks: Vec::new(),
            bounds: Vec::new(),
            drift: 0.0,
            newest: None,
        };
        engine.lay_out(sums);
        engine
    }

    /// Joins until one tree is left.
    pub fn run(mut self, meter: Meter, mut watch: Option<&mut dyn FnMut(Step)>) -> Forest {
        let work = |nodes: usize| (nodes * nodes) as u64;
        meter.start("joining", work(self.slots.clusters()).saturating_sub(work(3)));
        while let nodes @ 4.. = self.slots.clusters() {
            let pair = self.choose();
            let reduction = self.reduction(pair);
            if let Some(watch) = &mut watch {
                watch(self.step(&pair.into_iter().zip(reduction.lengths).collect_vec()));
            }
            self.join(pair, reduction);
            meter.advance(work(nodes) - work(nodes - 1));
        }
        let last = self.last_branches();
        if let Some(watch) = watch {
            watch(self.step(&last));
        }
        match last.iter().map(|&(slot, length)| (self.nodes[slot].id, length)).collect_vec()[..] {
            [a, b, c] => drop(self.forest.join([a, b, c])),
            [a, b] => drop(self.forest.join([a, b])),
            _ => {}
        }
        self.forest
    }

    /// Sets up the blocks for slots that are all occupied.
    fn lay_out(&mut self, sums: Vec<i64>) {
        let factor = self.quantum.mean_factor(sums.len());
        self.blocks = sums.chunks(BLOCK).map(|sums| Block::new(sums, factor)).collect();
        self.bounds = (0..self.slots.blocks()).map(Bounds::new).collect();
        (self.drift, self.newest) = (0.0, None);
        let criterion =
            Criterion { distances: self.slots.distances(), blocks: &self.blocks, drift: 0.0 };
        let size = self.slots.size();
        parallel::for_each(self.bounds.iter_mut().rev(), BLOCK * size / 16, |block| {
            dispatch!(simd::level(), simd => block.fill(simd, &criterion, size));
        });
    }

    fn criterion(&self) -> Criterion<'_, C> {
        Criterion { distances: self.slots.distances(), blocks: &self.blocks, drift: self.drift }
    }

    fn rank(&self, slot: usize) -> u32 {
        self.forest.rank(self.nodes[slot].id)
    }

    /// The slots of the pair to join, the first by name first.
    ///
    /// When the newest node has a pair at the floor, nothing can beat it and no search is
    /// needed. That is how identical samples and stars are joined in O(n) each, although
    /// nearly every pair ties.
    fn choose(&mut self) -> [usize; 2] {
        let slack = self.quantum.slack();
        let settled = self.newest.filter(|newest| newest.best <= newest.floor + slack);
        let searches = self.search(settled.is_none());
        let mut pair = match settled {
            Some(newest) => [newest.slot, self.first_partner(newest)],
            None => self.first_of_least(&searches),
        };
        pair.sort_unstable_by_key(|&slot| self.rank(slot));
        pair
    }

    /// Brings the newest node into the bounds, and then searches if that is `needed`.
    fn search(&mut self, needed: bool) -> Vec<Search> {
        let (drift, newest, margin) = (self.drift, self.newest, 3.0 * self.quantum.slack());
        let criterion =
            Criterion { distances: self.slots.distances(), blocks: &self.blocks, drift };
        self.team.share(self.bounds.iter_mut(), |blocks| {
            let mut search =
                Search::new(newest.map_or(f64::INFINITY, |newest| newest.best), margin);
            dispatch!(simd::level(), simd => {
                if let Some(Newest { slot, .. }) = newest {
                    for block in blocks.iter_mut() {
                        block.cover_newest(simd, &criterion, slot);
                    }
                }
                if needed {
                    search.run(simd, &criterion, blocks);
                }
            });
            search
        })
    }

    /// The first by name of the newest node's best partners.
    fn first_partner(&self, newest: Newest) -> usize {
        let limit = newest.best + self.quantum.slack() + self.criterion().mean(newest.slot);
        let mut first = (u32::MAX, 0);
        for (index, block) in self.blocks.iter().enumerate() {
            if block.newest.nearest <= limit {
                for (slot, distance, mean) in izip!(index * BLOCK.., &block.to_newest, &block.means)
                {
                    if distance - mean <= limit && slot != newest.slot {
                        first = first.min((self.rank(slot), slot));
                    }
                }
            }
        }
        first.1
    }

    /// The first by name of the pairs tied for the least `q`.
    fn first_of_least(&self, searches: &[Search]) -> [usize; 2] {
        let hits = || searches.iter().flat_map(|search| &search.hits);
        let limit = hits().map(|hit| hit.q).fold(f64::INFINITY, f64::min) + self.quantum.slack();
        let mut first = ((u32::MAX, u32::MAX), [0; 2]);
        for [i, j] in hits().filter(|hit| hit.q <= limit).flat_map(Hit::pairs) {
            let (one, other) = (self.rank(i), self.rank(j));
            let names = (one.min(other), one.max(other));
            // Names first, as they are in the cache and the distance is not.
            if names < first.0 && self.criterion().q(i, j) <= limit {
                first = (names, [i, j]);
            }
        }
        first.1
    }

    fn reduction(&self, pair: [usize; 2]) -> Reduction {
        let side =
            |slot| Side { mean: self.criterion().mean(slot), variance: self.nodes[slot].variance };
        let distance = self.slots.distances().get(pair[0], pair[1]);
        self.method.reduce(pair.map(side), distance, self.quantum.slack())
    }

    fn join(&mut self, joined @ [a, b]: [usize; 2], reduction: Reduction) {
        let q = self.criterion().q(a, b);
        let mean_factor = self.quantum.mean_factor(self.slots.clusters() - 1);
        let update = Update {
            joined,
            reduction,
            quantum: self.quantum,
            mean_factor,
            slots: self.slots.size(),
        };
        let new = update.new_slot();
        let [to_a, to_b] = reduction.lengths;
        let id = self.forest.join([(self.nodes[a].id, to_a), (self.nodes[b].id, to_b)]);
        self.nodes[new] = Node { id, variance: reduction.variance };
        for slot in joined {
            self.slots.vacate(slot);
            self.blocks[slot / BLOCK].means[slot % BLOCK] = VACANT;
        }

        let blocks = self.slots.strips().zip(&mut self.blocks);
        self.team
            .share(blocks, |blocks| dispatch!(simd::level(), simd => update.apply(simd, blocks)));

        let summaries = self.blocks.iter().map(|block| &block.newest);
        let sum = summaries.clone().map(|block| block.sum).sum();
        let rise = summaries.clone().map(|block| block.rise).fold(f64::NEG_INFINITY, f64::max);
        let nearest = summaries.map(|block| block.nearest).fold(f64::INFINITY, f64::min);
        self.slots.occupy(new);
        self.blocks[new / BLOCK].occupy(new % BLOCK, sum, mean_factor);
        let mean = self.criterion().mean(new);
        // Rounded up, so that the bounds stay bounds.
        self.drift = (self.drift + rise + self.quantum.size).next_up();
        self.newest = Some(Newest { slot: new, best: nearest - mean, floor: q - 2.0 * rise });

        if let Some(kept) = self.slots.compact() {
            self.nodes = kept.iter().map(|&slot| self.nodes[slot]).collect();
            self.lay_out(
                kept.iter().map(|&slot| self.blocks[slot / BLOCK].sums[slot % BLOCK]).collect(),
            );
        }
    }

    /// The branches from the last one, two or three nodes to their centre.
    fn last_branches(&self) -> Vec<(usize, f64)> {
        let d = |i, j| self.slots.distances().get(i, j);
        match self.slots.occupied().collect_vec()[..] {
            [a, b, c] => [(a, b, c), (b, a, c), (c, a, b)]
                .map(|(own, one, other)| (own, (d(own, one) + d(own, other) - d(one, other)) / 2.0))
                .to_vec(),
            [a, b] => vec![(a, d(a, b) / 2.0), (b, d(a, b) / 2.0)],
            _ => Vec::new(),
        }
    }

    fn step(&self, joined: &[(usize, f64)]) -> Step {
        let slots = self.slots.occupied().sorted_by_key(|&slot| self.rank(slot));
        let members = slots.map(|slot| (self.nodes[slot].id, slot)).collect_vec();
        Step::new(&members, |i, j| self.slots.distances().get(i, j), joined)
    }
}
