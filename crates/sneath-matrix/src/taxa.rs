//! An ordered set of names.

use std::ops::Index;

use indexmap::IndexSet;
use sneath_error::{Error, Result};
use sneath_io::limits::{MAX_TAXA, checked_name, too_many_taxa};

/// Distinct, valid names, numbered from 0 in the order given.
#[derive(Clone, Debug, Default)]
pub struct Taxa(IndexSet<Box<str>, foldhash::fast::RandomState>);

impl Taxa {
    /// Collects names, refusing a repeated or invalid one.
    pub fn from_names(names: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self> {
        let mut taxa = Self::default();
        names.into_iter().try_for_each(|name| taxa.push(name.as_ref()).map(drop))?;
        Ok(taxa)
    }

    /// Adds a name and returns its number, refusing a repeated or invalid one.
    pub fn push(&mut self, name: &[u8]) -> Result<usize> {
        let name = checked_name(name)?;
        if self.len() == MAX_TAXA {
            return Err(too_many_taxa());
        }
        match self.0.insert_full(name.into()) {
            (index, true) => Ok(index),
            _ => {
                Err(Error::new(format!("duplicate name '{name}'")).help("each taxon needs its own"))
            }
        }
    }

    /// The number of `name`, which is added if it is new.
    pub fn find_or_push(&mut self, name: &[u8]) -> Result<usize> {
        let known = str::from_utf8(name).ok().and_then(|name| self.index_of(name));
        known.map_or_else(|| self.push(name), Ok)
    }

    /// The number of the taxon called `name`.
    #[inline]
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.0.get_index_of(name)
    }

    /// How many taxa there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.iter().map(AsRef::as_ref)
    }

    /// The taxa's numbers, sorted by the bytes of their names.
    pub fn by_name(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        order.sort_unstable_by_key(|&taxon| &self[taxon]);
        order
    }

    /// Each taxon's place in [`by_name`](Self::by_name); ties are broken by it.
    pub fn ranks(&self) -> Vec<u32> {
        let mut ranks = vec![0; self.len()];
        for (rank, taxon) in (0..).zip(self.by_name()) {
            ranks[taxon] = rank;
        }
        ranks
    }
}

impl Index<usize> for Taxa {
    type Output = str;

    #[inline]
    fn index(&self, taxon: usize) -> &str {
        &self.0[taxon]
    }
}

impl PartialEq for Taxa {
    /// The same names in the same order.
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
