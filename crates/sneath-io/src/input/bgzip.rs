//! bgzip, unpacked on all threads.
//!
//! It is gzip in small members, each of which says in its header how long it is, so that they can
//! be cut out without being unpacked (SAM specification, section 4.1). An empty one ends the file.

use std::io::{self, BufRead, Cursor, Read};

use sneath_machine::parallel::ReadAhead;

use super::gzip::Members;
use crate::{Error, Result};

/// The bytes up to and including a member's length.
pub(super) const HEADER: usize = 18;
/// The most that a member unpacks to.
const MEMBER: usize = 1 << 16;
/// The members that a thread takes at a time.
const BATCH: usize = 4;

/// The length of the member that starts with `header`, if it is bgzip's.
pub(super) fn member_length(header: &[u8]) -> Option<usize> {
    match *header {
        [0x1f, 0x8b, 8, 4, _, _, _, _, _, _, 6, 0, b'B', b'C', 2, 0, low, high] => {
            Some(usize::from(u16::from_le_bytes([low, high])) + 1).filter(|&length| length > HEADER)
        }
        _ => None,
    }
}

pub(super) struct Bgzip<R> {
    /// `None` once the members that say their length are over.
    batches: Option<ReadAhead<Batches<R>, Vec<u8>, Vec<u8>>>,
    plain: Box<dyn Read + Send>,
}

impl<R: BufRead + Send + 'static> Bgzip<R> {
    pub fn new(source: R) -> Self {
        let batches = Batches { source, header: Vec::new(), is_closed: false };
        Self { batches: Some(ReadAhead::new(batches, unpack)), plain: Box::new(io::empty()) }
    }
}

impl<R: BufRead + Send + 'static> Read for Bgzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.plain.read(buffer)?;
            let Some(batches) = self.batches.as_mut().filter(|_| count == 0) else {
                return Ok(count);
            };
            if let Some(batch) = batches.next() {
                self.plain = Box::new(Cursor::new(batch?));
            } else if let Some(rest) = self.batches.take().and_then(ReadAhead::into_source) {
                // Padding or a plain gzip file may have been appended.
                self.plain = Box::new(Members::new(Cursor::new(rest.header).chain(rest.source))?);
            }
        }
    }
}

fn unpack(packed: Vec<u8>) -> Result<Vec<u8>> {
    let mut plain = Vec::with_capacity(BATCH * MEMBER + 1);
    match Members::new(&packed[..])?.take(plain.capacity() as u64).read_to_end(&mut plain)? {
        length if length > BATCH * MEMBER => Err(Error::new("a block is longer than bgzip allows")),
        _ => Ok(plain),
    }
}

/// Whole members, a few at a time.
struct Batches<R> {
    source: R,
    /// What has been read of the next member.
    header: Vec<u8>,
    /// Whether the last member was empty.
    is_closed: bool,
}

impl<R: Read> Batches<R> {
    fn read(&mut self) -> Result<Vec<u8>> {
        let mut packed = Vec::new();
        for _ in 0..BATCH {
            let wanted = HEADER - self.header.len();
            self.source.by_ref().take(wanted as u64).read_to_end(&mut self.header)?;
            let Some(length) = member_length(&self.header) else { break };
            packed.append(&mut self.header);
            let start = packed.len();
            packed.resize(start + length - HEADER, 0);
            self.source.read_exact(&mut packed[start..])?;
            // A member ends with the length of its content.
            self.is_closed = packed.ends_with(&[0; 4]);
        }
        if packed.is_empty() && !self.is_closed {
            return Err(Error::new("it lacks bgzip's end-of-file block"));
        }
        Ok(packed)
    }
}

impl<R: Read> Iterator for Batches<R> {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().map(|packed| (!packed.is_empty()).then_some(packed)).transpose()
    }
}
