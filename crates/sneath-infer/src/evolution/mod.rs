//! Balanced minimum evolution: a search for the tree that is shortest by Pauplin's (2000) formula.
//!
//! The moves are subtree pruning and regrafting (SPR), which include nearest-neighbour
//! interchanges, priced with the balanced averages of Desper and Gascuel (2002). A sweep finds the
//! best move of each inner node in O(n) and applies all those that do not touch one another. Later
//! sweeps look only near what changed, and the search ends when a sweep of every node finds nothing.
//! Beside the matrix it needs 24 bytes a pair.

mod averages;
mod scan;
#[cfg(test)]
mod tests;
mod topology;

use fearless_simd::Level;
use sneath_error::Result;
use sneath_io::Progress;
use sneath_machine::{parallel, simd};
use sneath_matrix::{Cell, Matrix, Taxa};
use sneath_tree::Tree;

use self::averages::Averages;
use self::scan::{Move, Scanner};
use self::topology::{Layout, Regraft, Topology};
use crate::forest::Forest;

/// A gain below this share of the tree's length is rounding noise.
const SLACK: f64 = 1e-12;

/// How many edges from a move the next sweep looks. Its effect on others halves with each.
const REACH: usize = 2;

/// Rearranges `start` until no single move shortens it, and gives it balanced branch lengths.
///
/// `start` is a binary tree with a three-way root on the taxa of `matrix`, as neighbour joining
/// gives. Its lengths are ignored, unless it has under three tips and is returned as it is.
///
/// ```
/// use sneath_io::{Input, Progress};
/// use sneath_matrix::{Matrix, Taxa};
///
/// let rows: [&[f64]; 4] = [&[], &[6.0], &[8.0, 4.0], &[12.0, 8.0, 6.0]];
/// let matrix: Matrix = Matrix::from_fn(Taxa::from_names(["A", "B", "C", "D"])?, |i, j| rows[i][j])?;
/// let start = sneath_tree::Reader::new(Input::from_bytes("start", "(A,C,(B,D));")?).next();
/// let tree = sneath_infer::evolution::improve(&matrix, &start.unwrap()?, &Progress::default())?;
/// assert_eq!(tree.to_string(), "(A:5,B:1,(C:1,D:5):2);");
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub fn improve<C: Cell>(matrix: &Matrix<C>, start: &Tree, progress: &Progress) -> Result<Tree> {
    improve_at(simd::level(), matrix, start, progress)
}

fn improve_at<C: Cell>(
    level: Level,
    matrix: &Matrix<C>,
    start: &Tree,
    progress: &Progress,
) -> Result<Tree> {
    if matrix.taxa.len() < 3 {
        return Ok(start.clone());
    }
    let topology = Topology::new(start, &matrix.taxa)?;
    let layout = Layout::new(&topology);
    let averages = Averages::new(&matrix.distances, &layout)?;
    let mut search = Search { level, topology, layout, averages };
    let slack = SLACK * search.length().max(search.scale());
    loop {
        let mut watched = vec![true; start.nodes().len()];
        let mut moves = search.sweep(&watched, slack, progress);
        if moves.is_empty() {
            return Ok(search.into_tree(&matrix.taxa));
        }
        while !moves.is_empty() {
            watched = search.nodes_near(&moves);
            search.apply(&moves);
            moves = search.sweep(&watched, slack, progress);
        }
    }
}

struct Search<'a, C> {
    level: Level,
    topology: Topology,
    layout: Layout,
    averages: Averages<'a, C>,
}

