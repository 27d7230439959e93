//! Dates as laboratories write them.
//!
//! `03/04/2021` could be in March or in April, so a column is read as a whole: any date that can
//! only be read one way round settles the rest, and a column without one is refused.
//!
//! ```
//! let cells = ["03/04/2021", "25/12/2021", "NA", "Feb 2020", "2019"];
//! let dates = sneath_io::dates::parse_column((1..).zip(cells))?.unwrap();
//! let known: Vec<_> = dates.iter().flatten().map(ToString::to_string).collect();
//! assert_eq!(known, ["2021-04-03", "2021-12-25", "2020-02", "2019"]);
//! # Ok::<(), sneath_error::Error>(())
//! ```

use std::fmt;
use std::ops::RangeInclusive;

use chrono::{Datelike, Month, NaiveDate};

use crate::limits::excerpt;
use crate::{Error, Result};

/// A number outside these is no year, but perhaps a sequence type.
const YEARS: RangeInclusive<u32> = 1850..=2099;
/// As in POSIX, `69` is 1969 and `68` is 2068.
const FIRST_SHORT_YEAR: u32 = 69;

/// A day, a month or a year. Dates are ordered by their first days, and shown as ISO 8601.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    first_day: NaiveDate,
    precision: Precision,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Precision {
    Year,
    Month,
    Day,
}

impl Date {
    /// The date of a year, a year and a month, or those and a day, if the calendar has it.
    pub fn new(parts: &[u32]) -> Option<Self> {
        let (year, month, day, precision) = match *parts {
            [year] => (year, 1, 1, Precision::Year),
            [year, month] => (year, month, 1, Precision::Month),
            [year, month, day] => (year, month, day, Precision::Day),
            _ => return None,
        };
        let first_day = NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?;
        Some(Self { first_day, precision })
    }

    /// The middle of the time that the date covers, in years: 2021.5 for `2021`.
    pub fn in_years(self) -> f64 {
        let days = if self.first_day.leap_year() { 366.0 } else { 365.0 };
        let covered = match self.precision {
            Precision::Year => days,
            Precision::Month => f64::from(self.first_day.num_days_in_month()),
            Precision::Day => 1.0,
        };
        let before = f64::from(self.first_day.ordinal0());
        f64::from(self.first_day.year()) + (before + covered / 2.0) / days
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, month) = (self.first_day.year(), self.first_day.month());
        match self.precision {
            Precision::Year => write!(f, "{year}"),
            Precision::Month => write!(f, "{year}-{month:02}"),
            Precision::Day => write!(f, "{}", self.first_day),
        }
    }
}

/// Whether a cell of metadata says that its value is not known.
pub fn is_blank(cell: &str) -> bool {
    const WORDS: &str = "|-|.|?|na|n/a|#n/a|nan|null|unknown|missing|not collected|not provided";
    WORDS.split('|').any(|word| word.eq_ignore_ascii_case(cell))
}

/// Reads cells, each given with its line, as dates; a [blank](is_blank) one has none. Returns
/// `None` if the column holds something else.
pub fn parse_column<'a>(
    cells: impl IntoIterator<Item = (u64, &'a str)>,
) -> Result<Option<Vec<Option<Date>>>> {
    let cells: Vec<_> = cells.into_iter().map(|(line, text)| Cell::new(line, text)).collect();
    let known = || cells.iter().filter(|cell| !is_blank(cell.text));
    let dates = || known().filter_map(|cell| cell.day_first.or(cell.month_first));
    let is_plainly_dates = dates().any(|date| date.precision > Precision::Year);
    let needed = if is_plainly_dates { known().count() / 2 + 1 } else { known().count().max(1) };
    if dates().count() < needed {
        return Ok(None);
    }
    if let Some(cell) = known().find(|cell| cell.day_first.or(cell.month_first).is_none()) {
        return Err(cell.error("is not a date, unlike the rest of its column"));
    }
    let is_day_first = known().find(|cell| cell.month_first.is_none());
    let is_month_first = known().find(|cell| cell.day_first.is_none());
    match (is_day_first, is_month_first, known().find(|cell| cell.day_first != cell.month_first)) {
        (Some(cell), Some(Cell { line, .. }), _) => {
            Err(cell.error(&format!("has the day first, but line {line} has the month first")))
        }
        (None, None, Some(cell)) => {
            Err(cell.error("could have the day or the month first, and no other date says which"))
        }
        (_, None, _) => Ok(Some(cells.iter().map(|cell| cell.day_first).collect())),
        (None, ..) => Ok(Some(cells.iter().map(|cell| cell.month_first).collect())),
    }
}

/// A cell with its two readings, which are the same if it starts with the year or names the month.
struct Cell<'a> {
    line: u64,
    text: &'a str,
    day_first: Option<Date>,
    month_first: Option<Date>,
}

impl<'a> Cell<'a> {
    fn new(line: u64, text: &'a str) -> Self {
        let [day_first, month_first] = readings(without_time(text)).unwrap_or_default();
        Self { line, text, day_first, month_first }
    }

    fn error(&self, problem: &str) -> Error {
        let message = format!("{} {problem}", excerpt(self.text.as_bytes()));
        Error::new(message).at_line(self.line).help("write dates as year-month-day")
    }
}

