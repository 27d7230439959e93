//! FASTA, cut into batches of whole records that are encoded on all threads.

use std::ops::Range;

use memchr::{memchr_iter, memchr2};
use sneath_error::Result;
use sneath_io::Input;
use sneath_machine::Spares;
use sneath_machine::parallel::map_ordered;

use super::Dots;
use super::builder::Builder;
use super::encode::{Encoder, Row, is_blank};

const BATCH_BYTES: usize = 1 << 17;

/// Whole records, and the line on which they start.
struct Batch {
    text: Vec<u8>,
    line: u64,
}

/// Where the parts of a record are in its batch.
struct Record {
    name: Range<usize>,
    sequence: Range<usize>,
}

/// Reads all that is left of `input`, which starts with `>`.
pub(super) fn read(input: &mut Input, dots: Option<Dots>) -> Result<Builder> {
    let (mut builder, buffers) = (Builder::default(), Spares::<Vec<u8>>::default());
    let encode = |encoder: &Encoder, batch: Batch| {
        let mut letters = buffers.take();
        let rows: Vec<_> = records(&batch.text)
            .map(|record| {
                (encoder.encode(&batch.text[record.sequence.clone()], &mut letters), record)
            })
            .collect();
        buffers.give(letters);
        (batch, rows)
    };
    let mut collect = |(batch, rows): (Batch, Vec<(Row, Record)>)| {
        for (row, record) in rows {
            builder
                .push(&batch.text[record.name.clone()], row, |site| batch.line_of(&record, site))?;
        }
        buffers.give(batch.text);
        Ok(())
    };
    let Some(first) = Batch::take(input, 1, Vec::new())? else { return Ok(builder) };
    let (first, rows) = encode(&Encoder::default(), first);
    let encoder = Encoder::new(&first.text[rows[0].1.sequence.clone()], dots);
    collect((first, rows))?;
    let batches =
        std::iter::from_fn(|| Batch::take(input, BATCH_BYTES, buffers.take()).transpose());
    map_ordered(batches, |batch| Ok(encode(&encoder, batch)), collect)?;
    Ok(builder)
}

impl Batch {
    /// Takes records until they fill `bytes`.
    fn take(input: &mut Input, bytes: usize, mut text: Vec<u8>) -> Result<Option<Self>> {
        let line = input.line();
        text.clear();
        loop {
            let unread = input.peek(1)?;
            let from = bytes.saturating_sub(text.len()).min(unread.len());
            let before = |at: usize| unread[..at].last().or(text.last()).copied();
            let end = memchr_iter(b'>', &unread[from..])
                .map(|at| from + at)
                .find(|&at| matches!(before(at), Some(b'\n' | b'\r')));
            let (length, last) = (end.unwrap_or(unread.len()), end.is_some() || unread.is_empty());
            if text.try_reserve(length).is_err() {
                return Err(input.error_at(line, "a sequence is too long to hold in memory"));
            }
            text.extend_from_slice(input.advance(length));
            if last {
                return Ok((!text.is_empty()).then_some(Self { text, line }));
            }
        }
    }

    fn line_of(&self, record: &Record, site: Option<usize>) -> u64 {
        let mut letters = record.sequence.clone().filter(|&at| !is_blank(self.text[at]));
        let before =
            &self.text[..site.and_then(|site| letters.nth(site)).unwrap_or(record.name.start)];
        let ends_line = |at: &usize| match before[*at] {
            b'\r' => before.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        self.line + (0..before.len()).filter(ends_line).count() as u64
    }
}

fn records(text: &[u8]) -> impl Iterator<Item = Record> {
    let ends =
        memchr_iter(b'>', text).filter(|&at| at > 0 && matches!(text[at - 1], b'\n' | b'\r'));
    let mut next = 0;
    ends.chain([text.len()]).map(move |end| {
        let start = std::mem::replace(&mut next, end) + 1;
        let header_end = memchr2(b'\n', b'\r', &text[start..end]).map_or(end, |at| start + at);
        let header = text[start..header_end].trim_ascii_start();
        let name = header_end - header.len();
        let length = header.iter().position(|&byte| is_blank(byte)).unwrap_or(header.len());
        Record { name: name..name + length, sequence: header_end..end }
    })
}
