//! The best forest so far, which threads improve together.

use std::sync::{Arc, Mutex, MutexGuard};

use fearless_simd::dispatch;

use super::Spanning;
use super::bottlenecks::Bottlenecks;
use super::edge::{Edge, Graph};
use crate::DistanceRow;
use crate::pairs::Pair;
use crate::write::Digits;

/// The pairs that are judged together, by one test on vectors.
const GROUP: usize = 32;
/// The most pairs that wait, for each sample.
const MOST_WAITING: usize = 4;

/// Pairs that would improve the forest wait until they are as many as the samples, and are then
/// merged in. Until then other pairs are judged by a forest that is out of date, which lets too
/// many through and never too few.
pub(super) struct Growing<'a> {
    pub graph: Graph<'a>,
    /// The longest distance that is printed as one within the limit.
    pub limit: f64,
    pub digits: Digits,
    forest: Mutex<Arc<Bottlenecks>>,
    waiting: Mutex<Vec<Edge>>,
    merging: Mutex<()>,
}

impl<'a> Growing<'a> {
    pub fn new(graph: Graph<'a>, &Spanning { max_distance, digits, .. }: &Spanning) -> Self {
        let limit = max_distance.map_or(f64::INFINITY, |limit| digits.reach(limit));
        let forest = Mutex::new(Arc::new(Bottlenecks::new(&graph, Vec::new(), limit)));
        Self { graph, limit, digits, forest, waiting: Mutex::default(), merging: Mutex::default() }
    }

    /// Offers the pairs of a row whose samples are those from `first` on.
    pub fn offer_row(&self, row: DistanceRow, first: usize) {
        let (forest, slack) = (Arc::clone(&lock(&self.forest)), self.digits.rounding());
        let own = forest.reach[row.sample];
        let may_matter =
            |distance: f64, reach: f64| (distance - slack <= own) | (distance - slack <= reach);
        let groups = row.distances.chunks(GROUP).zip(forest.reach[first..].chunks(GROUP));
        let mut better = Vec::new();
        dispatch!(sneath_machine::simd::level(), _ => for (group, (distances, reach)) in groups.enumerate() {
            let flag = |flags, (lane, (&d, &r))| flags | u32::from(may_matter(d, r)) << lane;
            let mut flags: u32 = distances.iter().zip(reach).enumerate().fold(0, flag);
            while flags != 0 {
                let place = GROUP * group + flags.trailing_zeros() as usize;
                flags &= flags - 1;
                better.extend(self.improving(&forest, slack, Pair::in_row(row, place, first + place)));
            }
        });
        self.add(better);
    }

    /// The edge of `pair`, if it is better than the path that `forest` has.
    #[inline(always)]
    fn improving(&self, forest: &Bottlenecks, slack: f64, pair: Pair) -> Option<Edge> {
        let worst = forest.between(pair.a, pair.b);
        if worst.is_some_and(|worst| pair.distance - slack > worst.distance) {
            return None;
        }
        self.edge(pair).filter(|edge| worst.is_none_or(|worst| edge.order(worst).is_lt()))
    }

    /// `None` for a pair that can be no edge.
    #[inline]
    pub fn edge(&self, pair: Pair) -> Option<Edge> {
        let printed = || Pair { distance: self.digits.printed(pair.distance), ..pair };
        self.graph.edge((pair.distance <= self.limit).then(printed)?)
    }

    pub fn add(&self, edges: Vec<Edge>) {
        if edges.is_empty() {
            return;
        }
        let waiting = {
            let mut waiting = lock(&self.waiting);
            waiting.extend(edges);
            waiting.len() + 1
        };
        let merging = match waiting / self.graph.size() {
            0 => None,
            // While one thread merges the others go on, as long as little piles up.
            1..MOST_WAITING => self.merging.try_lock().ok(),
            _ => Some(lock(&self.merging)),
        };
        if let Some(_merging) = merging
            && lock(&self.waiting).len() + 1 >= self.graph.size()
        {
            let waiting = std::mem::take(&mut *lock(&self.waiting));
            let edges = self.merged(waiting);
            *lock(&self.forest) = Arc::new(Bottlenecks::new(&self.graph, edges, self.limit));
        }
    }

    fn merged(&self, waiting: Vec<Edge>) -> Vec<Edge> {
        let mut edges = lock(&self.forest).edges.clone();
        edges.extend(waiting);
        self.graph.keep_spanning(&mut edges);
        edges
    }

    /// The forest of all that has been offered.
    pub fn edges(&self) -> Vec<Edge> {
        self.merged(lock(&self.waiting).clone())
    }

    pub fn finish(self) -> Vec<Pair> {
        self.graph.pairs(self.edges())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}
