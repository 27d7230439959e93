//! What the path of `-o` stands for.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sneath_io::platform;

use super::draft::Draft;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Debug)]
pub(super) enum Destination {
    /// Something already open, a device or a named pipe: it is written to.
    Stream(File),
    /// A plain file: it is replaced when the run has succeeded.
    Draft(Draft),
}

impl Destination {
    /// Follows links one at a time, since a link to an open descriptor leads on to a file that is
    /// not this run's to replace. A link to nothing yet leads to where the file is made.
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let Some(path) = path else { return platform::stdout().map(Self::Stream) };
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            path = in_real_folder(&path)?;
            if let Some(open) = platform::open_descriptor(&path) {
                return open.map(Self::Stream);
            }
            let Ok(target) = fs::read_link(&path) else { return Self::at(path) };
            path.pop();
            path.push(target);
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    fn at(path: PathBuf) -> io::Result<Self> {
        let old = match File::options().write(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Ok(device) if !device.metadata()?.is_file() => return Ok(Self::Stream(device)),
            // The system would let root write to it.
            Ok(file) if file.metadata()?.permissions().readonly() => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            opened => Some(opened?),
        };
        Draft::new(path, old).map(Self::Draft)
    }

    pub fn file(&self) -> &File {
        match self {
            Self::Stream(file) | Self::Draft(Draft { file, .. }) => file,
        }
    }
}

/// `path` with the links in its folder resolved.
fn in_real_folder(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !names_folder => Ok(folder.canonicalize()?.join(name)),
        _ => Err(io::ErrorKind::IsADirectory.into()),
    }
}
