//! gzip.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

/// Every member of a gzip stream. Tapes and some archivers leave zeros after the last.
pub(super) struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Members<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        Ok(Self(skip_zeros(&mut source)?.then(|| GzDecoder::new(source))))
    }
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            if let count @ 1.. = member.read(buffer)? {
                return Ok(count);
            }
            if let Some(finished) = self.0.take() {
                *self = Self::new(finished.into_inner())?;
            }
        }
        Ok(0)
    }
}

/// False if nothing follows them.
fn skip_zeros(source: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let unread = source.fill_buf()?;
        match unread.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!unread.is_empty()),
            zeros => source.consume(zeros),
        }
    }
}
