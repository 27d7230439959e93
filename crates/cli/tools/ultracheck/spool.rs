//! The text that `--pass` holds back until the verdict is known.

use std::io::{self, BufRead, BufReader, Seek, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use sneath_error::{Error, Result, printable};
use sneath_io::Input;
use tempfile::SpooledTempFile;

use crate::output::Output;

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

impl Default for Spool {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Held { text: SpooledTempFile::new(IN_MEMORY), last_byte: None })))
    }
}

impl Spool {
    /// Copies `input` as it is read. A blank line parts it from the one before.
    pub fn record(&self, input: &mut Input) -> Result<()> {
        let last_byte = self.held().last_byte;
        if let Some(last) = last_byte {
            self.append(if last == b'\n' { b"\n" } else { b"\n\n" })?;
        }
        input.copy_into(self.clone());
        Ok(())
    }

    pub fn copy_to(self, out: &mut Output) -> Result<()> {
        let text = &mut self.held().text;
        text.rewind()?;
        let mut text = BufReader::with_capacity(1 << 18, text);
        if !out.is_terminal() {
            return Ok(io::copy(&mut text, out).map(drop)?);
        }
        // Comments may hold anything.
        text.split(b'\n').try_for_each(|line| {
            let line = printable(String::from_utf8_lossy(&line?).trim_end_matches('\r'), &['\t']);
            Ok(writeln!(out, "{line}")?)
        })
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

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.append(bytes).map(|()| bytes.len())?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
