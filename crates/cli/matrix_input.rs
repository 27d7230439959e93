//! The options of the tools that read matrices.

use std::path::PathBuf;

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::table::read_names_or_ids;
use sneath_matrix::{Hints, Taxa};

/// What a matrix or a list of pairs may not say about itself.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct MatrixInput {
    /// Take a list's distances from the column NAME
    ///
    /// For a list of pairs in which several columns could hold them.
    #[arg(long, value_name = "NAME", hide_short_help = true, conflicts_with = "names")]
    column: Option<String>,

    /// Name the rows of a matrix of bare numbers
    ///
    /// FILE has one name a line, in the order of the rows, or is PLINK's .id file.
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    names: Option<PathBuf>,
}

impl MatrixInput {
    /// Reads the names, if any are given.
    pub fn hints(&self) -> Result<Hints> {
        let read = |path: &PathBuf| {
            let names = read_names_or_ids(Input::open(path)?)?;
            Taxa::from_names(names).map_err(|error: Error| error.in_file(&path.to_string_lossy()))
        };
        Ok(Hints { column: self.column.clone(), names: self.names.as_ref().map(read).transpose()? })
    }
}
