//! The store reaches the file system only through [`Disk`], so that tests can make any call fail.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;
use std::time::Duration;

pub trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub trait Disk {
    /// This stands for a file that is being written. It ends when it is dropped, or with its process.
    type Claim;

    fn open(&self, file: &Path) -> io::Result<Box<dyn Source>>;
    /// Returns the names of the files in a folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;
    fn make_folder(&self, folder: &Path) -> io::Result<()>;
    /// Creates or replaces a file, and returns once its content is on the disk itself.
    fn write(&self, file: &Path, content: &mut dyn Read) -> io::Result<Self::Claim>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    /// Makes the names in a folder outlast a power cut.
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

fn is_lock(error: &io::Error) -> bool {
    use ErrorKind::{Interrupted, PermissionDenied, ResourceBusy, WouldBlock};
    // Windows' sharing violation, lock violation and mapped file have no kind of their own.
    matches!(
        error.kind(),
        Interrupted | PermissionDenied | ResourceBusy | WouldBlock
    ) || (cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33 | 1224)))
}

#[derive(Clone, Copy, Default)]
pub struct RealDisk;

impl Disk for RealDisk {
    /// The file is open, and locked.
    type Claim = File;

    fn open(&self, file: &Path) -> io::Result<Box<dyn Source>> {
        // Opening a pipe would never return.
        if !fs::metadata(file)?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        Ok(Box::new(File::open(file)?))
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
        new.iter()
            .filter_map(|path| path.parent())
            .try_for_each(|above| self.flush_folder(above))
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
        claim.sync_all()?;
        Ok(claim)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    #[cfg(not(windows))]
    fn flush_folder(&self, folder: &Path) -> io::Result<()> {
        match File::open(folder)?.sync_all() {
            // Some network and removable file systems can't flush a folder.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::InvalidInput | ErrorKind::Unsupported
                ) =>
            {
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Errors are ignored. Only some of Windows' file systems can flush a folder, and the others
    /// each refuse in their own way.
    #[cfg(windows)]
    fn flush_folder(&self, folder: &Path) -> io::Result<()> {
        use std::os::windows::fs::OpenOptionsExt;
        const OPENS_FOLDERS: u32 = 0x0200_0000;
        let folder = File::options()
            .write(true)
            .custom_flags(OPENS_FOLDERS)
            .open(folder);
        _ = folder.and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn remove(&self, file: &Path) -> io::Result<()> {
        fs::remove_file(file)
    }

    fn remove_unclaimed(&self, file: &Path) -> io::Result<()> {
        // With both kinds of access, opening a pipe returns at once.
        let claim = File::options().read(true).write(true).open(file)?;
        claim.try_lock()?;
        fs::remove_file(file)
    }

    fn pause(&self, time: Duration) {
        std::thread::sleep(time);
    }
}
