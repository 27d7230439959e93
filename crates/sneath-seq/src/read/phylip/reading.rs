//! One way of dealing the lines of a PHYLIP alignment out to its sequences.

use sneath_error::{Error, Result};

use super::Header;
use crate::read::pieces::broken_promise;
use crate::read::text::{check_states, first_word, is_binary, is_blank};

const STRICT_NAME: usize = 10;
/// So many lines, and so much of each, show which characters the sequences are made of.
const SAMPLED: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Sequential,
    Interleaved,
}

/// Parts a first line into a name and the start of its sequence.
pub(super) type NameRule = fn(&[u8]) -> (&[u8], &[u8]);

pub(super) const NAME_RULES: [NameRule; 3] = [first_word, ten_columns, before_wide_gap];

pub(super) struct Reading {
    pub header: Header,
    pub rule: NameRule,
    order: Order,
    drafts: Vec<Draft>,
    /// The lines taken.
    pub lines: usize,
    /// The sequences that have exactly the promised sites, and those that have at least as many.
    pub sound: usize,
    full: usize,
    /// How often a line had more or fewer sites than the one before, which had `width`.
    pub raggedness: usize,
    width: usize,
    /// The characters seen in sequences.
    pub alphabet: [bool; 256],
    fault: Option<Error>,
}

struct Draft {
    name: Box<[u8]>,
    line: u64,
    sites: usize,
}

impl Reading {
    pub fn new(header: Header, order: Order, rule: NameRule) -> Self {
        Self {
            header,
            rule,
            order,
            drafts: Vec::new(),
            lines: 0,
            sound: 0,
            full: 0,
            raggedness: 0,
            width: 0,
            alphabet: [false; 256],
            fault: None,
        }
    }

    pub fn restarted(&self) -> Self {
        Self::new(self.header, self.order, self.rule)
    }

    /// Whether `line` belongs to this data set. In binary data two numbers may be no header.
    pub fn wants(&self, line: &[u8]) -> bool {
        let may_be_states = || is_binary(first_word(line).1) && !self.has_letters();
        !self.is_whole() && (Header::parse(line).is_none() || may_be_states())
    }

    /// The sequence that a line belongs to, and the part of the line that it gains.
    pub fn take<'a>(&mut self, line: u64, text: &'a [u8]) -> (usize, &'a [u8]) {
        let Header { taxa, sites, .. } = self.header;
        let row = match self.order {
            Order::Interleaved => self.lines % taxa,
            Order::Sequential => self.full,
        };
        let (name, rest) = (self.rule)(text);
        let is_new = row == self.drafts.len();
        self.drafts.extend(is_new.then(|| Draft { name: name.into(), line, sites: 0 }));
        let draft = &mut self.drafts[row];
        // Some programs repeat the names in every block.
        let is_named = is_new || (self.order == Order::Interleaved && *draft.name == *name);
        let piece = if is_named { rest } else { text };

        let width = piece.iter().map(|&byte| usize::from(!is_blank(byte))).sum();
        let (before, after) = (draft.sites, draft.sites + width);
        draft.sites = after;
        self.full += usize::from(before < sites && after >= sites);
        self.sound += usize::from(before < sites && after == sites);
        self.raggedness += usize::from(std::mem::replace(&mut self.width, width) != width);
        self.lines += 1;
        if self.lines <= SAMPLED {
            piece.iter().take(SAMPLED).for_each(|&byte| self.alphabet[usize::from(byte)] = true);
        }
        if self.fault.is_none() {
            let too_long = || broken_promise("the header", sites, &draft.name, after);
            let fault = (after > sites).then(too_long).or(check_states(&draft.name, piece).err());
            self.fault = fault.map(|error| error.at_line(line));
        }
        (row, piece)
    }

    pub fn name(&self, row: usize) -> &[u8] {
        &self.drafts[row].name
    }

    /// The line on which each sequence starts.
    pub fn first_lines(&self) -> impl Iterator<Item = u64> {
        self.drafts.iter().map(|draft| draft.line)
    }

    pub fn is_faultless(&self) -> bool {
        self.fault.is_none()
    }

    pub fn is_whole(&self) -> bool {
        self.full == self.header.taxa
    }

    pub fn check_so_far(&mut self) -> Result<()> {
        self.fault.take().map_or(Ok(()), Err)
    }

    pub fn check_whole(&self) -> Result<()> {
        let (Header { taxa, sites, .. }, found) = (self.header, self.drafts.len());
        match self.drafts.iter().find(|draft| draft.sites != sites) {
            Some(Draft { name, line, sites: found }) => {
                Err(broken_promise("the header", sites, name, *found).at_line(*line))
            }
            None if found < taxa => {
                Err(Error::new(format!("the header promises {taxa} sequences, but {found} follow")))
            }
            None => Ok(()),
        }
    }

    fn has_letters(&self) -> bool {
        (b'A'..=b'z').any(|byte| self.alphabet[usize::from(byte)] && !is_binary(&[byte]))
    }
}

fn ten_columns(line: &[u8]) -> (&[u8], &[u8]) {
    let (name, rest) = line.split_at(STRICT_NAME.min(line.len()));
    (name.trim_ascii(), rest)
}

/// A name that may hold single blanks, as PAML reads them.
fn before_wide_gap(line: &[u8]) -> (&[u8], &[u8]) {
    let line = line.trim_ascii_start();
    let gap = |at: &usize| line[*at] == b'\t' || line.get(at + 1) == Some(&b' ');
    let end = memchr::memchr2_iter(b'\t', b' ', line).find(gap);
    let (name, rest) = line.split_at(end.unwrap_or(line.len()));
    (name.trim_ascii(), rest)
}
