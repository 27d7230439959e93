//! `distconv --mst`.

use sneath_error::{Error, Result};
use sneath_matrix::Matrix;
use sneath_matrix::pairs::Spanning;
use sneath_matrix::write::{self, Digits, Format};

use crate::output::Output;
use crate::reporter::Reporter;

/// Writes the spanning tree of `matrix`, which claims no more than the list it may have come from.
pub(super) fn write(
    out: &mut Output,
    matrix: &Matrix,
    format: Option<Format>,
    digits: Digits,
    reporter: &Reporter,
) -> Result<()> {
    if format.is_some_and(|format| format != Format::Long) {
        return Err(Error::new("--mst writes only -O long"));
    }
    let coverage = matrix.listing.coverage;
    // What is left of a tree without some of its samples is no longer their tree.
    if coverage.spanning || !coverage.keeps_spanning_tree() {
        return Err(matrix.listing.too_few("a new spanning tree"));
    }
    let poor = matrix.listing.poor_flags(matrix.taxa.len());
    let spanning = Spanning { poor: &poor, max_distance: coverage.within, digits };
    write::spanning_tree(out, matrix, &spanning, &reporter.progress)
}
