//! Where results go, arranged so that a failed or killed run never leaves what looks like a whole
//! result. A file is replaced only at the end, and a stream always lacks the end of its last line.

mod destination;
mod draft;

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use sneath_error::{Error, Result, printable};
use sneath_io::platform;
use sneath_io::unfinished::{self, LEAST_SENT, stopping_point};

use self::destination::Destination;

/// Output is held back until there is this much.
const BUFFER: usize = 1 << 16;

/// Standard output, or the file of `-o`. It is buffered.
#[derive(Debug)]
pub struct Output {
    name: String,
    destination: Destination,
    is_pipe: bool,
    is_terminal: bool,
    held: Vec<u8>,
    started: bool,
    keeps_old_file: bool,
    outlives_reader: bool,
}

impl Output {
    pub(crate) fn create(path: Option<&Path>) -> Result<Self> {
        let path = path.filter(|&path| path != Path::new("-"));
        let name = path.map_or("stdout".to_owned(), |path| path.display().to_string());
        let destination = Destination::open(path).map_err(|error| cannot_write(&name, error))?;
        platform::widen_pipe(destination.file());
        Ok(Self {
            name,
            is_pipe: platform::is_pipe(destination.file()),
            is_terminal: destination.file().is_terminal(),
            destination,
            held: Vec::new(),
            started: false,
            keeps_old_file: false,
            outlives_reader: false,
        })
    }

    /// A writer of tab-separated rows. Flush it to learn whether they were written.
    pub fn table(&mut self) -> csv::Writer<&mut Self> {
        csv::WriterBuilder::new().delimiter(b'\t').flexible(true).from_writer(self)
    }

    /// Whether a person sees the output as it comes.
    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Leaves the file of `-o` as it was, although the run does not fail.
    pub fn keep_old_file(&mut self) {
        self.keeps_old_file = true;
    }

    /// Lets the run go on if the pipe is closed, for a tool whose exit status is its answer.
    pub fn outlive_reader(&mut self) {
        self.outlives_reader = true;
    }

    /// Completes a successful run.
    pub(crate) fn commit(self) -> Result<()> {
        self.send(&self.held)?;
        match self.destination {
            Destination::Draft(draft) if !self.keeps_old_file => {
                draft.publish().map_err(|error| cannot_write(&self.name, error))
            }
            _ => Ok(()),
        }
    }

    /// Ends a failed run. What has already gone down a pipe is marked as [`unfinished`].
    pub(crate) fn abandon(self, tool: &str) {
        if self.started {
            let _ = self.send(format!("\n{}\n", unfinished::notice(tool)).as_bytes());
        }
    }

    /// Sends `text` in pieces that a kill cannot cut where a reader would be content.
    fn send(&self, text: &[u8]) -> Result<()> {
        // A name may hold controls beyond ASCII, which a terminal would obey. Those of ASCII are
        // the tools' own: line ends, tabs and colours.
        let shown = self
            .is_terminal
            .then(|| printable(&String::from_utf8_lossy(text), &['\n', '\t', '\u{1b}']));
        let mut text = shown.as_ref().map_or(text, String::as_bytes);
        while !text.is_empty() {
            let piece = text.split_off(..self.next_piece(text)).unwrap_or_default();
            match self.destination.file().write_all(piece) {
                Err(error) if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe => {
                    break;
                }
                sent => sent.map_err(|error| cannot_write(&self.name, error))?,
            }
        }
        Ok(())
    }

    /// As much as the pipe takes at once, or else one line's inside, which may be cut anywhere.
    fn next_piece(&self, text: &[u8]) -> usize {
        let room =
            if self.is_pipe { platform::pipe_room(self.destination.file()) } else { usize::MAX };
        if room >= text.len() {
            return text.len();
        }
        let reach = room.max(memchr::memchr(b'\n', text).unwrap_or(text.len() - 1));
        match stopping_point(&text[..reach]) {
            0 => reach,
            length => length,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() >= BUFFER {
            self.started = true;
            // Most of a large piece goes out without a copy.
            let (start, rest) = bytes.split_at(stopping_point(&bytes[..LEAST_SENT]));
            let (middle, end) = rest.split_at(stopping_point(rest));
            self.held.extend_from_slice(start);
            self.send(&self.held)?;
            self.send(middle)?;
            end.clone_into(&mut self.held);
            return Ok(bytes.len());
        }
        self.held.extend_from_slice(bytes);
        if self.held.len() >= BUFFER {
            let length = stopping_point(&self.held);
            self.started = true;
            self.send(&self.held[..length])?;
            self.held.drain(..length);
        }
        Ok(bytes.len())
    }

    /// Does nothing: a short result must stay unsent until the whole run has succeeded.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn cannot_write(name: &str, error: io::Error) -> Error {
    Error::from(io::Error::new(error.kind(), format!("cannot write: {error}"))).in_file(name)
}
