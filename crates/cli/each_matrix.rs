//! The loop of `nj` and `upgma`: one tree for each matrix of the stream.

use std::io::Write;

use sneath_io::Result;
use sneath_io::parallel::map_ordered;
use sneath_matrix::{Cell, Matrix, Reader};
use sneath_tree::{Tree, newick};

use crate::common::{Common, Origin};
use crate::output::Output;

/// What both manuals say of their input.
pub const MATRIX_INPUT: &str = "One or more distance matrices: PHYLIP (square or triangular), a \
    table parted by tabs, commas or semicolons, one pair a line, Mash, MEGA or Nexus. The form is \
    found from the content, and gzip and zstd are unpacked. A matrix that is not symmetric, or \
    that holds a negative or missing distance, is refused.";

/// From this size on one matrix keeps the threads busy, and a second would only take memory.
const LARGE: usize = 2000;

enum Job<C> {
    Waiting(Matrix<C>),
    Built(Result<Tree>),
}

/// Writes the tree that `build` makes of each matrix. Small matrices are built several at once,
/// unless `in_turn`.
pub fn write_trees<C: Cell>(
    common: &Common,
    reader: impl Fn(Reader<C>) -> Reader<C> + Send,
    in_turn: bool,
    out: &mut Output,
    build: impl Fn(Matrix<C>) -> Result<Tree> + Sync,
) -> Result<()> {
    let jobs = common.sourced_data_sets(move |input| reader(Reader::new(input))).map(|item| {
        let (origin, matrix) = item?;
        let now = in_turn || matrix.taxa.len() >= LARGE;
        Ok((origin, if now { Job::Built(build(matrix)) } else { Job::Waiting(matrix) }))
    });
    let finish = |(origin, job): (Origin, Job<C>)| {
        let tree = match job {
            Job::Waiting(matrix) => build(matrix),
            Job::Built(tree) => tree,
        };
        let mut text = Vec::new();
        newick::write(&mut text, &tree.map_err(|error| origin.blame(error))?);
        Ok(text)
    };
    map_ordered(jobs, finish, |text| Ok(out.write_all(&text)?))
}
