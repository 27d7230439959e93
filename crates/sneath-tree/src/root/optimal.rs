//! Roots that minimise a score: each branch offers its best point, and the least score wins.

use sneath_error::Result;
use sneath_io::number::denoise;

use super::Unrooted;
use crate::reach::farthest_tips;
use crate::{NodeId, Tree};

/// Writing lengths to 12 digits changes a path by less than this share of the tree's scale.
const ROUNDING: f64 = 1e-11;

/// Sums of squares that differ by less than this share of their scale are tied.
pub(super) const TIED_SQUARES: f64 = 1e-13;

/// Writing a root's two lengths rounds them, which breaks the tie that it won. So a root that is
/// already at the best point of its branch stays within a tie this much looser.
const LOOSER: f64 = 1e3;

/// Roots halfway along the longest path between two tips, in O(n). Lengths may be negative.
pub fn midpoint(tree: Tree) -> Result<Tree> {
    let search = Search::new(tree)?;
    let reach = farthest_tips(&search.unrooted.tree, |node| search.length(node));
    Ok(search.best(ROUNDING * search.scale, |node| {
        let [down, up] = reach[node];
        let middle = (up - down) / 2.0;
        let height = search.clamp(node, middle);
        Point { height, score: (middle - height).abs() - (up + down) }
    }))
}

/// Roots where the tips' distances from the root vary least, in O(n) (Mai, Sayyari and Mirarab
/// 2017).
pub fn minvar(tree: Tree) -> Result<Tree> {
    let search = Search::new(tree)?;
    let tree = &search.unrooted.tree;
    let runs = tree.tip_runs();
    let (inside, tips) = (|node: NodeId| runs[node].len() as f64, runs[Tree::ROOT].len() as f64);
    // The summed distances from each node to the tips below it, and to all tips.
    let mut below = vec![0.0; runs.len()];
    for (node, parent) in tree.branches().rev() {
        below[parent] += below[node] + inside(node) * search.length(node);
    }
    let mut all = below.clone();
    for (node, parent) in tree.branches() {
        all[node] = all[parent] + (tips - 2.0 * inside(node)) * search.length(node);
    }
    Ok(search.best_of_parabolas(TIED_SQUARES * search.scale * search.scale, |node| {
        let (inside, outside) = (inside(node), tips - inside(node));
        let gap = (all[node] - below[node]) / outside - below[node] / inside;
        Parabola { curvature: 4.0 * inside * outside / (tips * tips), vertex: gap / 2.0 }
    }))
}

/// A tree whose branches all have lengths, waiting for its best root.
pub(super) struct Search {
    pub unrooted: Unrooted,
    /// The longest path from the old root, counting negative lengths as positive.
    pub scale: f64,
}

/// A score along a branch: `curvature · (height − vertex)²` plus a constant.
pub(super) struct Parabola {
    pub curvature: f64,
    pub vertex: f64,
}

/// A point on a branch, by its height above the lower end.
struct Point {
    height: f64,
    score: f64,
}

impl Search {
    pub fn new(tree: Tree) -> Result<Self> {
        tree.require_lengths()?;
        let mut search = Self { unrooted: Unrooted::new(tree), scale: 0.0 };
        let mut reach = vec![0.0; search.unrooted.tree.nodes().len()];
        for (node, parent) in search.unrooted.tree.branches() {
            reach[node] = reach[parent] + search.length(node).abs();
        }
        search.scale = reach.into_iter().fold(0.0, f64::max);
        Ok(search)
    }

    /// The best root for a score that is continuous at the nodes and a parabola on each branch.
    pub fn best_of_parabolas(&self, tie: f64, parabola: impl Fn(NodeId) -> Parabola) -> Tree {
        let rise = |Parabola { curvature, vertex }, height: f64| {
            curvature * height * (height - 2.0 * vertex)
        };
        // Only differences matter, so the old root scores 0.
        let mut scores = vec![0.0; self.unrooted.tree.nodes().len()];
        for (node, parent) in self.unrooted.tree.branches() {
            scores[node] = scores[parent] - rise(parabola(node), self.length(node));
        }
        self.best(tie, |node| {
            let parabola = parabola(node);
            let height = self.clamp(node, parabola.vertex);
            Point { height, score: scores[node] + rise(parabola, height) }
        })
    }

    /// Of tied branches the first wins, which is the old root's if that is among them.
    fn best(&self, tie: f64, point: impl Fn(NodeId) -> Point) -> Tree {
        let mut points = self.unrooted.branches().map(|node| (node, point(node)));
        let least = points.clone().map(|(_, point)| point.score).fold(f64::INFINITY, f64::min);
        let is_best = |(node, point): &(NodeId, Point)| {
            let slack = if self.is_old_root(*node, point.height) { LOOSER * tie } else { tie };
            point.score <= least + slack
        };
        match points.find(is_best) {
            Some((node, point)) => self.unrooted.rooted(node, self.halves(node, point.height)),
            None => self.unrooted.tree.clone(),
        }
    }

    fn is_old_root(&self, node: NodeId, height: f64) -> bool {
        let is_near = |old: f64| (old - height).abs() <= ROUNDING * self.scale;
        self.unrooted.holds_old_root(node) && self.unrooted.old_halves[0].is_some_and(is_near)
    }

    fn halves(&self, node: NodeId, height: f64) -> [Option<f64>; 2] {
        if self.is_old_root(node, height) {
            return self.unrooted.old_halves;
        }
        let length = self.length(node);
        let halves = match [height, length - height] {
            [below, _] if below.abs() <= ROUNDING * self.scale => [0.0, length],
            [_, above] if above.abs() <= ROUNDING * self.scale => [length, 0.0],
            halves => halves.map(|half| denoise(half, self.scale)),
        };
        halves.map(Some)
    }

    fn length(&self, node: NodeId) -> f64 {
        self.unrooted.tree.nodes[node].length
    }

    fn clamp(&self, node: NodeId, height: f64) -> f64 {
        height.clamp(self.length(node).min(0.0), self.length(node).max(0.0))
    }
}
