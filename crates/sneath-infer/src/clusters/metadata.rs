//! What a table says about the samples of a cluster: how often each value occurs, and between which
//! dates.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use sneath_error::Result;
use sneath_io::dates::{self, Date};
use sneath_io::table::{Row, Table};
use sneath_matrix::Taxa;

const UNKNOWN: &str = "unknown";

/// The columns of a table, for some samples.
#[derive(Debug)]
pub struct Metadata {
    /// For each sample, its row.
    rows: Vec<Option<usize>>,
    columns: Vec<(String, Values)>,
}

#[derive(Debug)]
enum Values {
    Text(Vec<String>),
    Dates(Vec<Option<Date>>),
}

impl Metadata {
    /// The samples' names are in the column that holds most of them. Samples may be absent from
    /// the table, and rows from `taxa`.
    pub fn new(table: &Table, taxa: &Taxa) -> Result<Self> {
        let Table { header, rows } = table;
        let sample = |row: &Row, column| taxa.index_of(row.text(column).ok()?);
        let matches = |column| rows.iter().filter_map(|row| sample(row, column)).unique().count();
        let best = (0..header.width()).map(|column| (matches(column), Reverse(column))).max();
        let Some((1.., Reverse(names))) = best else {
            return Err(header.error(format!("no column names any sample, such as '{}'", &taxa[0])));
        };
        // A column with no heading holds the row numbers of R or pandas.
        let shown = (0..header.width()).filter(|&at| at != names && !header.cell(at).is_empty());
        let mut places: Vec<Option<usize>> = vec![None; taxa.len()];
        for (place, row) in rows.iter().enumerate() {
            let Some(sample) = sample(row, names) else { continue };
            let first = &rows[*places[sample].get_or_insert(place)];
            if shown.clone().any(|column| first.cell(column) != row.cell(column)) {
                let (name, line) = (&taxa[sample], first.line());
                return Err(row.error(format!("'{name}' has other values on line {line}")));
            }
        }
        let column = |column| Ok((header.text(column)?.to_owned(), Values::read(table, column)?));
        Ok(Self { rows: places, columns: shown.map(column).collect::<Result<_>>()? })
    }

    /// The samples that the table lacks.
    pub fn absent(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().positions(Option::is_none)
    }

    /// The heading of each cell of a [`summary`](Self::summary).
    pub fn headings(&self) -> impl Iterator<Item = String> {
        self.columns.iter().flat_map(|(heading, values)| match values {
            Values::Text(_) => vec![heading.clone()],
            Values::Dates(_) => vec![format!("first_{heading}"), format!("last_{heading}")],
        })
    }

    /// For each column, the values of `samples` with their counts, the commonest first; for a
    /// column of dates, the first and the last.
    pub fn summary(&self, samples: &[usize]) -> impl Iterator<Item = String> {
        let rows = || samples.iter().map(|&sample| self.rows[sample]);
        self.columns.iter().flat_map(move |(_, values)| match values {
            Values::Text(cells) => {
                let known = rows().map(|row| row.map(|row| &*cells[row]).filter(|v| !v.is_empty()));
                let counts = known.map(|value| value.unwrap_or(UNKNOWN)).counts().into_iter();
                let counts = counts.sorted_by_key(|&(value, count)| (Reverse(count), value));
                vec![counts.map(|(value, count)| format!("{value} ({count})")).join(", ")]
            }
            Values::Dates(cells) => {
                let dates = || rows().filter_map(|row| cells[row?]);
                // A year or a month may end after the latest day in it, as it may start before.
                let latest = dates().max().map(|date| date.to_string()).unwrap_or_default();
                let last = dates().filter(|date| latest.starts_with(&date.to_string())).min();
                let text = |date: Option<Date>| date.map(|date| date.to_string());
                [dates().min(), last].map(|date| text(date).unwrap_or_default()).into()
            }
        })
    }
}

impl Values {
    fn read(table: &Table, column: usize) -> Result<Self> {
        let cells: Vec<_> = table.rows.iter().map(|row| row.text(column)).try_collect()?;
        let lines = table.rows.iter().map(Row::line).zip(cells.iter().copied());
        if let Some(dates) =
            dates::parse_column(lines).map_err(|error| table.header.blame(error))?
        {
            return Ok(Self::Dates(dates));
        }
        let heading = table.header.text(column)?.to_lowercase();
        let is_for_dates = heading.split(|c: char| !c.is_alphabetic()).any(|word| word == "date");
        let known = || cells.iter().zip(&table.rows).filter(|(cell, _)| !dates::is_blank(cell));
        let is_numeric = known().all(|(cell, _)| cell.starts_with(|c: char| c.is_ascii_digit()));
        if let Some((cell, row)) = known().next().filter(|_| is_for_dates && is_numeric) {
            return Err(row
                .error(format!("'{cell}' and the rest of its column are not read as dates"))
                .help("write dates as year-month-day, and not as a spreadsheet's day numbers"));
        }
        // Values that differ only in case are one, in its commonest spelling.
        let counts = cells.iter().copied().counts().into_iter();
        let rarest_first = counts.sorted_by_key(|&(cell, count)| (count, Reverse(cell)));
        let usual: HashMap<_, _> =
            rarest_first.map(|(cell, _)| (cell.to_lowercase(), cell)).collect();
        Ok(Self::Text(cells.iter().map(|cell| usual[&cell.to_lowercase()].to_owned()).collect()))
    }
}
