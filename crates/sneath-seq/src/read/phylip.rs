//! PHYLIP alignments.
//!
//! Nothing in a file says whether it is sequential or interleaved, or where its names end. Each
//! way of reading it is tried, and the one that gives the promised shape is taken.

use itertools::{Itertools, iproduct};
use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::{MAX_TAXA, excerpt};

use super::builder::{Builder, Record, check_letters};
use super::encode::is_blank;
use super::{Dots, first_word};
use crate::MAX_SITES;

const STRICT_NAME: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    Sequential,
    Interleaved,
}

/// Parts a first line into a name and the start of its sequence.
type NameRule = fn(&[u8]) -> (&[u8], &[u8]);

const NAME_RULES: [NameRule; 3] = [first_word, ten_columns, before_wide_gap];

struct Header {
    taxa: usize,
    sites: usize,
    order: Option<Order>,
}

struct Line {
    number: u64,
    text: Vec<u8>,
}

/// A sequence under one way of reading.
struct Draft<'a> {
    name: &'a [u8],
    line: u64,
    pieces: Vec<(u64, &'a [u8])>,
    sites: usize,
}

/// Reads from a header to the next, or to the end.
pub(super) fn read(input: &mut Input, dots: Option<Dots>) -> Result<Builder> {
    let first = input.line();
    let Some(header) = input.next_line()?.and_then(Header::parse) else {
        return Err(input.error_at(first, "expected the numbers of sequences and sites"));
    };
    header.check_limits().map_err(|error| error.at_line(first))?;
    let mut lines = Vec::new();
    while input.skip_blank_lines()? && input.peek_line()?.and_then(Header::parse).is_none() {
        let number = input.line();
        lines.push(Line { number, text: input.next_line()?.unwrap_or_default().to_vec() });
    }
    let drafts = header.interpret(&lines).map_err(|error| error.at_line(first))?;
    let records = drafts.into_iter().map(|Draft { name, line, pieces, .. }| {
        let text = pieces.iter().map(|(_, piece)| *piece).collect_vec().concat();
        Record { name: name.to_vec(), text, line }
    });
    Builder::from_records(records, dots)
}

impl Header {
    fn parse(line: &[u8]) -> Option<Self> {
        let count = |word: &[u8]| str::from_utf8(word).ok()?.parse().ok();
        let (taxa, rest) = first_word(line);
        let taxa = count(taxa)?;
        let (sites, option) = first_word(rest);
        let order = match option {
            b"I" | b"i" => Some(Order::Interleaved),
            b"S" | b"s" => Some(Order::Sequential),
            b"" => None,
            _ => return None,
        };
        Some(Self { taxa, sites: count(sites)?, order })
    }

    fn check_limits(&self) -> Result<()> {
        for (count, limit, what) in
            [(self.taxa, MAX_TAXA, "sequences"), (self.sites, MAX_SITES, "sites")]
        {
            if !(1..=limit).contains(&count) {
                let message = format!("the header promises {count} {what}; 1 to {limit} are read");
                return Err(Error::new(message));
            }
        }
        Ok(())
    }

    /// The only reading that fits or, failing that, the fault of the one that came nearest.
    fn interpret<'a>(&self, lines: &'a [Line]) -> Result<Vec<Draft<'a>>> {
        let orders = self.order.map_or(vec![Order::Interleaved, Order::Sequential], |o| vec![o]);
        let mut fitting: Option<Vec<Draft>> = None;
        let mut nearest: Option<(usize, Error)> = None;
        for (rule, order) in iproduct!(NAME_RULES, orders) {
            let drafts = self.draft(lines, order, rule);
            let sound = drafts.iter().filter(|draft| draft.sites == self.sites).count();
            match (self.check(&drafts), &fitting) {
                (Ok(()), None) => fitting = Some(drafts),
                (Ok(()), Some(other))
                    if !other.iter().map(|d| d.line).eq(drafts.iter().map(|d| d.line)) =>
                {
                    return Err(Error::new("this can be read as sequential or as interleaved")
                        .help("say which with S or I after the two numbers"));
                }
                (Err(error), _) if nearest.as_ref().is_none_or(|(best, _)| sound > *best) => {
                    nearest = Some((sound, error));
                }
                _ => {}
            }
        }
        fitting.ok_or_else(|| nearest.expect("a reading fits or fails").1)
    }

    fn draft<'a>(&self, lines: &'a [Line], order: Order, rule: NameRule) -> Vec<Draft<'a>> {
        let mut drafts: Vec<Draft> = Vec::new();
        for (place, &Line { number, ref text }) in lines.iter().enumerate() {
            let continued = match order {
                Order::Interleaved => (place >= self.taxa).then(|| place % self.taxa),
                Order::Sequential => {
                    drafts.last().filter(|last| last.sites < self.sites).map(|_| drafts.len() - 1)
                }
            };
            let (name, rest) = rule(text);
            let (draft, piece) = match continued {
                // Some programs repeat the names in every block.
                Some(draft) if order == Order::Interleaved && drafts[draft].name == name => {
                    (draft, rest)
                }
                Some(draft) => (draft, &text[..]),
                None => {
                    drafts.push(Draft { name, line: number, pieces: Vec::new(), sites: 0 });
                    (drafts.len() - 1, rest)
                }
            };
            drafts[draft].pieces.push((number, piece));
            drafts[draft].sites += piece.iter().filter(|&&byte| !is_blank(byte)).count();
        }
        drafts
    }

    fn check(&self, drafts: &[Draft]) -> Result<()> {
        let Self { taxa, sites, .. } = *self;
        if let Some(draft) = drafts.iter().take(taxa).find(|draft| draft.sites != sites) {
            let (name, found) = (excerpt(draft.name), draft.sites);
            let message = format!("the header promises {sites} sites, but {name} has {found}");
            return Err(Error::new(message).at_line(draft.line));
        }
        if let Some(extra) = drafts.get(taxa) {
            let name = excerpt(extra.name);
            let message = format!("the header promises {taxa} sequences, but {name} follows them");
            return Err(Error::new(message).at_line(extra.line));
        }
        if drafts.len() < taxa {
            let found = drafts.len();
            return Err(Error::new(format!(
                "the header promises {taxa} sequences, but {found} follow"
            )));
        }
        drafts.iter().try_for_each(|Draft { name, pieces, .. }| {
            let check = |&(line, piece)| check_letters(name, piece).map_err(|e| e.at_line(line));
            pieces.iter().try_for_each(check)
        })
    }
}

fn ten_columns(line: &[u8]) -> (&[u8], &[u8]) {
    let (name, rest) = line.split_at(STRICT_NAME.min(line.len()));
    (name.trim_ascii(), rest)
}

/// A name that may hold single blanks, as PAML reads them.
fn before_wide_gap(line: &[u8]) -> (&[u8], &[u8]) {
    let line = line.trim_ascii_start();
    let end = [memchr::memchr(b'\t', line), memchr::memmem::find(line, b"  ")];
    let (name, rest) = line.split_at(end.into_iter().flatten().min().unwrap_or(line.len()));
    (name.trim_ascii(), rest)
}
