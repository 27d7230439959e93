//! Whether a column's values have an order, as dates and measurements do.

use foldhash::HashMap;
use itertools::Itertools;
use sneath_error::Result;
use sneath_io::dates::{self, Date};
use sneath_io::table::Row;

use crate::DrawCause;

/// Under a heading with one of these words, a whole number is only a name: ST 6 is not between
/// ST 5 and ST 7.
const NUMBERED_KINDS: &str = "cc cgst cluster complex ct group hc id mlst mst pop population \
    ribotype serogroup serotype st taxid type ward";
/// And under these, any number: lineage 4.10 is not lineage 4.1.
const DOTTED_KINDS: &str = "clade genotype lineage subtype";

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
    if numbers.as_ref().is_some_and(|numbers| are_names(heading, numbers)) {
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

/// Whole numbers are also names under no heading, and under a number: that is a threshold, and
/// they are its clusters.
fn are_names(heading: &str, numbers: &HashMap<&str, Quantity>) -> bool {
    let heading = heading.to_lowercase();
    let has_word_of = |kinds: &str| {
        let words = heading.split(|c: char| !c.is_alphabetic());
        words
            .cartesian_product(kinds.split(' '))
            .any(|(word, kind)| word == kind || word.strip_suffix('s') == Some(kind))
    };
    let are_whole = numbers.values().all(|number| number.value().fract() == 0.0);
    let is_wordless = !heading.contains(char::is_alphabetic);
    has_word_of(DOTTED_KINDS) || (are_whole && (is_wordless || has_word_of(NUMBERED_KINDS)))
}
