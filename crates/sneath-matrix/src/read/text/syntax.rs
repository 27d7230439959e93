//! What the bytes of a line mean.

use sneath_io::table::{Dialect, Splitter};

/// How lines are parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Syntax {
    /// A blank stands for any run of blanks and tabs.
    pub delimiter: u8,
    /// The decimal mark.
    pub mark: u8,
    /// One more symbol for a missing distance.
    pub missing: u8,
    /// Whether cells may be in double quotes.
    pub quoted: bool,
    /// Set for the long form, in which only these cells are parsed.
    pub pair_columns: Option<PairColumns>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PairColumns {
    /// The second name follows it.
    pub first_name: usize,
    pub distance: usize,
}

impl Syntax {
    /// Numbers and words parted by white space.
    pub const WORDS: Self =
        Self { delimiter: b' ', mark: b'.', missing: b'?', quoted: false, pair_columns: None };

    pub fn splitter(self) -> Splitter {
        Splitter::new(self.dialect())
    }

    #[inline]
    pub fn dialect(self) -> Dialect {
        Dialect { delimiter: self.delimiter }
    }
}

impl Default for Syntax {
    fn default() -> Self {
        Self::WORDS
    }
}
