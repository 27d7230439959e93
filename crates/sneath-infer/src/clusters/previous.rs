//! Keeping the cluster numbers of an earlier run, so that "cluster 12" means the same next week.
//!
//! Old and new clusters are matched greedily by the taxa they share, in O(n log n).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::table::{Dialect, Splitter};
use sneath_io::{Input, number};
use sneath_matrix::Taxa;

/// The clusters of an earlier run.
#[derive(Debug)]
pub struct Previous {
    taxa: Taxa,
    /// Each threshold with the cluster of each taxon.
    columns: Vec<(f64, Vec<u32>)>,
}

/// What became of earlier clusters, other than growing or shrinking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Several now share one cluster.
    Merged {
        /// Their old numbers.
        from: Vec<u64>,
        /// Its number.
        into: u64,
    },
    /// One now lies in several.
    Split {
        /// Its old number.
        from: u64,
        /// Their numbers.
        into: Vec<u64>,
    },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Merged { from, into } => {
                write!(f, "clusters {} merged into {into}", from.iter().join(", "))
            }
            Self::Split { from, into } => {
                write!(f, "cluster {from} split into {}", into.iter().join(", "))
            }
        }
    }
}

impl Previous {
    /// Reads a table of names and cluster numbers whose columns are headed by their thresholds.
    /// Other columns, such as notes, are ignored.
    pub fn read(mut input: Input) -> Result<Self> {
        const HEAD: usize = 1 << 16;
        let mut splitter = Splitter::new(Dialect::of(input.peek(HEAD)?));
        let mut previous = Self { taxa: Taxa::default(), columns: Vec::new() };
        let mut places = Vec::new();
        while input.skip_blank_lines()? {
            let (line, mut cells) = (input.line(), Vec::new());
            splitter
                .split(input.next_line()?.unwrap_or_default(), |cell| cells.push(cell.to_vec()));
            if places.is_empty() {
                let threshold =
                    |(place, cell): (usize, &Vec<u8>)| Some((place, (heading(cell)?, Vec::new())));
                (places, previous.columns) =
                    cells.iter().enumerate().skip(1).filter_map(threshold).unzip();
            } else if cells.iter().any(|cell| !cell.is_empty()) {
                let added = previous.add(&cells, &places);
                added.map_err(|error| error.in_file(input.name()).at_line(line))?;
            }
        }
        if previous.taxa.is_empty() {
            let error = Error::new("this is not a table of clusters").in_file(input.name());
            return Err(error.help("--previous takes the output of an earlier distclust"));
        }
        Ok(previous)
    }

    fn add(&mut self, cells: &[Vec<u8>], places: &[usize]) -> Result<()> {
        let taxon = self.taxa.push(&cells[0])?;
        for ((_, numbers), &place) in self.columns.iter_mut().zip(places) {
            let cell = cells.get(place).map_or(&[][..], Vec::as_slice);
            let number = str::from_utf8(cell).ok().and_then(|text| text.parse().ok());
            numbers.push(number.ok_or_else(|| {
                Error::new(format!(
                    "{} is not a cluster number for '{}'",
                    excerpt(cell),
                    &self.taxa[taxon]
                ))
            })?);
        }
        Ok(())
    }

    /// The thresholds that the earlier run had.
    pub fn thresholds(&self) -> impl Iterator<Item = f64> {
        self.columns.iter().map(|&(threshold, _)| threshold)
    }

    /// Whether the earlier run had any of `taxa`.
    pub fn knows_any(&self, taxa: &Taxa) -> bool {
        taxa.iter().any(|name| self.taxa.index_of(name).is_some())
    }

    /// Gives each of `clusters` the number of the earlier one that it shares most taxa with, the
    /// lowest of equals. The others get numbers above all earlier ones, in their present order.
    pub fn renumber(&self, threshold: f64, taxa: &Taxa, clusters: &mut [u64]) -> Vec<Change> {
        let Some((_, earlier)) = self.columns.iter().find(|column| column.0 == threshold) else {
            return Vec::new();
        };
        let mut shared = BTreeMap::<(u64, u64), usize>::new();
        for (name, &new) in taxa.iter().zip(&*clusters) {
            if let Some(taxon) = self.taxa.index_of(name) {
                *shared.entry((earlier[taxon].into(), new)).or_default() += 1;
            }
        }
        let (mut numbers, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for (&(old, new), _) in shared.iter().sorted_by_key(|&(_, &count)| Reverse(count)) {
            if !numbers.contains_key(&new) && taken.insert(old) {
                numbers.insert(new, old);
            }
        }
        let mut highest = earlier.iter().max().map_or(0, |&highest| u64::from(highest));
        for &new in clusters.iter().sorted() {
            numbers.entry(new).or_insert_with(|| {
                highest += 1;
                highest
            });
        }
        clusters.iter_mut().for_each(|cluster| *cluster = numbers[cluster]);
        changes(shared.keys().map(|(old, new)| (*old, numbers[new])).collect())
    }
}

fn heading(cell: &[u8]) -> Option<f64> {
    number::parse(String::from_utf8_lossy(cell).replace(',', ".").as_bytes())
}

/// The merges and splits among pairs of an old and a new cluster that share a taxon.
fn changes(overlaps: Vec<(u64, u64)>) -> Vec<Change> {
    let several = |pairs: Vec<(u64, u64)>| {
        let groups = pairs.into_iter().sorted().into_group_map();
        groups.into_iter().filter(|(_, group)| group.len() > 1).sorted()
    };
    let merges = several(overlaps.iter().map(|&(old, new)| (new, old)).collect());
    let merges = merges.map(|(into, from)| Change::Merged { from, into });
    merges.chain(several(overlaps).map(|(from, into)| Change::Split { from, into })).collect()
}
