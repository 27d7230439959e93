//! The minimum spanning tree, in memory that grows only with the samples.
//!
//! Pairs are ordered by distance and then by their names, which makes the tree unique. So it does
//! not matter in what order, or by how many threads, the pairs are found: each is offered to a
//! [`Growing`] forest, which keeps the best so far. Cutting the edges longer than t leaves the
//! single-linkage clusters at t (Gower and Ross 1969).

mod bottlenecks;
mod edge;
mod growing;
mod searching;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use sneath_error::Result;
use sneath_io::Progress;
use sneath_machine::Spares;
use sneath_machine::parallel::map_ordered;

use self::edge::Graph;
use self::growing::Growing;
use super::Pair;
use crate::write::Digits;
use crate::{DistanceSource, Taxa};

/// How to span some samples. The default takes all pairs as they are.
#[derive(Clone, Copy, Debug)]
pub struct Spanning<'a> {
    /// Which samples may only be leaves, on their nearest good sample. Empty if none is poor.
    pub poor: &'a [bool],
    /// Longer edges are left out.
    pub max_distance: Option<f64>,
    /// Distances count as they are printed, so that the tree is that of the printed matrix.
    pub digits: Digits,
}

impl Default for Spanning<'_> {
    fn default() -> Self {
        Self { poor: &[], max_distance: None, digits: Digits::Exact }
    }
}

impl Spanning<'_> {
    /// The edges by distance and then by names, `a` before `b`. They are one fewer than the
    /// samples, unless missing distances or the limit leave several trees.
    pub fn tree<'p, S: DistanceSource>(
        &self,
        source: &S,
        progress: impl Into<Option<&'p Progress>>,
    ) -> Result<Vec<Pair>> {
        let unwatched = Progress::default();
        let progress = progress.into().unwrap_or(&unwatched);
        let forest = Growing::new(Graph::new(source.taxa(), self.poor), self);
        match source.neighbours() {
            Some(index) => searching::offer_near_pairs(index, source.taxa(), &forest, progress),
            None => offer_all_pairs(source, &forest, progress)?,
        }
        Ok(forest.finish())
    }
}

/// As [`Spanning::tree`], of the given pairs alone.
pub fn spanning_forest(
    taxa: &Taxa,
    poor: &[bool],
    pairs: impl IntoIterator<Item = Pair>,
) -> Vec<Pair> {
    let graph = Graph::new(taxa, poor);
    let mut edges = pairs.into_iter().filter_map(|pair| graph.edge(pair)).collect_vec();
    graph.keep_spanning(&mut edges);
    graph.pairs(edges)
}

/// Measures each sample against all later ones. The first row already spans them all, and each
/// doubling of the rows improves about as many edges as there are samples.
fn offer_all_pairs<S: DistanceSource>(
    source: &S,
    forest: &Growing,
    progress: &Progress,
) -> Result<()> {
    let all = source.taxa().len();
    progress.start("spanning", (all * all.saturating_sub(1) / 2) as u64);
    let mut blocks =
        source.row_blocks(0..all.saturating_sub(1)).into_iter().enumerate().collect_vec();
    // In a file that is sorted by lineage or date, blocks from all over give a good forest sooner.
    blocks.sort_by_key(|(number, _)| number.reverse_bits());
    let workspaces = Spares::default();
    let offer_block = |(_, rows)| {
        let mut workspace = workspaces.take();
        source.rows(
            rows,
            |row| row + 1..all,
            &mut workspace,
            |row| {
                forest.offer_row(row, row.sample + 1);
                progress.advance(row.distances.len() as u64);
            },
        )?;
        workspaces.give(workspace);
        Ok(())
    };
    map_ordered(blocks.into_iter().map(Ok), offer_block, Ok)
}
