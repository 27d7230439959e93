//! The table of cluster names, which each run reads from the one before.
//!
//! It has a row for every sample that any run has had, and a column of names for each threshold.
//! Where a sample is absent or has had other names, the column `former_T` lists those names.

use std::io::Write;

use itertools::Itertools;
use sneath_error::Result;
use sneath_io::number::shortest;
use sneath_io::table::{Reader, Row};
use sneath_io::{Input, dates};
use sneath_matrix::Taxa;

use super::names::{History, Names};
use super::{Cluster, Clustering};

const FORMER: &str = "former_";
const BETWEEN_NAMES: &str = "|";
const NO_NAME: &str = "NA";
/// Other programs write these for every sample that is in no cluster.
const UNCLUSTERED: [&str; 4] = ["singleton", "none", "unclustered", "unassigned"];

/// The clusters of every sample, past and present. The default has had no run.
///
/// ```
/// use sneath_infer::clusters::{Change, Clusterer, Register};
/// use sneath_infer::linkage::Linkage;
/// use sneath_io::Input;
///
/// let last_week = Input::from_bytes("last.tsv", "name\t5\na\tcluster_7\nb\tcluster_7\n")?;
/// let mut register = Register::read(last_week, &[])?;
/// let linkage = Linkage::Single;
/// let how = Clusterer { thresholds: &[5.0], linkage, missing_is_far: false, keeps_links: false };
/// let pairs = Input::from_bytes("pairs.tsv", "a\tb\t1\nb\tc\t4\n")?;
/// for clustering in how.read(pairs, Default::default(), None)? {
///     let clusters = register.update(&clustering?)?;
///     assert_eq!((&*clusters[0].name, clusters[0].change), ("cluster_7", Change::Grown));
/// }
/// # Ok::<(), sneath_error::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Register {
    taxa: Taxa,
    /// Those of the last run come first, in its order.
    levels: Vec<Names>,
    levels_in_use: usize,
}

/// Where a table has the names of one threshold.
#[derive(Default)]
struct Columns {
    threshold: f64,
    present: Option<usize>,
    former: Option<usize>,
}

impl Register {
    /// Reads a table of samples whose columns of names are headed by their thresholds, or as
    /// `headings` says. Other columns, such as notes, are ignored.
    pub fn read(mut input: Input, headings: &[(f64, &str)]) -> Result<Self> {
        let (mut table, mut row) = (Reader::new(&mut input)?, Row::default());
        let header = table.header().clone();
        // R and pandas may have put their row numbers first.
        let samples = usize::from(header.cell(0).is_empty() && header.cell(1) == b"name");
        let columns = columns(&header, samples + 1, headings)?;
        let level = |columns: &Columns| Names { threshold: columns.threshold, ..Names::default() };
        let mut register = Self { levels: columns.iter().map(level).collect(), ..Self::default() };
        while table.read(&mut row)? {
            register.taxa.push(row.cell(samples)).map_err(|error| row.blame(error))?;
            for (level, columns) in register.levels.iter_mut().zip(&columns) {
                let history = history(&row, columns, &mut level.all);
                level.histories.push(history.map_err(|error| row.blame(error))?);
            }
        }
        if register.taxa.is_empty() {
            return Err(header.error("the table of clusters has no samples"));
        }
        Ok(register)
    }

    /// The thresholds that it has names for.
    pub fn thresholds(&self) -> impl Iterator<Item = f64> {
        self.levels.iter().map(|level| level.threshold)
    }

    /// Whether an earlier run had any of `taxa`.
    pub fn knows_any(&self, taxa: &Taxa) -> bool {
        taxa.iter().any(|name| self.taxa.index_of(name).is_some())
    }

    /// Gives each cluster the name of the earlier one that it shares most samples with, the lowest
    /// of equals, or else a name that was never used. Returns the clusters of two or more, and
    /// the lone samples of splits, by threshold and then by falling size.
    pub fn update(&mut self, clustering: &Clustering) -> Result<Vec<Cluster>> {
        let places = clustering.taxa.iter().map(|name| self.taxa.find_or_push(name.as_bytes()));
        let (places, by_name): (Vec<_>, _) = (places.try_collect()?, clustering.taxa.by_name());
        self.levels_in_use = clustering.levels.len();
        for (place, &(threshold, _)) in clustering.levels.iter().enumerate() {
            let known = self.levels[place..].iter().position(|old| old.threshold == threshold);
            let level = known.map(|later| self.levels.remove(place + later));
            self.levels.insert(place, level.unwrap_or(Names { threshold, ..Names::default() }));
        }
        let mut clusters = Vec::new();
        for (place, level) in self.levels.iter_mut().enumerate() {
            level.histories.resize(self.taxa.len(), History::default());
            match clustering.levels.get(place) {
                Some((_, numbers)) => {
                    clusters.extend(level.rename(clustering, numbers, (&places, &by_name))?);
                }
                None => level.retire(),
            }
        }
        Ok(clusters)
    }

