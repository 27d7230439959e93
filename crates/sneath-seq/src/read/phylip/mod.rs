//! PHYLIP and PAML alignments.
//!
//! Nothing in a file says whether it is sequential or interleaved, or where its names end. Each
//! [`Reading`] is tried on the text ahead, and the file is then streamed under the one that fits.

mod notes;
mod reading;

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use sneath_error::{Error, ErrorKind, Result};
use sneath_io::Input;
use sneath_io::limits::MAX_TAXA;

use super::Hints;
use super::builder::Builder;
use super::pieces::Pieces;
use super::text::{first_word, lines, longest_line, parse_count, peek_filled_line};
use crate::MAX_SITES;
use reading::{NAME_RULES, Order, Reading};

/// The bytes that are tried first. They double while the readings are undecided.
const FIRST_TRIAL: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
struct Header {
    taxa: usize,
    sites: usize,
    order: Option<Order>,
}

/// Reads a data set and the notes after it.
pub(super) fn read(input: &mut Input, hints: Hints) -> Result<Builder> {
    let first = input.line();
    let line = peek_filled_line(input)?.unwrap_or_default().1;
    let (length, Some(header)) = (line.len(), Header::parse(line)) else {
        return Err(input.error("expected the numbers of sequences and sites"));
    };
    input.advance(length);
    let at_header = |error: Error| error.at_line(first);
    header.check_limits().map_err(at_header)?;
    input.set_line_limit(longest_line(header.sites));
    let mut reading = header.best_reading(input).map_err(at_header)?;
    let mut pieces = Pieces::new(hints);
    while let Some((line, text)) = peek_filled_line(input)?
        && reading.wants(text)
    {
        let (length, (row, piece)) = (text.len(), reading.take(line, text));
        reading.check_so_far()?;
        if row == pieces.len() {
            pieces.start(reading.name(row), line)?;
        }
        pieces.extend(row, piece, line)?;
        input.advance(length);
    }
    reading.check_whole().map_err(at_header)?;
    notes::skip(input, &reading)?;
    pieces.finish(input.line())
}

impl Header {
    fn parse(line: &[u8]) -> Option<Self> {
        let (taxa, rest) = first_word(line);
        let taxa = parse_count(taxa)?;
        let (sites, option) = first_word(rest);
        let order = match option {
            b"I" | b"i" => Some(Order::Interleaved),
            b"S" | b"s" => Some(Order::Sequential),
            b"" => None,
            _ => return None,
        };
        Some(Self { taxa, sites: parse_count(sites)?, order })
    }

    fn check_limits(&self) -> Result<()> {
        for (count, limit, what) in
            [(self.taxa, MAX_TAXA, "sequences"), (self.sites, MAX_SITES, "sites")]
        {
            if !(1..=limit).contains(&count) {
                let message = format!("the header promises {count} {what}; 1 to {limit} are read");
                return Err(Error::new(message).because(ErrorKind::Limit));
            }
        }
        Ok(())
    }

    /// A fresh start at the reading that fits or, failing that, at the one that comes nearest.
    fn best_reading(self, input: &mut Input) -> Result<Reading> {
        // Enough for two interleaved blocks, or for two sequences in a row.
        let most = (4 << 20) + 400 * self.taxa + 3 * self.sites;
        let mut wanted = FIRST_TRIAL;
        let trials = loop {
            let ahead = input.peek(wanted)?;
            let is_all = ahead.len() < wanted;
            let last_end = || memchr::memrchr(b'\n', &ahead[..wanted]).unwrap_or(0);
            let trials = self.try_all(if is_all { ahead } else { &ahead[..last_end()] }, is_all);
            if is_all || wanted == most || trials.iter().all(|(_, is_over)| *is_over) {
                break trials;
            }
            wanted = most.min(4 * wanted);
        };
        let merit = |(reading, is_over): &(Reading, bool)| {
            let fits = reading.is_faultless() && (reading.is_whole() || !is_over);
            // Where the end is out of sight, lines of one length show that the names end rightly.
            let raggedness = if *is_over { 0 } else { reading.raggedness };
            (fits, reading.sound, fits.then_some(reading.lines), Reverse(raggedness))
        };
        let best = trials.iter().min_by_key(|trial| Reverse(merit(trial))).expect("some are tried");
        let is_rival = |trial: &(Reading, bool)| {
            merit(trial) == merit(best) && !trial.0.first_lines().eq(best.0.first_lines())
        };
        if best.0.is_faultless() && best.0.is_whole() && trials.iter().any(is_rival) {
            return Err(Error::new("this can be read as sequential or as interleaved")
                .help("say which with S or I after the two numbers"));
        }
        Ok(best.0.restarted())
    }

    /// Each reading after the lines of `text` that it wants, and whether more could change it.
    fn try_all(self, text: &[u8], is_all: bool) -> Vec<(Reading, bool)> {
        let orders = self.order.map_or(vec![Order::Interleaved, Order::Sequential], |o| vec![o]);
        let trial = |(rule, order)| {
            let mut reading = Reading::new(self, order, rule);
            for (place, line) in (0..).zip(lines(text)) {
                if !reading.wants(line) {
                    return (reading, true);
                }
                reading.take(place, line);
            }
            let is_over = is_all || !reading.is_faultless();
            (reading, is_over)
        };
        iproduct!(NAME_RULES, orders).map(trial).collect_vec()
    }
}
