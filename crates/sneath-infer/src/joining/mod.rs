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

use sneath_error::{Error, ErrorKind, Result};
use sneath_io::Progress;
use sneath_matrix::{Cell, Matrix, Triangle};
use sneath_tree::Tree;

pub(crate) use self::engine::{Engine, Node};
pub use self::reduction::Method;
use crate::far::at_every_scale;
use crate::meter::Meter;
use crate::span::Span;
use crate::{Step, Topology};

/// The tree of a complete matrix, with a three-way root. Branch lengths may be negative.
pub fn join<'a, C: Cell>(
    matrix: Matrix<C>,
    method: Method,
    progress: impl Into<Option<&'a Progress>>,
) -> Result<Tree> {
    let (span, meter) = (Span::of_complete(&matrix)?, Meter::new(progress));
    at_every_scale(matrix, span, |matrix, span| Ok(named(matrix, span, method, meter, None)))
}

/// As [`join`], showing each step to `watch`. The last step joins three nodes.
pub fn join_stepwise<C: Cell>(
    matrix: Matrix<C>,
    method: Method,
    mut watch: impl FnMut(Step),
) -> Result<Tree> {
    let span = Span::of_complete(&matrix)?;
    // The steps are those on the matrix as it is given, even if its tree takes several passes.
    named(matrix.try_clone()?, span, method, Meter::default(), Some(&mut watch));
    join(matrix, method, None)
}

/// The shape of the neighbour-joining tree of three or more nameless taxa. Ties go by number.
///
/// ```
/// let cells = [6.0, 8.0, 4.0, 12.0, 8.0, 6.0];
/// let distances = sneath_matrix::Triangle::<f32>::from_fn(4, |i, j| cells[i * (i - 1) / 2 + j])?;
/// let topology = sneath_infer::joining::topology(distances)?;
/// assert_eq!(topology.neighbours()[4..], [[5, 0, 1], [4, 2, 3]]);
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub fn topology<C: Cell>(distances: Triangle<C>) -> Result<Topology> {
    if distances.size() < 3 {
        return Err(Error::new("a topology needs three taxa").because(ErrorKind::Request));
    }
    let (span, ranks) = (Span::of_numbered(&distances)?, (0..distances.size() as u32).collect());
    Ok(Engine::of_taxa(distances, ranks, span, Method::Nj)
        .run(Meter::default(), None)
        .into_topology())
}

pub(crate) fn named<C: Cell>(
    matrix: Matrix<C>,
    span: Span,
    method: Method,
    meter: Meter,
    watch: Option<&mut dyn FnMut(Step)>,
) -> Tree {
    let matrix = matrix.into_parts();
    let engine = Engine::of_taxa(matrix.distances, matrix.taxa.ranks(), span, method);
    engine.run(meter, watch).into_tree(&matrix.taxa, |_| span.largest)
}
