//! Neighbour joining (Saitou and Nei 1987; Studier and Keppler 1988) and BIONJ (Gascuel 1997).
//!
//! With `r(i)` the sum of node `i`'s distances over `n − 2`, each step joins the pair with the
//! least `q(i, j) = d(i, j) − r(i) − r(j)`. The result is exact: lower bounds only spare the
//! search those parts of the matrix that cannot hold that pair. Time is O(n²) in practice and
//! O(n³) at worst; the matrix is the only large thing in memory, for BIONJ too.
//!
//! Pairs whose `q` differ by no more than rounding are tied, and the first by name is joined.

mod block;
mod bounds;
mod engine;
mod reduction;
mod search;
mod sums;
#[cfg(test)]
mod tests;
mod update;

use sneath_error::Result;
use sneath_io::Progress;
use sneath_matrix::{Cell, Matrix};
use sneath_tree::Tree;

pub(crate) use self::engine::{Engine, Node};
pub use self::reduction::Method;
use crate::Step;
use crate::forest::Forest;
use crate::slots::largest_distance;

/// The tree of a complete matrix, with a three-way root. Branch lengths may be negative.
pub fn join<C: Cell>(matrix: Matrix<C>, method: Method, progress: &Progress) -> Result<Tree> {
    Ok(start(matrix, method)?.run(progress, None))
}

/// As [`join`], showing each step to `watch`. The last step joins three nodes.
pub fn join_stepwise<C: Cell>(
    matrix: Matrix<C>,
    method: Method,
    mut watch: impl FnMut(Step),
) -> Result<Tree> {
    Ok(start(matrix, method)?.run(&Progress::default(), Some(&mut watch)))
}

fn start<C: Cell>(matrix: Matrix<C>, method: Method) -> Result<Engine<C>> {
    let largest = largest_distance(&matrix)?;
    let matrix = matrix.into_parts();
    let nodes = (0..matrix.taxa.len()).map(|id| Node { id, variance: 0.0 }).collect();
    Ok(Engine::new(matrix.distances, nodes, Forest::new(&matrix.taxa, largest), largest, method))
}
