//! The loop of `nj` and `upgma`: one tree for each matrix of the stream.

use std::io::Write;

use sneath_error::{Origin, Result};
use sneath_machine::parallel::map_ordered;
use sneath_matrix::{Cell, Matrix, Reader};
use sneath_tree::{Tree, newick};

use crate::output::Output;
use crate::reporter::Reporter;
use crate::tool::Tool;

/// What both manuals say of their input.
pub const MATRIX_INPUT: &str = "One or more distance matrices: PHYLIP (square or triangular), a \
    table parted by tabs, commas or semicolons, one pair a line, Mash, MEGA or Nexus. The form is \
    found from the content, and gzip and zstd are unpacked. A matrix that is not symmetric, or \
    that holds a negative or missing distance, is refused.";

/// From this size on one matrix keeps the threads busy, and a second would only take memory.
const LARGE: usize = 2000;

/// The size of a matrix's cells.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Storage {
    /// Hold 4 bytes a pair instead of 8
    ///
    /// Distances keep about seven digits, and counts up to 16,777,216 stay exact.
    #[arg(long)]
    compact: bool,
}

/// A tool that makes a tree of each matrix.
pub trait Inference: Tool + Sync {
    /// Whether it shows its steps, so that matrices must take turns.
    fn is_traced(&self) -> bool;

    /// Whether a matrix may have holes.
    fn accepts_missing(&self) -> bool {
        false
    }

    /// The tree of one matrix.
    fn tree<C: Cell>(&self, matrix: Matrix<C>, reporter: &Reporter) -> Result<Tree>;
}

enum Job<C> {
    Waiting(Matrix<C>),
    Built(Result<Tree>),
}

/// Writes the tree of each matrix. Small matrices are built several at once.
pub fn write_trees(
    tool: &impl Inference,
    storage: &Storage,
    out: &mut Output,
    reporter: &Reporter,
) -> Result<()> {
    if storage.compact {
        write_from::<f32>(tool, out, reporter)
    } else {
        write_from::<f64>(tool, out, reporter)
    }
}

fn write_from<C: Cell>(tool: &impl Inference, out: &mut Output, reporter: &Reporter) -> Result<()> {
    let build = |matrix: Matrix<C>| tool.tree(matrix, reporter);
    let reader = |input| Reader::<C>::new(input).accept_missing(tool.accepts_missing());
    let jobs = tool.common().sourced_data_sets(reader).map(|item| {
        let (origin, matrix) = item?;
        let now = tool.is_traced() || matrix.taxa.len() >= LARGE;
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
