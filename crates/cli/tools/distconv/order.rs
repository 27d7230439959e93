//! The order of taxa that `--order` takes from a tree.

use std::collections::HashSet;
use std::path::Path;

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_matrix::Taxa;

/// The tips of the first tree in a file.
pub struct TipOrder {
    file: String,
    names: Vec<String>,
}

impl TipOrder {
    pub fn read(path: &Path) -> Result<Self> {
        let tree = sneath_tree::Reader::new(Input::open(path)?).next().transpose()?;
        let names = tree.iter().flat_map(|tree| tree.names()).map(str::to_owned).collect();
        Ok(Self { file: path.display().to_string(), names })
    }

    /// The `chosen` taxa in the order of the tips.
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