    /// Writes the table, sorted by the samples' names.
    pub fn write(&self, table: &mut csv::Writer<impl Write>) -> Result<()> {
        let in_use = &self.levels[..self.levels_in_use];
        let has_past = |level: &&Names| level.histories.iter().any(|one| !one.former.is_empty());
        let with_past = self.levels.iter().filter(has_past).collect_vec();
        table.write_field("name")?;
        let former = with_past.iter().map(|level| FORMER.to_owned() + &shortest(level.threshold));
        table.write_record(in_use.iter().map(|level| shortest(level.threshold)).chain(former))?;
        for taxon in self.taxa.by_name() {
            table.write_field(&self.taxa[taxon])?;
            for level in in_use {
                let name = level.histories[taxon].present.map(|name| &level.all[name]);
                table.write_field(name.unwrap_or(NO_NAME))?;
            }
            table.write_record(with_past.iter().map(
                |level| match &level.histories[taxon].former[..] {
                    [] => NO_NAME.to_owned(),
                    names => names.iter().map(|&name| &level.all[name]).join(BETWEEN_NAMES),
                },
            ))?;
        }
        Ok(table.flush()?)
    }
}

/// The columns of names in `header`, from `first` on.
fn columns(header: &Row, first: usize, headings: &[(f64, &str)]) -> Result<Vec<Columns>> {
    fn of(found: &mut Vec<Columns>, threshold: f64) -> &mut Columns {
        let place = found.iter().position(|columns| columns.threshold == threshold);
        let place = place.unwrap_or(found.len());
        found.extend((place == found.len()).then(|| Columns { threshold, ..Columns::default() }));
        &mut found[place]
    }
    let mut found = Vec::new();
    for (column, heading) in header.cells().enumerate().skip(first) {
        let former = heading.strip_prefix(FORMER.as_bytes());
        // R puts an X before a heading that is a number.
        let number = former.or(heading.strip_prefix(b"X")).unwrap_or(heading);
        let Some(threshold) = Row::from_iter([number]).number(0) else { continue };
        let columns = of(&mut found, threshold);
        let slot = if former.is_some() { &mut columns.former } else { &mut columns.present };
        if slot.replace(column).is_some() {
            return Err(
                header.error(format!("two columns are headed by the threshold {threshold}"))
            );
        }
    }
    for &(threshold, heading) in headings {
        // After the first run, the table is headed by its thresholds.
        let is_known = found.iter().any(|columns| columns.threshold == threshold);
        match header.column(heading) {
            Err(_) if is_known => {}
            column => of(&mut found, threshold).present = Some(column?),
        }
    }
    if found.is_empty() {
        let message = format!("no column among {} is headed by a threshold", header.listed());
        return Err(header.error(message).because(NoThresholdColumn));
    }
    Ok(found)
}

/// The cause of an error about a table that does not say which column is for which threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoThresholdColumn;

impl sneath_error::Cause for NoThresholdColumn {
    fn kind(&self) -> sneath_error::ErrorKind {
        sneath_error::ErrorKind::Input
    }
}

fn history(row: &Row, columns: &Columns, all: &mut Taxa) -> Result<History> {
    let cell = |column: Option<usize>| column.map_or(Ok(""), |column| row.text(column));
    let (present, former) = (cell(columns.present)?, cell(columns.former)?);
    if present.contains(BETWEEN_NAMES) {
        return Err(row.error(format!("the name of a cluster cannot hold '{BETWEEN_NAMES}'")));
    }
    if present.starts_with('#') && present.ends_with(['!', '?']) {
        return Err(row.error(format!("'{present}' is a spreadsheet's error, not a cluster")));
    }
    let mut number = |name: &str| {
        let is_none = UNCLUSTERED.iter().any(|word| word.eq_ignore_ascii_case(name));
        (!is_none && !dates::is_blank(name)).then(|| all.find_or_push(plain(name).as_bytes()))
    };
    let former = former.split(BETWEEN_NAMES).filter_map(&mut number).try_collect()?;
    Ok(History { present: number(present).transpose()?, former })
}

/// A whole number as R, pandas or a spreadsheet may have rewritten it: `7.0`, `7,00` or `1e+05`.
fn plain(name: &str) -> String {
    let is_rewritten = name.contains(['.', ',', '+']);
    let number = is_rewritten.then(|| Row::from_iter([name]).whole_number(0).ok()).flatten();
    number.map_or_else(|| name.to_owned(), |number| number.to_string())
}
