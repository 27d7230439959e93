//! A result that has no name until it is whole, so that not even SIGKILL leaves a file behind.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use sneath_io::platform;
use tempfile::TempPath;

#[derive(Debug)]
pub(super) struct Draft {
    pub file: File,
    path: PathBuf,
    /// The file that has that path now, open for writing.
    old: Option<File>,
}

impl Draft {
    pub fn new(path: PathBuf, old: Option<File>) -> io::Result<Self> {
        let file = match tempfile::tempfile_in(folder(&path)) {
            // A file may be writable although its folder is not.
            Err(_) if old.is_some() => tempfile::tempfile()?,
            beside => beside?,
        };
        Ok(Self { file, path, old })
    }

    /// Puts the result in place: in one step, unless the old file cannot be swapped for another
    /// because it has other names, is a mount point or lies in a closed folder.
    pub fn publish(self) -> io::Result<()> {
        let Some(old) = &self.old else {
            return platform::link(&self.file, &self.path).or_else(|_| self.swap_in());
        };
        if !platform::has_hard_links(&old.metadata()?) {
            use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
            match self.swap_in() {
                Err(error)
                    if matches!(
                        error.kind(),
                        PermissionDenied | ReadOnlyFilesystem | ResourceBusy
                    ) => {}
                swapped => return swapped,
            }
        }
        old.set_len(0)?;
        self.copy_to(old)
    }

    fn swap_in(&self) -> io::Result<()> {
        self.named()?.persist(&self.path).map_err(|failure| failure.error)
    }

    /// The result under a passing name: the same file where the system can do that, or a copy.
    fn named(&self) -> io::Result<TempPath> {
        let (mut names, folder) = (tempfile::Builder::new(), folder(&self.path));
        names.prefix(".sneath-");
        let inherit =
            |file| self.old.iter().try_for_each(|old| platform::inherit(file, &old.metadata()?));
        inherit(&self.file)?;
        if let Ok(linked) = names.make_in(folder, |name| platform::link(&self.file, name)) {
            return Ok(linked.into_temp_path());
        }
        let (copy, name) = names.make_in(folder, |name| File::create_new(name))?.into_parts();
        inherit(&copy)?;
        self.copy_to(&copy).map(|()| name)
    }

    fn copy_to(&self, mut other: &File) -> io::Result<()> {
        (&self.file).rewind()?;
        io::copy(&mut &self.file, &mut other).map(drop)
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