#[derive(Clone, Copy)]
enum Field {
    Year(u32),
    /// One or two digits.
    Short(u32),
    MonthName(u32),
    /// `20210304`.
    Packed(u32),
}

impl Field {
    fn parse(word: &str) -> Option<Self> {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
        let digits = digits.unwrap_or(word);
        match (digits.parse(), digits.len()) {
            (Ok(number), 1 | 2) => Some(Self::Short(number)),
            (Ok(year), 4) if YEARS.contains(&year) => Some(Self::Year(year)),
            (Ok(date), 8) if YEARS.contains(&(date / 10_000)) => Some(Self::Packed(date)),
            _ => {
                let name = if word.eq_ignore_ascii_case("sept") { "sep" } else { word };
                Some(Self::MonthName(name.parse::<Month>().ok()?.number_from_month()))
            }
        }
    }
}

fn without_time(text: &str) -> &str {
    let before_minutes = text.split_once(':').map(|(before, _)| before);
    before_minutes.and_then(|before| before.rsplit_once(['T', ' '])).map_or(text, |(date, _)| date)
}

/// The date with the day first and with the month first.
fn readings(text: &str) -> Option<[Option<Date>; 2]> {
    use Field::{MonthName, Packed, Short, Year};
    // Nextstrain writes 2021-03-XX for a day that is not known.
    let words = text.trim_end_matches("-XX").split(['-', '/', '.', ',', ' ']);
    let fields = words.filter(|word| !word.is_empty()).map(Field::parse);
    let fields: Vec<_> = fields.collect::<Option<_>>()?;
    let in_full = |year| year + if year < FIRST_SHORT_YEAR { 2000 } else { 1900 };
    let either_way = |y, a, b| Some([Date::new(&[y, b, a]), Date::new(&[y, a, b])]);
    let date = match fields[..] {
        [Short(a), Short(b), Year(y)] => return either_way(y, a, b),
        // With other marks it could be a lineage, such as 4.1.12.
        [Short(a), Short(b), Short(y)] if text.contains('/') => {
            return either_way(in_full(y), a, b);
        }
        [Year(y), Short(m) | MonthName(m), Short(d)]
        | [Short(d), MonthName(m), Year(y)]
        | [MonthName(m), Short(d), Year(y)] => Date::new(&[y, m, d]),
        [Short(d), MonthName(m), Short(y)] => Date::new(&[in_full(y), m, d]),
        [Packed(date)] => Date::new(&[date / 10_000, date / 100 % 100, date % 100]),
        [MonthName(m), Year(y)] | [Year(y), MonthName(m)] => Date::new(&[y, m]),
        // With a point or a comma it is a number.
        [Short(m), Year(y)] | [Year(y), Short(m)] if text.contains(['-', '/']) => {
            Date::new(&[y, m])
        }
        [Year(y)] => Date::new(&[y]),
        _ => None,
    };
    Some([date; 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cells: &str) -> Result<Option<String>> {
        let show = |date: Option<Date>| date.map_or("-".to_owned(), |date| date.to_string());
        let dates = parse_column((1..).zip(cells.split('|')))?;
        Ok(dates.map(|dates| dates.into_iter().map(show).collect::<Vec<_>>().join(" ")))
    }

    #[test]
    fn every_spelling_of_a_day_is_read() {
        let spellings = "2021-03-24|2021/3/24|20210324|24/03/2021|3/24/2021|24.3.2021|24-03-2021|\
            24/03/21|24 March 2021|24-Mar-21|Mar 24th, 2021|2021-MAR-24|2021-03-24T10:30:00+01:00|\
            3/24/2021 9:05 AM";
        for text in spellings.split('|') {
            assert_eq!(read(text).unwrap().as_deref(), Some("2021-03-24"), "{text}");
        }
    }

    #[test]
    fn months_and_years_keep_their_precision() {
        let dates = read("2021-03|03/2021|Sept 2021|2021-03-XX|2021-XX-XX|2021|NA|").unwrap();
        assert_eq!(dates.unwrap(), "2021-03 2021-03 2021-09 2021-03 2021 2021 - -");
        assert_eq!(Date::new(&[2021]).unwrap().in_years(), 2021.5);
    }

    #[test]
    fn one_date_settles_the_column() {
        assert_eq!(read("03/04/2021|13/04/2021").unwrap().unwrap(), "2021-04-03 2021-04-13");
        assert_eq!(read("03/04/2021|04/13/2021").unwrap().unwrap(), "2021-03-04 2021-04-13");
        assert_eq!(read("03/03/2021").unwrap().unwrap(), "2021-03-03");
    }

    #[test]
    fn doubtful_columns_are_refused_with_the_line() {
        for (cells, line) in [
            ("2021-05-30|03/04/2021", 2),
            ("13/04/2021|04/13/2021", 1),
            ("2021-01-01|2021-01-02|2021-02-30", 3),
        ] {
            assert_eq!(read(cells).unwrap_err().line(), Some(line), "{cells}");
        }
    }

    #[test]
    fn other_columns_are_not_dates() {
        for cells in ["food|May", "1921|2005|388", "2021.5|2020.1", "4.1.12|2.2.1", "NA|", "1|2"] {
            assert_eq!(read(cells).unwrap(), None, "{cells}");
        }
    }
}
