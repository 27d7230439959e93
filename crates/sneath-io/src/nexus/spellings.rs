//! The spellings of one taxon. In Nexus, `Homo_sapiens`, `'Homo sapiens'` and `HOMO_SAPIENS` are
//! the same word.

use foldhash::HashMap;

/// Finds a declared name by any of its spellings.
///
/// ```
/// let known = sneath_io::nexus::Spellings::new(["Homo_sapiens", "ab", "AB"]);
/// assert_eq!(known.declared("homo sapiens"), "Homo_sapiens");
/// // Names that were declared apart stay apart, and others stay as they are.
/// assert_eq!(["AB", "Ab", "Pan"].map(|name| known.declared(name)), ["AB", "Ab", "Pan"]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Spellings {
    /// `None` where two declared names are spellings of each other.
    names: HashMap<String, Option<String>>,
}

impl Spellings {
    /// The spellings of `names`.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut spellings = Self::default();
        names.into_iter().for_each(|name| spellings.declare(name.as_ref()));
        spellings
    }

    /// Adds a name.
    pub fn declare(&mut self, name: &str) {
        let known = self.names.entry(folded(name)).or_insert_with(|| Some(name.to_owned()));
        known.take_if(|known| known != name);
    }

    /// The one declared name that `word` is a spelling of, or else `word`.
    pub fn declared<'a>(&'a self, word: &'a str) -> &'a str {
        self.names.get(&folded(word)).and_then(Option::as_deref).unwrap_or(word)
    }
}

pub(super) fn folded(name: &str) -> String {
    name.to_lowercase().replace('_', " ")
}
