//! Which column of a list of pairs holds the distances.

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::number;
use sneath_io::table::lacks_corner;

use crate::read::fault::not_a_distance;
use crate::read::forms::evidence::{Cells, is_number, is_value};
use crate::read::text::PairColumns;
use crate::read::{Hints, ReadCause};

const DISTANCE_WORDS: [&str; 8] =
    ["distance", "distances", "dist", "dissimilarity", "snps", "snp", "differences", "diffs"];
const SIMILARITY_WORDS: [&str; 5] = ["ani", "aai", "identity", "pident", "similarity"];

/// A line that may head pairs, with the first rows below it. Columns are those of the rows.
pub(super) struct PairHeader<'a> {
    pub cells: &'a Cells,
    rows: &'a [Cells],
    /// 1 if the header lacks a cell above R's row numbers.
    shift: usize,
    /// 1 if the rows are numbered, as by R and pandas.
    pub first_name: usize,
}

impl<'a> PairHeader<'a> {
    pub fn new(cells: &'a Cells, rows: &'a [Cells]) -> Option<Self> {
        let is_numbered = is_number(rows.first()?.at(0));
        let shift = is_numbered && lacks_corner(cells.width, rows.iter().map(|row| row.width));
        let first_name = usize::from(shift || cells.at(0).is_empty());
        Some(Self { cells, rows, shift: shift.into(), first_name })
    }

    /// Whether it starts as the header that sneath writes.
    pub fn is_ours(cells: &Cells) -> bool {
        cells.from(0).take(3).eq(["a", "b", "distance"].map(str::as_bytes))
    }

    pub fn heading(&self, column: usize) -> &'a [u8] {
        self.cells.at(column - self.shift)
    }

    pub fn holds_values(&self, column: usize) -> bool {
        self.rows.iter().any(|row| column < row.width.written && is_value(row.at(column)))
    }

    /// The columns of numbers whose headings speak of distances.
    pub fn distance_columns(&self) -> impl Iterator<Item = usize> {
        self.headed(|heading| has_word(heading, &DISTANCE_WORDS))
    }

    /// The column that the caller has named, if it is there.
    pub fn hinted(&self, hints: &Hints) -> Option<usize> {
        let column = self.cells.row.column(hints.column.as_ref()?).ok()? + self.shift;
        self.after_names().contains(&column).then_some(column)
    }

    /// The one column that the hint or the headings mark out.
    pub fn choose(&self, hints: &Hints, wants_similarity: bool) -> Result<PairColumns> {
        let distance = match &hints.column {
            Some(heading) => self.hinted(hints).ok_or_else(|| {
                let (heading, known) =
                    (excerpt(heading.as_bytes()), self.listed(self.after_names()));
                Error::new(format!("there is no column {heading} among {known}"))
            })?,
            None => self.by_headings(wants_similarity)?,
        };
        let heading = self.heading(distance);
        if is_similarity(heading) && !wants_similarity {
            let error = Error::new(format!("the column {} holds similarities", excerpt(heading)));
            return Err(error.because(ReadCause::Similarities { maximum: 100.0 }));
        }
        Ok(PairColumns { first_name: self.first_name, distance })
    }

    fn by_headings(&self, wants_similarity: bool) -> Result<usize> {
        let third = self.first_name + 2;
        // From the surest sign to the weakest; the first that any column has decides.
        let marked = [
            Vec::from_iter(Self::is_ours(self.cells).then_some(third)),
            self.headed(|heading| wants_similarity && is_similarity(heading)).collect(),
            self.distance_columns().collect(),
            self.headed(|heading| heading.eq_ignore_ascii_case(b"value")).collect(),
            self.headed(is_similarity).take(1).collect(),
        ];
        let (columns, cause) = match marked.into_iter().find(|columns| !columns.is_empty()) {
            Some(columns) => (columns, ReadCause::SeveralColumns),
            None => (self.unmarked()?, ReadCause::UnmarkedColumns),
        };
        columns.iter().copied().exactly_one().map_err(|several| {
            Error::new(format!("any of {} may hold the distances", self.listed(several)))
                .because(cause)
        })
    }

    /// Every column after the names, unless the line turns out to be something else.
    fn unmarked(&self) -> Result<Vec<usize>> {
        let [a, b, third] = [0, 1, 2].map(|column| self.cells.at(column));
        let is_name = |cell: &[u8]| self.rows[0].from(0).take(2).any(|name| name == cell);
        if self.first_name == 0 && (is_name(a) || is_name(b)) {
            return Err(not_a_distance(third, a, b));
        }
        if (a, b) == (b"condition", b"holds") {
            return Err(Error::new("this is a verdict on a matrix, not a distance matrix")
                .because(ReadCause::Verdict));
        }
        Ok(self.after_names().filter(|&column| !self.heading(column).is_empty()).collect())
    }

    fn after_names(&self) -> std::ops::Range<usize> {
        self.first_name + 2..self.cells.len() + self.shift
    }

    fn headed(&self, is_wanted: impl Fn(&[u8]) -> bool) -> impl Iterator<Item = usize> {
        self.after_names().filter(move |&at| is_wanted(self.heading(at)) && self.holds_values(at))
    }

    fn listed(&self, columns: impl Iterator<Item = usize>) -> String {
        columns.map(|column| self.heading(column)).collect::<sneath_io::table::Row>().listed()
    }
}

/// The columns of a list with no header, unless its first line is likely not to hold a distance.
pub(super) fn unheaded(row: &Cells, delimiter: u8, wants_similarity: bool) -> Result<PairColumns> {
    let is_whole = |cell: &[u8]| !cell.is_empty() && cell.iter().all(u8::is_ascii_digit);
    let is_identity = |cell| number::parse(cell).is_some_and(|ani| (70.0..=100.0).contains(&ani));
    match row.from(2).take(4).collect_vec()[..] {
        [ani, mapped, all]
            if is_whole(mapped) && is_whole(all) && is_identity(ani) && !wants_similarity =>
        {
            Err(Error::new("this looks like FastANI's similarities")
                .because(ReadCause::Similarities { maximum: 100.0 }))
        }
        [whole, fraction] if delimiter == b',' && is_whole(whole) && is_whole(fraction) => {
            Err(Error::new("the last two cells may be one number with a decimal comma")
                .help("write 0.5 with a point, or add a header such as a,b,distance,sites"))
        }
        _ => Ok(PairColumns { first_name: 0, distance: 2 }),
    }
}

fn is_similarity(heading: &[u8]) -> bool {
    has_word(heading, &SIMILARITY_WORDS) && !has_word(heading, &DISTANCE_WORDS)
}

fn has_word(heading: &[u8], words: &[&str]) -> bool {
    let mut found = heading.split(|byte| !byte.is_ascii_alphabetic());
    found.any(|found| words.iter().any(|word| found.eq_ignore_ascii_case(word.as_bytes())))
}
