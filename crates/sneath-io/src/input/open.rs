//! The layers between a file and its text: counting, unpacking, decoding and tidying.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::decompress::{decompress, first_bytes};
use super::text::Tidy;
use crate::kind::BCF_MAGIC;
use crate::platform;

pub(super) struct Opened {
    pub text: Tidy,
    pub is_pipe: bool,
    /// The bytes read from a file, and its size.
    position: Option<(Arc<AtomicU64>, u64)>,
}

impl Opened {
    pub fn new(source: impl Read + Send + 'static) -> io::Result<Self> {
        let (magic, plain) = first_bytes(decompress(Box::new(source))?, BCF_MAGIC.len())?;
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain);
        Ok(Self {
            text: Tidy::new(Box::new(text), magic != BCF_MAGIC),
            is_pipe: false,
            position: None,
        })
    }

    pub fn file(file: File) -> io::Result<Self> {
        platform::widen_pipe(&file);
        let (is_pipe, done) = (platform::is_pipe(&file), Arc::<AtomicU64>::default());
        let size = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        let position = size.map(|size| (done.clone(), size));
        let count = move |bytes: &[u8]| {
            done.fetch_add(bytes.len() as u64, Relaxed);
            Ok(())
        };
        Ok(Self { is_pipe, position, ..Self::new(Watched(file, count))? })
    }

    pub fn copy_into(&mut self, mut copy: impl Write + Send + 'static) {
        let source = std::mem::replace(&mut self.text.source, Box::new(io::empty()));
        self.text.source = Box::new(Watched(source, move |bytes: &[u8]| copy.write_all(bytes)));
    }

    pub fn position(&self) -> Option<(u64, u64)> {
        self.position.as_ref().map(|(done, size)| (done.load(Relaxed), *size))
    }
}

/// A source that shows a watcher all that is read from it.
struct Watched<R, W>(R, W);

impl<R: Read, W: FnMut(&[u8]) -> io::Result<()>> Read for Watched<R, W> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1(&buffer[..count]).map(|()| count)
    }
}
