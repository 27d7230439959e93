//! The spanning tree from an index of neighbours, in two stages.
//!
//! Most edges are short, so one search for all pairs within a small radius settles most of the
//! tree. The pieces that are left then join in Borůvka's (1926) rounds: each finds its nearest
//! outsider, looking no farther than the nearest so far. The largest piece need not look at all.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;
use itertools::Itertools;
use sneath_io::Progress;
use sneath_machine::parallel;

use super::edge::Edge;
use super::growing::Growing;
use crate::Taxa;
use crate::pairs::{Closeness, DisjointSets, Neighbours, Pair, Seeker, nearby};

/// The first radius is to take in about one in so many samples around each, and within these
/// numbers. The more samples there are, the dearer a round is against a longer list.
const SAMPLES_PER_NEIGHBOUR: usize = 2500;
const NEIGHBOURS: [usize; 2] = [8, 160];
/// The radius is judged from so many samples, of which one may have so many times its share.
const PROBES: usize = 128;
const MOST_SHARES: usize = 10;
/// The first search is cut into no more jobs than this, as each ends with work of O(n).
const MOST_JOBS: usize = 256;
/// The samples that look for outsiders together.
const BATCH: usize = 512;
/// Roughly the nanoseconds of searching for one sample.
const STEPS: usize = 5000;

pub(super) fn offer_near_pairs(
    index: &dyn Neighbours,
    taxa: &Taxa,
    forest: &Growing,
    progress: &Progress,
) {
    let blocks = index.blocks();
    let radius = first_radius(index, taxa, forest);
    progress.start("spanning", taxa.len() as u64);
    if let Some(radius) = radius {
        offer_pairs_within(index, &blocks, radius, forest, progress);
    }
    if radius != Some(forest.limit) {
        join_pieces(index, &blocks, forest, progress);
    }
}

/// `None` if even the closest pairs are too many.
fn first_radius(index: &dyn Neighbours, taxa: &Taxa, forest: &Growing) -> Option<f64> {
    let probes = (0..taxa.len()).step_by(taxa.len().div_ceil(PROBES).max(1)).collect_vec();
    let neighbours = (taxa.len() / SAMPLES_PER_NEIGHBOUR).clamp(NEIGHBOURS[0], NEIGHBOURS[1]);
    let closeness =
        Closeness { max_distance: Some(forest.limit), nearest: Some(MOST_SHARES * neighbours) };
    let search = |probes| nearby::search(index, taxa, probes, closeness, Ordering::is_ne);
    let found = parallel::map(probes.chunks(PROBES / 8), PROBES * STEPS, search);
    let distances =
        found.iter().flatten().flatten().map(|pair| forest.digits.printed(pair.distance));
    let distances = distances.sorted_by(f64::total_cmp).collect_vec();
    let Some(too_far) = distances.get(probes.len() * neighbours) else {
        return Some(forest.limit);
    };
    distances.iter().rfind(|&distance| distance < too_far).map(|&d| forest.digits.reach(d))
}

fn offer_pairs_within(
    index: &dyn Neighbours,
    blocks: &[&[usize]],
    radius: f64,
    forest: &Growing,
    progress: &Progress,
) {
    let order = blocks.concat();
    let mut places = vec![0; order.len()];
    (0..).zip(&order).for_each(|(place, &sample)| places[sample] = place);
    let height = blocks.len().div_ceil(MOST_JOBS).max(1);
    let jobs = blocks.chunks(height).enumerate().rev();
    parallel::for_each(jobs, BATCH * STEPS, |(job, own)| {
        let (samples, places) = (own.concat(), &places[..]);
        let mut seeker = Earlier { forest, places, radius, edges: Vec::new() };
        index.search(&samples, 0..(job + 1) * height, &mut seeker);
        seeker.hand_over();
        progress.advance(samples.len() as u64);
    });
}

/// Seeks each pair within one radius, from its later sample in the index.
struct Earlier<'a> {
    forest: &'a Growing<'a>,
    places: &'a [u32],
    radius: f64,
    edges: Vec<Edge>,
}

impl Earlier<'_> {
    fn hand_over(&mut self) {
        self.forest.graph.keep_spanning(&mut self.edges);
        self.forest.add(std::mem::take(&mut self.edges));
    }
}