impl<C: Cell> Search<'_, C> {
    fn length(&self) -> f64 {
        self.layout.edges().map(|edge| self.averages.length(&self.layout, edge)).sum()
    }

    /// The size of the numbers that lengths and gains are differences of.
    fn scale(&self) -> f64 {
        self.averages.across.iter().copied().fold(0.0, f64::max)
    }

    /// The best move of each watched node, where it gains more than `slack`; the best first.
    fn sweep(&self, watched: &[bool], slack: f64, progress: &Progress) -> Vec<Move> {
        let Self { level, layout, averages, .. } = self;
        let is_due = |&place: &usize| layout.is_inner(place) && watched[layout.places[place].node];
        let places: Vec<usize> = (0..layout.places.len()).filter(is_due).collect();
        progress.start("rearranging", places.len() as u64);
        let scan = |scanner: &mut Scanner, &place: &usize| {
            progress.advance(1);
            scanner.best_move(*level, layout, averages, place)
        };
        let steps = 2 * layout.places.len();
        let mut moves = parallel::map_with(places.iter(), steps, Scanner::default, scan);
        moves.retain(|found| found.gain > slack);
        moves.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        moves
    }

    /// Applies as many of `moves` as shorten the tree together.
    ///
    /// Moves that share no node still shift each other's gains a little. If that spoils the batch,
    /// its better half is tried, down to the best move alone, whose gain is exact.
    fn apply(&mut self, moves: &[Move]) {
        let mut batch = self.independent(moves);
        let (before, wanted) = (self.topology.clone(), self.length() - 0.5 * moves[0].gain);
        loop {
            batch.iter().for_each(|&regraft| self.topology.apply(regraft));
            self.layout = Layout::new(&self.topology);
            self.averages.update(&self.layout);
            if batch.len() == 1 || self.length() < wanted {
                return;
            }
            self.topology.clone_from(&before);
            batch.truncate(batch.len() / 2);
        }
    }

    /// Each of `moves` that touches no node of an earlier one that was kept.
    fn independent(&self, moves: &[Move]) -> Vec<Regraft> {
        let layout = &self.layout;
        let node = |place: usize| layout.places[place].node;
        let mut claimed = vec![false; layout.places.len()];
        let mut batch = Vec::new();
        for found in moves {
            let touched = self.touched(found);
            if touched.iter().all(|&node| !claimed[node]) {
                touched.iter().for_each(|&node| claimed[node] = true);
                batch.push(Regraft {
                    node: node(found.place),
                    subtree: node(layout.other_end(found.subtree, found.place)),
                    target: [found.target, layout.places[found.target].parent].map(node),
                });
            }
        }
        batch
    }

    /// The nodes that a move passes or relinks.
    fn touched(&self, found: &Move) -> Vec<usize> {
        let places = &self.layout.places;
        let mut path = self.layout.path(found.place, found.target);
        path.push(places[found.target].parent);
        let relinked = self.topology.neighbours(places[found.place].node);
        path.into_iter().map(|place| places[place].node).chain(relinked).collect()
    }

    /// Marks the nodes within [`REACH`] of any of `moves`.
    fn nodes_near(&self, moves: &[Move]) -> Vec<bool> {
        let mut near = vec![false; self.layout.places.len()];
        let mut frontier: Vec<usize> = moves.iter().flat_map(|found| self.touched(found)).collect();
        for _ in 0..=REACH {
            frontier.retain(|&node| !std::mem::replace(&mut near[node], true));
            frontier = frontier.iter().flat_map(|&node| self.topology.neighbours(node)).collect();
        }
        near
    }

    fn into_tree(self, taxa: &Taxa) -> Tree {
        let layout = &self.layout;
        let mut forest = Forest::new(taxa, self.scale());
        let mut made = vec![0; layout.places.len()];
        let branch = |made: &[usize], edge| (made[edge], self.averages.length(layout, edge));
        for edge in layout.edges().rev() {
            made[edge] = layout.places[edge].taxon.unwrap_or_else(|| {
                let [_, a, b] = layout.edges_at(edge);
                forest.join([branch(&made, a), branch(&made, b)])
            });
        }
        forest.join(layout.edges_at(Layout::ROOT).map(|edge| branch(&made, edge)));
        forest.into_tree()
    }
}
