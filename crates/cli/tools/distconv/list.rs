//! The lists of taxa that `--keep`, `--drop` and `--order` name.

use std::collections::HashSet;
use std::path::Path;

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::table::read_names;
use sneath_matrix::Taxa;

/// The names in a file that an option gave.
pub struct List {
    file: String,
    names: Vec<String>,
}

impl List {
    pub fn of_names(path: &Path) -> Result<Self> {
        Ok(Self { file: path.display().to_string(), names: read_names(Input::open(path)?)? })
    }

    pub fn of_tips(path: &Path) -> Result<Self> {
        let tree = sneath_tree::Reader::new(Input::open(path)?).next().transpose()?;
        let names = tree.iter().flat_map(|tree| tree.names()).map(str::to_owned).collect();
        Ok(Self { file: path.display().to_string(), names })
    }

    pub fn among(&self, taxa: &Taxa, ignore_absent: bool) -> Result<HashSet<usize>> {
        match self.names.iter().find(|name| taxa.index_of(name).is_none()) {
            Some(name) if !ignore_absent => {
                Err(Error::new(format!("'{name}' of {} is not in the matrix", self.file))
                    .help("--ignore-absent skips such names"))
            }
            _ => Ok(self.names.iter().filter_map(|name| taxa.index_of(name)).collect()),
        }
    }

    /// The `chosen` taxa in the order of this list.
    pub fn arrange(&self, taxa: &Taxa, chosen: Vec<usize>) -> Result<Vec<usize>> {
        let mut left: HashSet<usize> = chosen.into_iter().collect();
        let listed = self.names.iter().filter_map(|name| taxa.index_of(name));
        let order = listed.filter(|taxon| left.remove(taxon)).collect();
        match left.into_iter().min() {
            Some(taxon) => {
                Err(Error::new(format!("'{}' is not a tip in {}", &taxa[taxon], self.file)))
            }
            None => Ok(order),
        }
    }
}
