//! The text that `--pass` holds back until the verdict is known.

use std::io::{self, BufReader, Read, Seek, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use sneath_error::{Error, Result};
use sneath_io::Input;
use tempfile::SpooledTempFile;

/// More than this goes to a file, since a matrix's text is larger than the matrix.
const IN_MEMORY: usize = 1 << 20;

/// A copy of everything read from the inputs that it records.
#[derive(Clone, Debug)]
pub struct Spool(Arc<Mutex<Held>>);

#[derive(Debug)]
struct Held {
    text: SpooledTempFile,
    last_byte: Option<u8>,
}

struct Recorder {
    input: Input,
    spool: Spool,
}

impl Default for Spool {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Held { text: SpooledTempFile::new(IN_MEMORY), last_byte: None })))
    }
}

impl Spool {
    /// The same input, copied as it is read. A blank line parts it from the one before.
    pub fn record(&self, input: Input) -> Result<Input> {
        let last_byte = self.held().last_byte;
        if let Some(last) = last_byte {
            self.append(if last == b'\n' { b"\n" } else { b"\n\n" })?;
        }
        let name = input.name().to_owned();
        Input::new(&name, Recorder { input, spool: self.clone() })
    }

    pub fn copy_to(self, out: &mut impl Write) -> Result<()> {
        let text = &mut self.held().text;
        text.rewind()?;
        io::copy(&mut BufReader::with_capacity(1 << 18, text), out)?;
        Ok(())
    }

    fn append(&self, bytes: &[u8]) -> Result<()> {
        let mut held = self.held();
        held.last_byte = bytes.last().copied().or(held.last_byte);
        held.text.write_all(bytes).map_err(|error| {
            Error::new(format!("cannot keep a copy for --pass: {error}"))
                .help("set TMPDIR to a folder with room for the input")
        })
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        self.0.lock().expect("no holder panics")
    }
}

impl Read for Recorder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.spool.append(&buffer[..count])?;
        Ok(count)
    }
}
