//! Parsers for the option values that several tools take.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sneath_infer::linkage::Linkage;
use sneath_io::Input;
use sneath_io::table::Table;

/// Reads the name of one of `choices`.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(move |wanted| {
        let named = choices.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
        named.map(|(_, choice)| choice).ok_or("no such choice")
    })
}

/// Reads the name of a linkage.
pub fn linkage() -> impl TypedValueParser<Value = Linkage> {
    one_of(Linkage::ALL.map(|linkage| (linkage.name(), linkage)))
}

/// Reads a finite number that is 0 or more; -0 is 0.
pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.map(f64::abs).ok_or("expected a number, 0 or more")
}

/// A `TABLE[:COLUMN]` argument. Both parts may hold colons.
#[derive(Clone, Debug)]
pub struct TableColumn {
    /// The table's file.
    pub path: PathBuf,
    /// What follows the colon.
    pub column: Option<String>,
}

impl TableColumn {
    /// Reads the whole table.
    pub fn read(&self) -> sneath_error::Result<Table> {
        Table::read(Input::open(&self.path)?)
    }
}

impl FromStr for TableColumn {
    type Err = Infallible;

    /// The file is the longest start of `text` that exists, or else all before the last colon.
    fn from_str(text: &str) -> Result<Self, Infallible> {
        let mut colons = text.rmatch_indices(':').map(|(at, _)| at);
        let exists = |&end: &usize| Path::new(&text[..end]).exists();
        let found = [text.len()].into_iter().chain(colons.clone()).find(exists);
        let end = found.or_else(|| colons.next()).unwrap_or(text.len());
        let column = text.get(end + 1..).filter(|column| !column.is_empty());
        Ok(Self { path: text[..end].into(), column: column.map(str::to_owned) })
    }
}
