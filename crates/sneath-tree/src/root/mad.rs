//! Minimal ancestor deviation (Tria, Landan and Dagan 2017), in O(n²) time and O(n) memory.
//!
//! The score of a root ρ is Σ (d(ρ,b) − d(ρ,c))² / d(b,c)² over all pairs of tips. Along a branch
//! only the pairs that it parts change, so one walk from each tip gives every branch's parabola.

use std::ops::Range;

use fearless_simd::dispatch;
use sneath_error::Result;
use sneath_io::Progress;
use sneath_machine::parallel::map_ordered;
use sneath_machine::simd;

use super::optimal::{Parabola, Search, TIED_SQUARES};
use crate::paths::THREADED_TIPS;
use crate::{NodeId, Tree};

/// Sums run in this many lanes at every vector width, so that all CPUs round alike.
const LANES: usize = 8;

/// Roots where the tips of each pair are most nearly equidistant from their common ancestor.
/// Pairs that are no distance apart are skipped.
pub fn mad<'a>(tree: Tree, progress: impl Into<Option<&'a Progress>>) -> Result<Tree> {
    let unwatched = Progress::default();
    let progress = progress.into().unwrap_or(&unwatched);
    let search = Search::new(tree)?;
    let walks = Walks::new(&search)?;
    let tips: Vec<NodeId> = walks.tree.tips().collect();
    if tips.len() > THREADED_TIPS {
        progress.start("rooting", tips.len() as u64);
    }
    // Batches do not depend on the number of threads, and are added in order.
    let mut totals = vec![Crossing::default(); walks.depths.len()];
    let walk = |batch: &[NodeId]| {
        let crossings = dispatch!(simd::level(), _simd => walks.from(batch));
        progress.advance(batch.len() as u64);
        Ok(crossings)
    };
    map_ordered(tips.chunks(THREADED_TIPS).map(Ok), walk, |crossings| {
        for (total, crossing) in totals.iter_mut().zip(crossings) {
            total.weight += crossing.weight;
            total.pull += crossing.pull;
        }
        Ok(())
    })?;
    let pairs = (tips.len() * tips.len() / 2) as f64;
    Ok(search.best_of_parabolas(TIED_SQUARES * pairs, |node| {
        let Crossing { weight, pull } = totals[node];
        let vertex = if weight > 0.0 { pull / (2.0 * weight) } else { 0.0 };
        Parabola { curvature: 4.0 * weight, vertex }
    }))
}

/// Sums over the pairs that a branch parts: b below its lower end v, c elsewhere.
#[derive(Clone, Copy, Default)]
struct Crossing {
    /// Σ 1 / d(b,c)².
    weight: f64,
    /// Σ (d(v,c) − d(v,b)) / d(b,c)².
    pull: f64,
}

struct Walks<'a> {
    tree: &'a Tree,
    runs: Vec<Range<u32>>,
    depths: Vec<f64>,
    tip_depths: Vec<f64>,
    /// A distance up to this is rounding noise, or too small to square.
    negligible: f64,
}

impl<'a> Walks<'a> {
    fn new(search: &'a Search) -> Result<Self> {
        let tree = &search.unrooted.tree;
        let depths = tree.depths()?;
        let tip_depths = tree.tips().map(|tip| depths[tip]).collect();
        let negligible = (1e-13 * search.scale).max(1e-140);
        Ok(Self { tree, runs: tree.tip_runs(), depths, tip_depths, negligible })
    }

    /// What the pairs whose b is among `tips` add to each branch.
    #[inline(always)]
    fn from(&self, tips: &[NodeId]) -> Vec<Crossing> {
        let mut crossings = vec![Crossing::default(); self.depths.len()];
        let mut path = Vec::new();
        for &tip in tips {
            path.clear();
            path.push(tip);
            path.extend(self.tree.ancestors(tip));
            // Downwards the outside only grows. Subtracting would lose it beside close pairs.
            let mut outside = [0.0; 2];
            for step in path.windows(2).rev() {
                let (node, fork) = (step[0], step[1]);
                let (inner, outer) = (&self.runs[node], &self.runs[fork]);
                for run in [outer.start..inner.start, inner.end..outer.end] {
                    self.add_inverses(&mut outside, tip, fork, run);
                }
                let [inverses, squares] = outside;
                let climb = self.depths[tip] - self.depths[node];
                crossings[node].weight += squares;
                crossings[node].pull += inverses - 2.0 * climb * squares;
            }
        }
        crossings
    }

    /// Adds Σ 1/d and Σ 1/d² for the paths from `tip` through `fork` to the tips of `run`.
    #[inline(always)]
    fn add_inverses(&self, sums: &mut [f64; 2], tip: NodeId, fork: NodeId, run: Range<u32>) {
        let (base, negligible) = (self.depths[fork], self.negligible);
        let climb = self.depths[tip] - base;
        let inverse = |depth: f64| {
            let distance = climb + (depth - base);
            if distance.abs() > negligible { 1.0 / distance } else { 0.0 }
        };
        let (groups, rest) =
            self.tip_depths[run.start as usize..run.end as usize].as_chunks::<LANES>();
        if !groups.is_empty() {
            let (mut inverses, mut squares) = ([0.0; LANES], [0.0; LANES]);
            for group in groups {
                for lane in 0..LANES {
                    let inverse = inverse(group[lane]);
                    inverses[lane] += inverse;
                    squares[lane] += inverse * inverse;
                }
            }
            sums[0] += inverses.iter().sum::<f64>();
            sums[1] += squares.iter().sum::<f64>();
        }
        for inverse in rest.iter().copied().map(inverse) {
            sums[0] += inverse;
            sums[1] += inverse * inverse;
        }
    }
}
