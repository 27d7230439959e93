//! FASTA, cut into batches of whole records that are encoded on all threads.

use std::ops::Range;

use memchr::memchr_iter;
use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::{excerpt, line_too_long};
use sneath_machine::Spares;
use sneath_machine::parallel::map_ordered;

use super::Hints;
use super::builder::Builder;
use super::encode::Encoded;
use super::text::{first_word, is_blank, line_end, longest_line};
use crate::{MAX_SITES, SampleFault};

const BATCH_BYTES: usize = 1 << 17;

/// Whole records, and the line on which they start.
struct Batch {
    text: Vec<u8>,
    line: u64,
}

/// Where the parts of a record are in its batch.
struct Record {
    header: Range<usize>,
    sequence: Range<usize>,
}

/// Reads all that is left of `input`, which starts with `>`.
pub(super) fn read(input: &mut Input, hints: Hints) -> Result<Builder> {
    let (mut builder, buffers) = (Builder::new(hints), Spares::<Vec<u8>>::default());
    let Some(first) = Batch::take(input, 1, MAX_SITES, Vec::new())? else { return Ok(builder) };
    let Some(record) = records(&first.text).next() else { return Ok(builder) };
    let (encoder, encoded) = builder.start_stripe(&first.text[record.sequence.clone()]);
    first.push(&record, encoded, &mut builder)?;
    drop(first);

    let take = || Batch::take(input, BATCH_BYTES, encoder.sites(), buffers.take()).transpose();
    let encode = |batch: Batch| {
        let mut letters = buffers.take();
        let encode = |record: Record| {
            (encoder.encode(&batch.text[record.sequence.clone()], &mut letters), record)
        };
        let rows: Vec<_> = records(&batch.text).map(encode).collect();
        buffers.give(letters);
        Ok((batch, rows))
    };
    map_ordered(std::iter::from_fn(take), encode, |(batch, rows)| {
        for (encoded, record) in rows {
            batch.push(&record, encoded, &mut builder)?;
        }
        buffers.give(batch.text);
        Ok(())
    })?;
    Ok(builder)
}

impl Batch {
    /// Takes records until they fill `bytes`. Each should have no more than `sites` sites.
    fn take(
        input: &mut Input,
        bytes: usize,
        sites: usize,
        mut text: Vec<u8>,
    ) -> Result<Option<Self>> {
        let line = input.line();
        text.clear();
        loop {
            let unread = input.peek(1)?;
            let from = bytes.saturating_sub(text.len()).min(unread.len());
            let before = |at: usize| unread[..at].last().or(text.last()).copied();
            let end = memchr_iter(b'>', &unread[from..])
                .map(|at| from + at)
                .find(|&at| before(at) == Some(b'\n'));
            let (length, last) = (end.unwrap_or(unread.len()), end.is_some() || unread.is_empty());
            if text.try_reserve(length).is_err() {
                return Err(input.error_at(line, "a sequence is too long to hold in memory"));
            }
            text.extend_from_slice(input.advance(length));
            if last {
                return Ok((!text.is_empty()).then_some(Self { text, line }));
            }
            if text.len() > bytes + longest_line(sites) {
                return Err(Self { text, line }.overlong(sites));
            }
        }
    }

    /// The error for a last record that has run on too long to be read to its end.
    fn overlong(&self, sites: usize) -> Error {
        let record = records(&self.text).last().expect("a batch has a record");
        let name = excerpt(first_word(&self.text[record.header.clone()]).0);
        let error = match record.sequence.len() < record.header.len() {
            true => line_too_long(),
            false => Error::new(format!("the sequence of {name} runs far past {sites} sites")),
        };
        error.at_line(self.line_of(&record, None))
    }

    fn push(&self, record: &Record, encoded: Encoded, builder: &mut Builder) -> Result<()> {
        let header = self.text[record.header.clone()].trim_ascii();
        let line = |site| Some(self.line_of(record, site));
        if builder.hints.full_names {
            let untabbed = header.iter().map(|&byte| if byte == b'\t' { b' ' } else { byte });
            return builder.push(&Vec::from_iter(untabbed), encoded, line);
        }
        let (name, description) = first_word(header);
        if !description.is_empty() && builder.has(name) {
            let (name, header) = (excerpt(name), excerpt(header));
            return Err(Error::new(format!(
                "duplicate name {name}, as names end at a blank in {header}"
            ))
            .because(SampleFault::NameEndsAtBlank)
            .at_line(self.line_of(record, None)));
        }
        builder.push(name, encoded, line)
    }

    fn line_of(&self, record: &Record, site: Option<usize>) -> u64 {
        let mut letters = record.sequence.clone().filter(|&at| !is_blank(self.text[at]));
        let before =
            &self.text[..site.and_then(|site| letters.nth(site)).unwrap_or(record.header.start)];
        self.line + memchr_iter(b'\n', before).count() as u64
    }
}

fn records(text: &[u8]) -> impl Iterator<Item = Record> {
    let ends = memchr_iter(b'>', text).filter(|&at| at > 0 && text[at - 1] == b'\n');
    let mut next = 0;
    ends.chain([text.len()]).map(move |end| {
        let start = std::mem::replace(&mut next, end) + 1;
        let header_end = line_end(&text[start..end]).map_or(end, |at| start + at);
        Record { header: start..header_end, sequence: header_end..end }
    })
}
