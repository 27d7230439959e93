//! Whether a column's values have an order, as dates and measurements do.

use foldhash::HashMap;
use sneath_error::Result;
use sneath_io::dates::{self, Date};
use sneath_io::table::Row;

use crate::DrawCause;

/// Under a heading with one of these words, a number is only a name: ST 6 is not between ST 5 and
/// ST 7.
const WORDS_FOR_KINDS: &str = "cc cgst clade cluster complex ct genotype group hc id lineage \
    mlst mst pop population ribotype serogroup serotype st subtype taxid type ward";

/// What a cell stands for.
#[derive(Clone, Copy, Debug)]
pub enum Quantity {
    Number(f64),
    Date(Date),
}

impl Quantity {
    /// Its place on a scale.
    pub fn value(self) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Date(date) => date.in_years(),
        }
    }

    /// As a scale shows it, however it was written.
    pub fn text(self) -> String {
        match self {
            Self::Number(number) => sneath_io::number::significant(number),
            Self::Date(date) => date.to_string(),
        }
    }
}

/// The quantity of each cell of `column`. Empty if the column has no order.
pub fn quantities<'a>(
    heading: &str,
    rows: &[&'a Row],
    column: usize,
) -> Result<HashMap<&'a str, Quantity>> {
    let cells = rows.iter().map(|&row| (row, row.text(column).unwrap_or_default()));
    let known = cells.filter(|(_, text)| !dates::is_blank(text));
    let numbers: Option<HashMap<_, _>> = known
        .clone()
        .map(|(row, text)| Some((text, Quantity::Number(row.number(column)?))))
        .collect();
    if numbers.is_some() && names_kinds(heading) {
        return Ok(HashMap::default());
    }
    let dates = dates::parse_column(known.clone().map(|(row, text)| (row.line(), text)))
        .map_err(|error| rows[0].blame(error).because(DrawCause::UnclearDates))?;
    Ok(match dates {
        Some(dates) => known
            .zip(dates)
            .filter_map(|((_, text), date)| Some((text, Quantity::Date(date?))))
            .collect(),
        None => numbers.unwrap_or_default(),
    })
}

/// A heading that is itself a number is a threshold, above the numbers of clusters.
fn names_kinds(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let is_for_kinds = |word: &str| {
        WORDS_FOR_KINDS.split(' ').any(|kind| kind == word || Some(kind) == word.strip_suffix('s'))
    };
    let is_threshold = sneath_io::number::parse(heading.as_bytes()).is_some();
    is_threshold || heading.split(|c: char| !c.is_alphabetic()).any(is_for_kinds)
}
