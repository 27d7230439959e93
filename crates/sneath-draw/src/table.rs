//! A table of facts about the samples, as `distclust`, R or a spreadsheet writes it.

use foldhash::{HashMap, HashMapExt, HashSet};
use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::{Input, Rows};
use sneath_tree::Tree;

use crate::Groups;

/// Rows of text, of which one column holds the names of tips.
///
/// ```
/// let input = sneath_io::Input::from_bytes("wards.csv", "sample,ward\nA,east\nB,west\n")?;
/// let groups = sneath_draw::Table::read(input)?.groups(&"(A,B,C);".parse()?, Some("ward"))?;
/// assert_eq!(groups.unlisted(), ["C"]);
/// # Ok::<(), sneath_error::Error>(())
/// ```
#[derive(Debug)]
pub struct Table {
    file: String,
    /// Never empty. The first is the header, unless it names a tip.
    rows: Vec<Row>,
}

#[derive(Debug)]
struct Row {
    line: u64,
    /// How many cells the line had, empty ones included.
    written: usize,
    /// Trimmed, and without empty cells at the end.
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Table {
    /// Reads delimited text. Titles above the header and empty rows are skipped.
    pub fn read(mut input: Input) -> Result<Self> {
        let file = input.name().to_owned();
        let mut rows = read_rows(&mut input).map_err(|error| error.in_file(&file))?;
        let titles = rows.iter().take_while(|row| row.cells.len() < 2).count();
        rows.drain(..titles);
        let Some((header, body)) = rows.split_first_mut() else {
            let error = Error::new("the table has no row of two or more cells").in_file(&file);
            return Err(error.help("it needs a column of names and a column of groups"));
        };
        // R's write.table gives the column of row names no heading.
        if body.iter().all(|row| row.written == header.written + 1)
            && body.iter().any(|row| row.cells.len() > header.cells.len())
        {
            header.cells.insert(0, String::new());
        }
        if let Some(row) = body.iter().find(|row| row.cells.len() > header.cells.len()) {
            let (found, wanted) = (row.cells.len(), header.cells.len());
            let message = format!("this row has {found} cells, but the first has {wanted}");
            return Err(Error::new(message).in_file(&file).at_line(row.line));
        }
        Ok(Self { file, rows })
    }

    /// Groups the tips of `tree` by the column with this heading, or by the one after the names.
    pub fn groups(&self, tree: &Tree, heading: Option<&str>) -> Result<Groups> {
        self.find_groups(tree, heading).map_err(|error| error.in_file(&self.file))
    }

    fn find_groups(&self, tree: &Tree, heading: Option<&str>) -> Result<Groups> {
        let tips: HashSet<&str> = tree.names().collect();
        let names = self.column_of_names(&tips).ok_or_else(|| {
            let tip = excerpt(tree.names().next().unwrap_or_default().as_bytes());
            Error::new(format!("no tip of the tree, such as {tip}, is named in this table"))
        })?;
        let header = &self.rows[0];
        let column = match heading {
            Some(heading) => self.column_headed(heading)?,
            None => (names + 1) % header.cells.len(),
        };
        let first = header.cell(names);
        let has_header =
            !tips.contains(first) || self.rows[1..].iter().any(|row| row.cell(names) == first);
        let mut values = HashMap::with_capacity(tips.len());
        for row in &self.rows[usize::from(has_header)..] {
            let (name, value) = (row.cell(names), row.cell(column));
            if tips.contains(name)
                && let Some(earlier) = values.insert(name, value).filter(|&other| other != value)
            {
                let [name, earlier, value] = [name, earlier, value].map(|t| excerpt(t.as_bytes()));
                let message = format!("{name} is listed twice, as {earlier} and as {value}");
                return Err(Error::new(message).at_line(row.line));
            }
        }
        let title = if has_header { header.cell(column) } else { "" };
        Ok(Groups::new(tree, title, |name| values.get(name).copied()))
    }

    /// The first of the columns that name the most tips: a column of row numbers may precede it.
    fn column_of_names(&self, tips: &HashSet<&str>) -> Option<usize> {
        let named = |column: usize| {
            let cells = self.rows.iter().map(|row| row.cell(column));
            (cells.filter(|cell| tips.contains(cell)).unique().count(), column)
        };
        let columns = (0..self.rows[0].cells.len()).rev().map(named);
        columns.filter(|&(count, _)| count > 0).max_by_key(|&(count, _)| count).map(|best| best.1)
    }

    fn column_headed(&self, heading: &str) -> Result<usize> {
        const LISTED: usize = 20;
        let Row { cells, line, .. } = &self.rows[0];
        let exact = cells.iter().position(|cell| cell == heading);
        let found = exact.or_else(|| cells.iter().position(|c| c.eq_ignore_ascii_case(heading)));
        found.ok_or_else(|| {
            let known = cells.iter().take(LISTED).map(|cell| excerpt(cell.as_bytes())).join(", ");
            Error::new(format!("there is no column {}", excerpt(heading.as_bytes())))
                .at_line(*line)
                .help(format!("the headings are {known}"))
        })
    }
}

fn read_rows(input: &mut Input) -> Result<Vec<Row>> {
    let (mut reader, mut record) = (Rows::new(input)?, csv::ByteRecord::new());
    let mut rows = Vec::new();
    while let Some(line) = reader.read(&mut record)? {
        let cells =
            record.iter().map(|cell| str::from_utf8(cell).map(|cell| cell.trim().to_owned()));
        let mut cells: Vec<_> = cells.try_collect().map_err(|_| {
            Error::new("this row is not UTF-8 text").at_line(line).help("save the file as UTF-8")
        })?;
        if reader.dialect().delimiter == b' ' {
            cells.retain(|cell| !cell.is_empty());
        }
        let written = cells.len();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if cells.first().is_some_and(|cell| !cell.starts_with("# ")) {
            rows.push(Row { line, written, cells });
        }
    }
    Ok(rows)
}
