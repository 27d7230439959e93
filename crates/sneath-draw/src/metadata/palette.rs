//! The colours that a user has chosen.

use foldhash::HashMap;
use sneath_error::Result;
use sneath_io::limits::excerpt;
use sneath_io::{Input, table};

use crate::colors::Color;

/// A colour for each of some values, so that they keep it from one picture to the next.
#[derive(Debug, Default)]
pub struct Palette {
    /// By heading, which is empty for any column, and value.
    colors: HashMap<(String, String), Color>,
}

impl Palette {
    /// Reads rows of a value and a colour, or of a heading, a value and a colour, with or without
    /// a header. Colours are written as in CSS: `#0072b2`, `teal` or `rgb(0, 114, 178)`.
    pub fn read(input: Input) -> Result<Self> {
        let table::Table { header, rows } = table::Table::read(input)?;
        let color_in = |row: &table::Row, column| Color::parse(row.text(column).ok()?);
        let first = rows.first().unwrap_or(&header);
        let column =
            [2, 1, 0].into_iter().find(|&column| color_in(first, column).is_some()).unwrap_or(1);
        let is_headed = !rows.is_empty() && color_in(&header, column).is_none();
        let mut colors = HashMap::default();
        for row in [&header].into_iter().chain(&rows).skip(is_headed.into()) {
            let color = color_in(row, column).ok_or_else(|| {
                row.error(format!("{} is not a colour", excerpt(row.cell(column))))
                    .help("write one as #0072b2, or by its name in CSS")
            })?;
            let heading = if column == 2 { row.text(0)?.to_lowercase() } else { String::new() };
            let value = row.text(if column == 1 { 0 } else { 1 })?;
            if colors.insert((heading, value.to_owned()), color).is_some_and(|old| old != color) {
                return Err(row.error(format!("{} has two colours", excerpt(value.as_bytes()))));
            }
        }
        Ok(Self { colors })
    }

    pub(crate) fn color(&self, heading: &str, value: &str) -> Option<Color> {
        let under = |heading| self.colors.get(&(heading, value.to_owned())).copied();
        under(heading.to_lowercase()).or_else(|| under(String::new()))
    }
}
