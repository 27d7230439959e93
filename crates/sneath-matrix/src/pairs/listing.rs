//! What a list says about itself, in the columns `complete` and `poor`.

use std::collections::BTreeMap;

use itertools::Itertools;
use sneath_error::{Cause, Error, ErrorKind, Result};
use sneath_io::Input;
use sneath_io::limits::excerpt;
use sneath_io::table::Splitter;

use super::{Coverage, Pair};
use crate::Taxa;

pub(crate) const HEADINGS: [&str; 2] = ["complete", "poor"];

/// By whether the first sample is poor, plus twice whether the second is.
pub(crate) const POOR_MARKS: [&str; 4] = ["none", "a", "b", "both"];

/// What is known of a data set that came as a list. A matrix, or a list that says nothing about
/// itself, has the default.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// Which pairs are there.
    pub coverage: Coverage,
    /// The samples that lack so many sites that they seem closer than they are, each with the
    /// listed pair to its nearest good sample, if it has one. Ties go by name.
    pub poor: BTreeMap<usize, Option<Pair>>,
}

impl Listing {
    /// Whether `input` starts with the header of a list that says what it holds.
    pub fn comes_next(input: &mut Input) -> Result<bool> {
        const LONGEST_HEADER: usize = 256;
        let start = input.peek(LONGEST_HEADER)?.iter().take(LONGEST_HEADER);
        let letters = start.take_while(|&&byte| byte != b'\n').filter(|b| b.is_ascii_alphabetic());
        let wanted = format!("distancesites{}", HEADINGS.concat());
        Ok(letters.map(|&letter| char::from(letter)).collect::<String>().contains(&wanted))
    }

    /// For each of `samples` samples, whether it is poor.
    pub fn poor_flags(&self, samples: usize) -> Vec<bool> {
        (0..samples).map(|sample| self.poor.contains_key(&sample)).collect()
    }

    /// The error for a job that needs more pairs than the list has.
    pub fn too_few(&self, job: &str) -> Error {
        let pairs = self.coverage.described();
        Error::new(format!("the list holds only {pairs}, too few for {job}"))
            .because(PartialList(self.coverage))
    }

    /// `holes`, unless the list says why it has them.
    pub(crate) fn or_partial(&self, holes: Error) -> Error {
        if self.coverage == Coverage::default() { holes } else { self.too_few("a matrix") }
    }

    /// Follows a matrix that keeps only the taxa of `order`. Nearest samples may be among the lost.
    pub(crate) fn select(&mut self, order: &[usize]) {
        let places = order.iter().positions(|sample| self.poor.contains_key(sample));
        self.poor = places.map(|place| (place, None)).collect();
    }
}

/// The cause of an error about a list that lacks the pairs for a job.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PartialList(pub Coverage);

impl Cause for PartialList {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

/// Gathers a [`Listing`] from the lines of a list.
#[derive(Debug)]
pub(crate) struct Notes {
    pub listing: Listing,
    /// Whether the pairs of poor samples are kept from the reader's sink.
    sets_poor_aside: bool,
    columns: Option<Columns>,
}

#[derive(Debug)]
struct Columns {
    splitter: Splitter,
    /// Where the header has `complete` and `poor`.
    places: [usize; 2],
    width: usize,
    /// Whether the samples are in the columns that readers take them from.
    starts_with_names: bool,
    /// The end of the last line that was split, if it was just the two cells, and what it said.
    ending: Option<(Vec<u8>, [bool; 2])>,
}

impl Notes {
    pub fn new(sets_poor_aside: bool) -> Self {
        Self { listing: Listing::default(), sets_poor_aside, columns: None }
    }

    /// Looks for the two columns among `headings`.
    pub fn heading(&mut self, headings: &[Vec<u8>], splitter: Splitter) {
        let place = |wanted: &str| headings.iter().position(|heading| heading == wanted.as_bytes());
        let [Some(complete), Some(poor)] = HEADINGS.map(place) else { return };
        let width = headings.iter().rposition(|heading| !heading.is_empty()).unwrap_or(0) + 1;
        let named = headings.iter().filter(|heading| !heading.is_empty());
        let starts_with_names = named.take(2).eq([b"a", b"b"]) || place("a").is_none();
        let places = [complete, poor];
        self.columns = Some(Columns { splitter, places, width, starts_with_names, ending: None });
    }

    /// Notes the line `text`, which holds `pair`, and says whether to pass the pair on.
    #[inline]
    pub fn line(&mut self, text: &[u8], pair: Pair, taxa: &Taxa) -> Result<bool> {
        let Some(columns) = &mut self.columns else { return Ok(true) };
        let is_poor = match &columns.ending {
            Some((ending, is_poor)) if text.ends_with(ending) => *is_poor,
            _ => columns.read(text, &mut self.listing.coverage)?,
        };
        if is_poor == [false; 2] {
            // A query with no match has no distance.
            return Ok(!(self.listing.coverage.queries && pair.distance.is_nan()));
        }
        let turned = Pair { a: pair.b, b: pair.a, ..pair };
        for (pair, [own, other]) in [(pair, is_poor), (turned, [is_poor[1], is_poor[0]])] {
            if own {
                let nearest = self.listing.poor.entry(pair.a).or_default();
                let rank = |pair: Pair| (pair.distance, &taxa[pair.b]);
                if !other
                    && pair.distance >= 0.0
                    && nearest.is_none_or(|old| rank(pair) < rank(old))
                {
                    *nearest = Some(pair);
                }
            }
        }
        Ok(!self.sets_poor_aside)
    }
}

impl Columns {
    /// Narrows `coverage` to what the line claims, and says which of its samples are poor.
    fn read(&mut self, text: &[u8], coverage: &mut Coverage) -> Result<[bool; 2]> {
        if !self.starts_with_names {
            return Err(Error::new("the columns 'a' and 'b' must come first, in that order"));
        }
        let mut cells = Vec::new();
        self.splitter.split(text, |cell| cells.push(cell.to_vec()));
        // R writes no heading above its row names.
        let shift = usize::from(cells.get(self.width).is_some_and(|cell| !cell.is_empty()));
        let [Some(complete), Some(poor)] = self.places.map(|place| cells.get(place + shift)) else {
            return Err(Error::new("the line has fewer cells than the header"));
        };
        *coverage = coverage.and(String::from_utf8_lossy(complete).parse()?);
        let mark = POOR_MARKS.iter().position(|mark| mark.as_bytes() == poor).ok_or_else(|| {
            Error::new(format!("{} does not say which of the two are poor", excerpt(poor)))
        })?;
        let is_poor = [mark & 1 != 0, mark & 2 != 0];
        let ending = [b"\t", &complete[..], b"\t", poor].concat();
        self.ending =
            (self.places == [self.width - 2, self.width - 1]).then_some((ending, is_poor));
        Ok(is_poor)
    }
}
