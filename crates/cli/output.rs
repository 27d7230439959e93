//! Where results go, arranged so that a failed run never leaves what looks like a whole result.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use sneath_error::{Error, Result};
use sneath_io::unfinished;
use tempfile::TempPath;

/// Output is held back until there is this much; larger writes pass through without a copy.
const BUFFER: usize = 1 << 16;

/// Standard output, or the file of `-o`. It is buffered.
#[derive(Debug)]
pub struct Output {
    name: String,
    file: File,
    /// The temporary file being written, and the path it will take.
    replacement: Option<(TempPath, PathBuf)>,
    buffer: Vec<u8>,
    started: bool,
    keeps_old_file: bool,
}

impl Output {
    pub(crate) fn create(path: Option<&Path>) -> Result<Self> {
        let path = path.filter(|&path| path != Path::new("-"));
        let name = path.map_or("stdout".to_owned(), |path| path.display().to_string());
        let (file, replacement) = open(path).map_err(|error| cannot_write(&name, error))?;
        sneath_io::widen_pipe(&file);
        Ok(Self {
            name,
            file,
            replacement,
            buffer: Vec::new(),
            started: false,
            keeps_old_file: false,
        })
    }

    /// A writer of tab-separated rows. Flush it to learn whether they were written.
    pub fn table(&mut self) -> csv::Writer<&mut Self> {
        csv::WriterBuilder::new().delimiter(b'\t').flexible(true).from_writer(self)
    }

    /// Leaves the file of `-o` as it was, although the run does not fail.
    pub fn keep_old_file(&mut self) {
        self.keeps_old_file = true;
    }

    /// Completes a successful run.
    pub(crate) fn commit(mut self) -> Result<()> {
        self.send(&[])?;
        let Some((temporary, path)) = self.replacement.filter(|_| !self.keeps_old_file) else {
            return Ok(());
        };
        temporary.persist(path).map_err(|failure| cannot_write(&self.name, failure.error))
    }

    /// Ends a failed run. What has already gone down a pipe is marked as [`unfinished`].
    pub(crate) fn abandon(mut self, tool: &str) {
        if self.started && self.replacement.is_none() {
            let _ = writeln!(self.file, "\n{}", unfinished::notice(tool));
        }
    }

    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.started = true;
        let sent = self.file.write_all(&self.buffer).and_then(|()| self.file.write_all(bytes));
        self.buffer.clear();
        sent.map_err(|error| cannot_write(&self.name, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() + bytes.len() < BUFFER {
            self.buffer.extend_from_slice(bytes);
        } else {
            self.send(bytes)?;
        }
        Ok(bytes.len())
    }

    /// Does nothing: a short result must stay unsent until the whole run has succeeded.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn open(path: Option<&Path>) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let Some(path) = path else {
        return Ok((io::stdout().as_fd().try_clone_to_owned()?.into(), None));
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or named pipe is written to, not replaced.
        return Ok((File::options().write(true).open(path)?, None));
    }
    // The target of a symbolic link is replaced, not the link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let temporary = tempfile::Builder::new()
        .prefix(".sneath-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    let (file, temporary) = temporary.into_parts();
    Ok((file, Some((temporary, path))))
}

fn cannot_write(name: &str, error: io::Error) -> Error {
    Error::from(io::Error::new(error.kind(), format!("cannot write: {error}"))).in_file(name)
}
