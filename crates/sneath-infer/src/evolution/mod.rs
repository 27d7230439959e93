//! Balanced minimum evolution: a search for the tree that is shortest by Pauplin's (2000) formula.
//!
//! The moves are subtree pruning and regrafting (SPR), which include nearest-neighbour
//! interchanges, priced with the balanced averages of Desper and Gascuel (2002). A sweep finds the
//! best move of each inner node in O(n) and applies all those that relink different nodes. Later
//! sweeps look only near what changed, and the search ends when a sweep of every node finds nothing.
//! Beside the matrix it needs 24 bytes a pair.

mod averages;
mod layout;
mod scan;
mod search;
#[cfg(test)]
mod tests;
mod walk;

use sneath_error::{Error, ErrorKind, Result};
use sneath_io::Progress;
use sneath_machine::simd;
use sneath_matrix::{Cell, Matrix, Triangle};
use sneath_tree::Tree;

use self::search::Search;
pub use self::search::{Balanced, Limits};
use crate::Topology;
use crate::far::at_every_scale;
use crate::joining::{self, Engine, Method};
use crate::meter::Meter;
use crate::span::Span;
use crate::unfit::require_room;

/// The neighbour-joining tree of a complete matrix, rearranged until no single move shortens it,
/// with balanced branch lengths.
///
/// ```
/// let cells = [6.0, 8.0, 4.0, 12.0, 8.0, 6.0];
/// let matrix = sneath_matrix::Matrix::<f64>::from_lower(["A", "B", "C", "D"], &cells)?;
/// let tree = sneath_infer::evolution::tree(matrix, None)?;
/// assert_eq!(tree.to_string(), "((A:5,B:1):2,C:1,D:5);");
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub fn tree<'a, C: Cell>(
    matrix: Matrix<C>,
    progress: impl Into<Option<&'a Progress>>,
) -> Result<Tree> {
    let (span, meter) = (Span::of_complete(&matrix)?, Meter::new(progress));
    require_tables::<C>(matrix.taxa.len(), false)?;
    at_every_scale(matrix, span, |matrix, span| {
        if matrix.taxa.len() < 3 {
            return Ok(joining::named(matrix, span, Method::Nj, meter, None));
        }
        // Joining uses up its distances.
        let engine =
            Engine::of_taxa(matrix.distances.try_clone()?, matrix.taxa.ranks(), span, Method::Nj);
        named(matrix, engine.run(meter, None).into_topology(), meter)
    })
}

/// Rearranges `start` until no single move shortens it, and gives it balanced branch lengths.
///
/// `start` is a binary tree with a three-way root on the taxa of `matrix`, as neighbour joining
/// gives. Its lengths are ignored, unless it has under three tips and is returned as it is.
///
/// ```
/// use sneath_io::Input;
/// use sneath_matrix::{Matrix, Taxa};
///
/// let rows: [&[f64]; 4] = [&[], &[6.0], &[8.0, 4.0], &[12.0, 8.0, 6.0]];
/// let matrix: Matrix = Matrix::from_fn(Taxa::from_names(["A", "B", "C", "D"])?, |i, j| rows[i][j])?;
/// let start = sneath_tree::Reader::new(Input::from_bytes("start", "(A,C,(B,D));")?).next();
/// let tree = sneath_infer::evolution::improve(&matrix, &start.unwrap()?, None)?;
/// assert_eq!(tree.to_string(), "(A:5,B:1,(C:1,D:5):2);");
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub fn improve<'a, C: Cell>(
    matrix: &Matrix<C>,
    start: &Tree,
    progress: impl Into<Option<&'a Progress>>,
) -> Result<Tree> {
    if matrix.taxa.len() < 3 {
        return Ok(start.clone());
    }
    let (span, meter) = (Span::of_complete(matrix)?, Meter::new(progress));
    let start = Topology::of_tree(start, &matrix.taxa)?;
    require_tables::<C>(matrix.taxa.len(), true)?;
    at_every_scale(matrix.try_clone()?, span, |matrix, _| named(matrix, start.clone(), meter))
}

/// As [`improve`], for nameless taxa and within `limits`. Ties go by the numbers in `start`.
///
/// ```
/// use sneath_infer::{Topology, evolution};
///
/// let cells = [6.0, 8.0, 4.0, 12.0, 8.0, 6.0];
/// let distances = sneath_matrix::Triangle::<f64>::from_fn(4, |i, j| cells[i * (i - 1) / 2 + j])?;
/// let wrong = Topology::new(vec![[4; 3], [5; 3], [4; 3], [5; 3], [0, 2, 5], [1, 3, 4]])?;
/// let found = evolution::rearrange(&distances, wrong, Default::default())?;
/// assert_eq!(found.topology.neighbours()[0], found.topology.neighbours()[1]);
/// assert_eq!(found.lengths[..2], [[5.0; 3], [1.0; 3]]);
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub fn rearrange<C: Cell>(
    distances: &Triangle<C>,
    start: Topology,
    limits: Limits,
) -> Result<Balanced> {
    let (tips, taxa) = (start.tips(), distances.size());
    if tips != taxa {
        let message = format!("a topology of {tips} tips does not fit {taxa} taxa");
        return Err(Error::new(message).because(ErrorKind::Request));
    }
    Span::of_numbered(distances)?;
    require_tables::<C>(taxa, true)?;
    Ok(Search::<C>::new(simd::level(), distances, start)?
        .run(limits, Meter::default())
        .into_balanced())
}

/// The most memory that [`tree`] takes beside a matrix of so many `taxa`.
pub fn bytes_beside<C: Cell>(taxa: usize) -> u64 {
    2 * Triangle::<f64>::bytes_needed(taxa) + Triangle::<C>::bytes_needed(taxa)
}

/// The tables take the place of the matrix, unless the caller `keeps` that.
fn require_tables<C: Cell>(taxa: usize, keeps: bool) -> Result<()> {
    let kept = if keeps { Triangle::<C>::bytes_needed(taxa) } else { 0 };
    require_room("minimum evolution", taxa, bytes_beside::<C>(taxa) + kept)
}

fn named<C: Cell>(matrix: Matrix<C>, start: Topology, meter: Meter) -> Result<Tree> {
    let matrix = matrix.into_parts();
    let search = Search::<C>::new(simd::level(), matrix.distances, start)?;
    Ok(search.run(Limits::default(), meter).into_tree(&matrix.taxa))
}
