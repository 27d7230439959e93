//! A list of chosen pairs: the long form, with columns that say what it is complete for and who is
//! poor.

use std::io::Write;

use sneath_error::Result;
use sneath_io::Progress;
use sneath_io::number::write_integer;

use super::{Digits, names};
use crate::pairs::{Coverage, HEADINGS, POOR_MARKS, Pair, Spanning};
use crate::{DistanceSource, Taxa};

/// The text of pairs with their shared sites.
pub(super) struct List<'a> {
    pub taxa: &'a Taxa,
    /// These are numbered after `taxa`.
    pub queries: Option<&'a Taxa>,
    pub poor: &'a [bool],
    pub digits: Digits,
    /// Empty if every pair is there, and the list is a matrix like any other.
    pub coverage: String,
}

impl List<'_> {
    pub fn header(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(b"a\tb\tdistance\tsites");
        self.end_line(text, HEADINGS);
    }

    #[inline]
    pub fn pair(&self, text: &mut Vec<u8>, Pair { a, b, distance, sites }: Pair) {
        self.name(text, a);
        self.name(text, b);
        self.digits.write(text, distance, "NA");
        text.push(b'\t');
        match sites {
            Some(sites) => write_integer(text, sites.into()),
            None => text.extend_from_slice(b"NA"),
        }
        self.end_line(text, [&self.coverage, POOR_MARKS[self.is_poor(a) + 2 * self.is_poor(b)]]);
    }

    /// The line of a query that is in no pair.
    pub fn unmatched(&self, text: &mut Vec<u8>, query: usize) {
        self.name(text, query);
        text.extend_from_slice(b"NA\tNA\tNA");
        self.end_line(text, [&self.coverage, POOR_MARKS[self.is_poor(query)]]);
    }

    #[inline]
    fn is_poor(&self, sample: usize) -> usize {
        usize::from(self.poor.get(sample) == Some(&true))
    }

    #[inline]
    fn name(&self, text: &mut Vec<u8>, sample: usize) {
        let query = self.queries.zip(sample.checked_sub(self.taxa.len()));
        names::write_tsv(text, query.map_or_else(|| &self.taxa[sample], |(all, one)| &all[one]));
        text.push(b'\t');
    }

    #[inline]
    fn end_line(&self, text: &mut Vec<u8>, notes: [&str; 2]) {
        for note in notes.iter().take_while(|_| !self.coverage.is_empty()) {
            text.push(b'\t');
            text.extend_from_slice(note.as_bytes());
        }
        text.push(b'\n');
    }
}

/// Writes the minimum spanning tree of `source`. A sample on no edge is paired with itself.
pub fn spanning_tree<'p, S: DistanceSource>(
    out: &mut impl Write,
    source: &S,
    spanning: &Spanning,
    progress: impl Into<Option<&'p Progress>>,
) -> Result<()> {
    let (taxa, mut pairs) = (source.taxa(), spanning.tree(source, progress)?);
    let mut is_alone = vec![true; taxa.len()];
    pairs.iter().for_each(|pair| (is_alone[pair.a], is_alone[pair.b]) = (false, false));
    let mut alone: Vec<_> = (0..taxa.len()).filter(|&sample| is_alone[sample]).collect();
    alone.sort_by_key(|&sample| &taxa[sample]);
    let mut workspace = S::Workspace::default();
    for sample in alone {
        pairs.push(Pair::with_itself(source, sample, &mut workspace)?);
    }

    let Spanning { poor, max_distance: within, digits } = *spanning;
    let coverage = Coverage { spanning: true, within, ..Coverage::default() }.to_string();
    let (list, mut text) = (List { taxa, queries: None, poor, digits, coverage }, Vec::new());
    list.header(&mut text);
    pairs.into_iter().for_each(|pair| list.pair(&mut text, pair));
    Ok(out.write_all(&text)?)
}