impl Seeker for Earlier<'_> {
    fn radius(&self, _sample: usize) -> f64 {
        self.radius
    }

    fn narrows(&self) -> bool {
        false
    }

    fn wants(&self, sample: usize, other: usize) -> bool {
        self.places[other] < self.places[sample]
    }

    fn take(&mut self, pairs: &[Pair]) {
        let within = pairs.iter().filter(|pair| pair.distance <= self.radius);
        self.edges.extend(within.filter_map(|&pair| self.forest.edge(pair)));
        if self.edges.len() > self.places.len() {
            self.hand_over();
        }
    }
}

/// Completes a forest whose edges are all in the tree.
fn join_pieces(index: &dyn Neighbours, blocks: &[&[usize]], forest: &Growing, progress: &Progress) {
    let (graph, mut sets) = (&forest.graph, DisjointSets::default());
    let mut edges = forest.edges();
    // The samples that have no edge left to find.
    let mut is_done = vec![false; graph.size()];
    loop {
        for [a, b] in edges.iter().map(|edge| graph.ends(edge)) {
            sets.unite(a, b);
            [a, b].into_iter().for_each(|end| is_done[end] |= graph.is_poor(end));
        }
        let pieces = (0..graph.size()).map(|sample| sets.root(sample)).collect_vec();
        let good = (0..graph.size()).filter(|&sample| !graph.is_poor(sample));
        let largest = good.map(|sample| pieces[sample]).max_by_key(|&piece| sets.size(piece));
        let seeks = |&sample: &usize| !is_done[sample] && Some(pieces[sample]) != largest;
        let seeking = blocks.iter().copied().flatten().copied().filter(seeks).collect_vec();
        if seeking.is_empty() {
            return;
        }
        let only_piece = |block: &&[usize]| {
            let good = block.iter().filter(|&&sample| !graph.is_poor(sample));
            good.map(|&sample| pieces[sample]).all_equal_value().ok()
        };
        let round = Round {
            forest,
            pieces: &pieces,
            piece_of_block: blocks.iter().map(only_piece).collect(),
            radii: pieces.iter().map(|_| AtomicU64::new(forest.limit.to_bits())).collect(),
        };
        progress.start("joining", seeking.len() as u64);
        let found = parallel::map(seeking.chunks(BATCH), BATCH * STEPS, |samples| {
            let mut seeker = Outsiders { round: &round, best: HashMap::default() };
            index.search(samples, 0..blocks.len(), &mut seeker);
            progress.advance(samples.len() as u64);
            seeker.best
        });
        let best = found.into_iter().flatten().into_grouping_map().min_by(|_, x, y| x.order(y));
        seeking.iter().for_each(|&sample| is_done[sample] = !best.contains_key(&pieces[sample]));
        edges = best.into_values().collect();
        forest.add(edges.clone());
    }
}

/// What the searches of one round share.
struct Round<'a> {
    forest: &'a Growing<'a>,
    pieces: &'a [usize],
    /// Where all good samples of a block are in one piece.
    piece_of_block: Vec<Option<usize>>,
    /// For each piece, the bits of a distance, which order as it does.
    radii: Vec<AtomicU64>,
}

/// Seeks each piece's best edge to a good sample of another.
struct Outsiders<'a> {
    round: &'a Round<'a>,
    best: HashMap<usize, Edge>,
}

impl Seeker for Outsiders<'_> {
    fn radius(&self, sample: usize) -> f64 {
        f64::from_bits(self.round.radii[self.round.pieces[sample]].load(Relaxed))
    }

    fn narrows(&self) -> bool {
        true
    }

    fn skips(&self, sample: usize, block: usize) -> bool {
        self.round.piece_of_block[block] == Some(self.round.pieces[sample])
    }

    fn wants(&self, sample: usize, other: usize) -> bool {
        let Round { forest, pieces, .. } = self.round;
        pieces[sample] != pieces[other] && !forest.graph.is_poor(other)
    }

    fn take(&mut self, pairs: &[Pair]) {
        let Round { forest, pieces, radii, .. } = self.round;
        for (piece, edge) in pairs.iter().filter_map(|&p| Some((pieces[p.a], forest.edge(p)?))) {
            let best = self.best.entry(piece).or_insert(edge);
            if edge.order(best).is_le() {
                *best = edge;
                // A pair that is printed alike may still win by its names.
                let radius = edge.distance + forest.digits.rounding();
                radii[piece].fetch_min(radius.to_bits(), Relaxed);
            }
        }
    }
}
