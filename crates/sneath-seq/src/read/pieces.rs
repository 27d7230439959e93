//! Sequences that arrive in pieces, one after another or interleaved.
//!
//! Holding them as text would take a byte a site. So once the first sequence is long enough, its
//! whole bands become a stripe, and each sequence in turn has its part of the stripe encoded as
//! soon as it has arrived. Only what lies past the stripe waits as text.

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;

use super::Hints;
use super::builder::Builder;
use super::encode::{Encoded, Encoder};
use super::text::{check_states, is_blank};
use crate::alignment::BAND;

/// A narrower stripe is not worth the call.
const NARROWEST_STRIPE: usize = 8 * BAND;

pub(super) struct Pieces {
    builder: Builder,
    rows: Vec<Sequence>,
    /// The row that the last piece went to.
    last: usize,
    /// Whether the first row has come round again, so that all names are known.
    named: bool,
    /// The stripe's encoder, and the next row to encode.
    stripe: Option<(Encoder, usize)>,
    buffer: Vec<u8>,
}

struct Sequence {
    name: Box<[u8]>,
    /// Its number in the alignment, if it is wanted.
    sample: Option<usize>,
    line: u64,
    sites: usize,
    waiting: Vec<u8>,
}

impl Pieces {
    pub fn new(hints: Hints) -> Self {
        let builder = Builder::new(hints);
        Self { builder, rows: Vec::new(), last: 0, named: false, stripe: None, buffer: Vec::new() }
    }

    /// The rows so far.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The sites of a row so far.
    pub fn sites(&self, row: usize) -> usize {
        self.rows[row].sites
    }

    /// Adds a row, and returns its number.
    pub fn start(&mut self, name: &[u8], line: u64) -> Result<usize> {
        let sample = self.builder.enrol(name).map_err(|error| error.at_line(line))?;
        self.rows.push(Sequence { name: name.into(), sample, line, sites: 0, waiting: Vec::new() });
        Ok(self.rows.len() - 1)
    }

    /// The row of a name, where every block holds the same names in the same order.
    pub fn next_in_block(&mut self, name: &[u8], line: u64) -> Result<usize> {
        if !self.named && self.rows.first().is_none_or(|first| *first.name != *name) {
            return self.start(name, line);
        }
        self.named = true;
        let row = (self.last + 1) % self.rows.len();
        if *self.rows[row].name == *name {
            return Ok(row);
        }
        let (due, found) = (excerpt(&self.rows[row].name), excerpt(name));
        Err(Error::new(format!("{due} is due in this block, not {found}")).at_line(line))
    }

    /// Adds a piece to the row of `name`, as [`next_in_block`](Self::next_in_block) finds it.
    pub fn add(&mut self, name: &[u8], text: &[u8], line: u64) -> Result<usize> {
        let row = self.next_in_block(name, line)?;
        self.extend(row, text, line).map(|()| row)
    }

    /// Adds a piece to a row.
    pub fn extend(&mut self, row: usize, text: &[u8], line: u64) -> Result<()> {
        if row != self.last {
            (self.last, self.named) = (row, self.named || row == 0);
            let width = self.rows[0].waiting.len() / BAND * BAND;
            self.encode(Some(width).filter(|&width| width >= NARROWEST_STRIPE))?;
        }
        let Sequence { name, sites, waiting, .. } = &mut self.rows[row];
        check_states(name, text).map_err(|error| error.at_line(line))?;
        let before = waiting.len();
        text.split(|&byte| is_blank(byte)).for_each(|word| waiting.extend_from_slice(word));
        *sites += waiting.len() - before;
        Ok(())
    }

    /// The alignment, unless it is cut short at `line`.
    pub fn finish(self, line: u64) -> Result<Builder> {
        self.finish_promised([("", None); 2], line)
    }

    /// As [`finish`](Self::finish), where the file may have promised, under these words, so many
    /// sequences and so many sites.
    pub fn finish_promised(
        mut self,
        [taxa, sites]: [(&str, Option<usize>); 2],
        line: u64,
    ) -> Result<Builder> {
        if let Some(due) = self.rows.get(self.last + 1) {
            let message = format!("the last block lacks {}", excerpt(&due.name));
            return Err(Error::new(message).at_line(line));
        }
        for row in &self.rows {
            let checked = match sites {
                (word, Some(sites)) if sites != row.sites => {
                    Err(broken_promise(word, sites, &row.name, row.sites))
                }
                _ => self.builder.check_length(&row.name, row.sites, self.rows[0].sites),
            };
            checked.map_err(|error| error.at_line(row.line))?;
        }
        if let (word, Some(taxa)) = taxa
            && taxa != self.len()
        {
            let found = self.len();
            return Err(Error::new(format!(
                "{word} promises {taxa} sequences, but {found} follow"
            )));
        }
        self.named = true;
        self.encode(None)?;
        self.encode(self.rows.first().map(|first| first.waiting.len()).filter(|&width| width > 0))?;
        Ok(self.builder)
    }

    /// Goes on with the stripe as far as the rows allow or, if there is none, starts one.
    fn encode(&mut self, new_width: Option<usize>) -> Result<()> {
        let Self { builder, rows, stripe, buffer, .. } = self;
        if let (None, Some(width)) = (&stripe, new_width) {
            let (encoder, encoded) = builder.start_stripe(&rows[0].waiting[..width]);
            rows[0].hand_over(encoded, builder)?;
            *stripe = Some((encoder, 1));
        }
        let Some((encoder, next)) = stripe else { return Ok(()) };
        let width = encoder.sites();
        while let Some(row) = rows.get_mut(*next).filter(|row| row.waiting.len() >= width) {
            let encoded = encoder.encode(&row.waiting[..width], buffer);
            row.hand_over(encoded, builder)?;
            *next += 1;
        }
        if self.named && *next == rows.len() {
            *stripe = None;
        }
        Ok(())
    }
}

impl Sequence {
    fn hand_over(&mut self, encoded: Encoded, builder: &mut Builder) -> Result<()> {
        // A new vector, since draining would keep the room of a whole sequence.
        self.waiting = self.waiting[encoded.sites..].to_vec();
        builder.note(&self.name, &encoded, |_| Some(self.line))?;
        builder.store(self.sample, encoded);
        Ok(())
    }
}

/// The error for a sequence that has `found` sites where `promiser` said otherwise.
pub(super) fn broken_promise(promiser: &str, sites: usize, name: &[u8], found: usize) -> Error {
    Error::new(format!("{promiser} promises {sites} sites, but {} has {found}", excerpt(name)))
}
