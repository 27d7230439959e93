//! All that differs between Linux, other Unix systems and Windows.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

/// Standard input as a file, with no buffer in between.
pub fn stdin() -> io::Result<File> {
    duplicate(io::stdin())
}

/// Standard output as a file, with no buffer in between.
pub fn stdout() -> io::Result<File> {
    duplicate(io::stdout())
}

#[cfg(unix)]
fn duplicate(open: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(open.as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
fn duplicate(open: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(open.as_handle().try_clone_to_owned()?.into())
}

/// The open file that `path` stands for, if it lies in a folder of descriptors such as `/dev/fd`.
/// The folder must be given without links.
#[cfg(unix)]
pub fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    let number: u16 = path.file_name()?.to_str()?.parse().ok()?;
    let folder = path.parent().filter(|folder| folder.ends_with("fd"))?;
    if folder == Path::new("/dev/fd")
        || folder.starts_with(Path::new("/proc/self").canonicalize().ok()?)
    {
        // Opened afresh, it would not share its place in the file with the shell's descriptor.
        // SAFETY: it is open, as its entry exists, and is borrowed only to be duplicated.
        let borrowed = |_| duplicate(unsafe { std::os::fd::BorrowedFd::borrow_raw(number.into()) });
        return Some(path.symlink_metadata().and_then(borrowed));
    }
    folder.starts_with("/proc").then(|| File::options().append(true).open(path))
}

/// Windows has no folder of descriptors.
#[cfg(windows)]
pub fn open_descriptor(_path: &Path) -> Option<io::Result<File>> {
    None
}

/// Whether a file has a second name, which replacing the first would leave behind.
pub fn has_hard_links(file: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(file) > 1;
    #[cfg(windows)]
    return (file, false).1;
}

/// Gives `file` the permissions of `old`, and its group and owner as far as that is allowed.
pub fn inherit(file: &File, old: &std::fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
    }
    file.set_permissions(old.permissions())
}

/// The bytes that any pipe takes whole or not at all.
const ATOMIC_WRITE: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use others::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};
    use rustix::pipe::{fcntl_getpipe_size, fcntl_setpipe_size};

    use super::{ATOMIC_WRITE, File, Path, io};

    /// Asks for a 1 MiB pipe buffer, which saves most of the switches between two filters.
    pub fn widen_pipe(pipe: &File) {
        // Fails, harmlessly, on anything but a pipe.
        let _ = fcntl_setpipe_size(pipe, 1 << 20);
    }

    /// How much can be written to `pipe` in one piece. A longer write may have to wait halfway, and
    /// a kill would then leave a part of it.
    pub fn pipe_room(pipe: &File) -> usize {
        let size = fcntl_getpipe_size(pipe).unwrap_or(0);
        let unread = rustix::io::ioctl_fionread(pipe).map_or(size, |unread| unread as usize);
        // The pages of a pipe may be only half full, and the two at its ends even less.
        size.saturating_sub(2 * unread + size / 8).max(ATOMIC_WRITE)
    }

    /// Gives a name to a file that was made without one.
    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let open = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(linkat(CWD, open, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod others {
    use super::{ATOMIC_WRITE, File, Path, io};

    /// Only Linux can resize a pipe.
    pub fn widen_pipe(_pipe: &File) {}

    /// How much can be written to a pipe in one piece.
    pub fn pipe_room(_pipe: &File) -> usize {
        ATOMIC_WRITE
    }

    /// Only Linux can name a file that was made without a name.
    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Whether another program is at the other end of `file`.
pub fn is_pipe(file: &File) -> bool {
    #[cfg(unix)]
    let is_pipe = |kind| std::os::unix::fs::FileTypeExt::is_fifo(&kind);
    #[cfg(windows)]
    let is_pipe = |kind: std::fs::FileType| !kind.is_file();
    file.metadata().is_ok_and(|metadata| is_pipe(metadata.file_type()))
}
