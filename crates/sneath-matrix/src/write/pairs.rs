//! The long form: one pair a line.

use sneath_io::number;

use super::{Digits, names};
use crate::Taxa;

/// The text of chosen pairs: the [`header`](Self::header), then any number of
/// [`pair`](Self::pair)s.
#[derive(Clone, Copy, Debug)]
pub struct Pairs<'a> {
    first: &'a Taxa,
    second: &'a Taxa,
    digits: Digits,
}

impl<'a> Pairs<'a> {
    /// Pairs of one of `first` and one of `second`, which may be the same taxa.
    pub fn new(first: &'a Taxa, second: &'a Taxa, digits: Digits) -> Self {
        Self { first, second, digits }
    }

    /// Appends `a b distance`, and `sites` if the pairs will give them.
    pub fn header(&self, out: &mut Vec<u8>, sites: bool) {
        out.extend_from_slice(if sites { b"a\tb\tdistance\tsites\n" } else { b"a\tb\tdistance\n" });
    }

    /// Appends one line. A whole matrix reads back in its own order if `a` is the earlier taxon.
    #[inline]
    pub fn pair(&self, out: &mut Vec<u8>, a: usize, b: usize, distance: f64, sites: Option<u64>) {
        for name in [&self.first[a], &self.second[b]] {
            names::write_tsv(out, name);
            out.push(b'\t');
        }
        self.digits.write(out, distance, "NA");
        if let Some(sites) = sites {
            out.push(b'\t');
            number::write_integer(out, sites);
        }
        out.push(b'\n');
    }
}
