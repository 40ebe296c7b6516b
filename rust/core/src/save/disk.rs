//! The store reaches the file system only through [`Disk`], so that tests can make any call fail.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::flush;

pub trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub trait Disk {
    /// This stands for a file that is being written. It ends when it is dropped, or with its process.
    type Claim;

    fn open(&self, file: &Path) -> io::Result<Box<dyn Source>>;
    /// Tells when a file was last written, even while it is locked.
    fn written_at(&self, file: &Path) -> io::Result<SystemTime>;
    /// Returns the names of the files in a folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;
    fn make_folder(&self, folder: &Path) -> io::Result<()>;
    /// Creates or replaces a file, and returns once its content is on the disk itself.
    fn write(&self, file: &Path, content: &mut dyn Read) -> io::Result<Self::Claim>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    /// Makes the names in a folder outlast a power cut. Many file systems can't.
    fn flush_folder(&self, folder: &Path) -> io::Result<()>;
    fn remove(&self, file: &Path) -> io::Result<()>;
    /// Removes a file, unless some process has a claim on it.
    fn remove_unclaimed(&self, file: &Path) -> io::Result<()>;
    fn pause(&self, time: Duration);

    /// Repeats a call for about two seconds while a virus scanner or a cloud client has the file.
    fn retry_while_locked<T>(&self, mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
        for doubling in 0..8 {
            match call() {
                Err(error) if is_lock(&error) => self.pause(Duration::from_millis(8 << doubling)),
                outcome => return outcome,
            }
        }
        call()
    }
}

pub(super) fn is_lock(error: &io::Error) -> bool {
    use ErrorKind::{Interrupted, PermissionDenied, ResourceBusy, WouldBlock};
    // Windows' sharing violation, lock violation, pending deletion and mapped file have no kind.
    matches!(
        error.kind(),
        Interrupted | PermissionDenied | ResourceBusy | WouldBlock
    ) || (cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33 | 303 | 1224)))
}

#[derive(Clone, Copy, Default)]
pub struct RealDisk;

impl Disk for RealDisk {
    /// The file is open, and locked.
    type Claim = File;

    fn open(&self, file: &Path) -> io::Result<Box<dyn Source>> {
        Ok(Box::new(open_file(file)?))
    }

    fn written_at(&self, file: &Path) -> io::Result<SystemTime> {
        fs::metadata(file)?.modified()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let names =
            fs::read_dir(folder)?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        Ok(names.collect())
    }

    fn make_folder(&self, folder: &Path) -> io::Result<()> {
        let new: Vec<_> = folder
            .ancestors()
            .take_while(|path| !path.exists())
            .collect();
        fs::create_dir_all(folder)?;
        for above in new.iter().filter_map(|path| path.parent()) {
            _ = flush::folder(above);
        }
        Ok(())
    }

    fn write(&self, file: &Path, content: &mut dyn Read) -> io::Result<File> {
        let claim = loop {
            let claim = File::create(file)?;
            // Another process may remove the file before it is locked. Where the file system has
            // no locks, none does.
            if claim.lock().is_err() || file.try_exists()? {
                break claim;
            }
        };
        let mut buffer = io::BufWriter::with_capacity(1 << 18, claim);
        io::copy(content, &mut buffer)?;
        let claim = buffer.into_inner()?;
        flush::file(&claim)?;
        Ok(claim)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        // Windows gives the same error for a lock, which is worth waiting for.
        fs::rename(from, to).map_err(|error| {
            if is_read_only(to) {
                io::Error::other("it is read-only")
            } else {
                error
            }
        })
    }

    fn flush_folder(&self, folder: &Path) -> io::Result<()> {
        flush::folder(folder)
    }

    fn remove(&self, file: &Path) -> io::Result<()> {
        // On NTFS this removes a read-only file too, but not on FAT or on a network drive.
        fs::remove_file(file).or_else(|error| {
            if !is_read_only(file) {
                return Err(error);
            }
            let mut permissions = fs::metadata(file)?.permissions();
            #[expect(
                clippy::permissions_set_readonly_false,
                reason = "only Windows gets here"
            )]
            permissions.set_readonly(false);
            fs::set_permissions(file, permissions)?;
            fs::remove_file(file)
        })
    }

    fn remove_unclaimed(&self, file: &Path) -> io::Result<()> {
        let unclaimed = open_file(file)?;
        unclaimed.try_lock_shared()?;
        self.remove(file)
    }

    fn pause(&self, time: Duration) {
        std::thread::sleep(time);
    }
}

fn open_file(file: &Path) -> io::Result<File> {
    // Opening a pipe would never return.
    if !fs::metadata(file)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    File::open(file)
}

/// Only on Windows does this flag keep a file from being replaced or removed.
fn is_read_only(file: &Path) -> bool {
    cfg!(windows) && fs::metadata(file).is_ok_and(|found| found.permissions().readonly())
}
