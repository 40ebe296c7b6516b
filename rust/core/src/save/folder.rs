//! This module reads the files of the save folder within the limits, and replaces each atomically.

use std::io::{self, ErrorKind, Read, SeekFrom};
use std::path::{Path, PathBuf};

use super::disk::is_lock;
use super::reader::Head;
use super::text::PIECE_BYTES;
use super::{Disk, Slot, Source, limits};
use crate::ops::{Code, Problem};

pub(super) const MAIN: &str = "";
pub(super) const BACKUP: &str = ".bak";
/// The second name serves while the first can't be written.
pub(super) const DAMAGED: [&str; 2] = [".damaged", ".damaged-2"];
/// This empty file says that the backup may hold progress that is nowhere else.
pub(super) const UNCHECKED: &str = ".bak.keep";
const TEMPORARY: &str = ".tmp";

#[derive(Clone)]
pub struct Folder<D> {
    pub disk: D,
    pub path: PathBuf,
    pub max_bytes: u64,
}

impl<D: Disk> Folder<D> {
    /// Tells whether the slot has a file, even a damaged one.
    pub fn has(&self, slot: &Slot) -> bool {
        self.exists(&self.file(slot, MAIN))
    }

    pub(super) fn exists(&self, file: &Path) -> bool {
        !self.disk.open(file).is_err_and(|error| is_absent(&error))
    }

    /// Tells whether two paths with the same content are one file, as `Hero.json` and `hero.json`
    /// are on Windows and macOS. Each file system has its own rules, so this asks the disk: it then
    /// opens both names, but lists only one.
    pub(super) fn is_one_file(&self, paths: [&Path; 2]) -> bool {
        let names = self.disk.retry_while_locked(|| self.disk.list(&self.path));
        names.is_ok_and(|names| {
            let is_listed = |path: &&Path| names.iter().any(|name| self.path.join(name) == *path);
            !paths.iter().all(is_listed) && paths.iter().all(|path| self.exists(path))
        })
    }

    /// Removes a file. Returns false if there was none.
    pub(super) fn remove(&self, file: &Path) -> io::Result<bool> {
        match self.disk.retry_while_locked(|| self.disk.remove(file)) {
            Err(error) if is_absent(&error) => Ok(false),
            outcome => outcome.map(|()| true).map_err(cannot(file, "deleted")),
        }
    }

    pub fn no_save(&self, slot: &Slot) -> Problem {
        let message = format!("There is no save in the slot \"{}\".", slot.name());
        Problem::new(Code::NoSave, message)
    }

    pub(super) fn file(&self, slot: &Slot, ending: &str) -> PathBuf {
        self.path.join(slot.file() + ending)
    }

    pub(super) fn head(&self, file: &Path) -> io::Result<Head> {
        let mut source = self.disk.open(file)?;
        let mut start = Vec::new();
        let mut head = Head::default();
        // The summary may be long, or a formatter may have moved it to the end. Each piece is as
        // long as all before it, so the time grows only with the bytes that are needed.
        loop {
            let known = start.len() as u64;
            let piece = known.max(PIECE_BYTES);
            let is_at_end = source.by_ref().take(piece).read_to_end(&mut start)? == 0;
            if limits::is_too_dense(&start, self.max_bytes) {
                return Ok(head);
            }
            head = Head::read(&start);
            if !head.wants_more() || is_at_end || known >= self.max_bytes {
                return Ok(head);
            }
        }
    }

    /// Reads the whole file. A file that is past a limit is refused before it is held in memory.
    pub(super) fn bytes(&self, file: &Path) -> Result<Vec<u8>, Problem> {
        let read = || self.within_limits(&mut *self.disk.open(file)?);
        self.disk.retry_while_locked(read).map_err(|error| {
            if is_absent(&error) {
                Problem::new(Code::NoSave, "it is not there")
            } else {
                Problem::new(Code::ReadFailed, format!("it can't be read ({error})"))
            }
        })?
    }

    fn within_limits(&self, source: &mut dyn Source) -> io::Result<Result<Vec<u8>, Problem>> {
        let size = source.seek(SeekFrom::End(0))?;
        if let Err(problem) = limits::check_size(size, self.max_bytes) {
            return Ok(Err(problem));
        }
        source.rewind()?;
        if let Err(problem) = limits::check_stream(source, self.max_bytes)? {
            return Ok(Err(problem));
        }
        let mut bytes = Vec::new();
        source.rewind()?;
        source.take(size).read_to_end(&mut bytes)?;
        Ok(Ok(bytes))
    }

    pub(super) fn copy(&self, from: &Path, to: &Path) -> io::Result<()> {
        let source = self.disk.retry_while_locked(|| self.disk.open(from));
        self.put(to, &mut *source.map_err(cannot(from, "read"))?)
    }

    /// Replaces `file`. After a kill or a power cut at any moment, the file is either as it was or
    /// has all of the new content.
    pub(super) fn put(&self, file: &Path, content: &mut dyn Source) -> io::Result<()> {
        let disk = &self.disk;
        let (temporary, claim) = self
            .write_beside(file, content)
            .map_err(cannot(file, "written"))?;
        let renamed = disk.retry_while_locked(|| disk.rename(&temporary, file));
        drop(claim);
        if let Err(error) = renamed {
            // If the temporary file can't be removed either, then it is the one that is locked.
            return Err(match disk.remove(&temporary) {
                Err(other) if is_lock(&other) => cannot(&temporary, "renamed")(error),
                _ => cannot(file, "replaced")(error),
            });
        }
        self.flush();
        Ok(())
    }

    /// Writes a temporary file. Each try has another name, and none reuses a file that a killed
    /// process left, since another program may let that be written but not renamed or read.
    fn write_beside(
        &self,
        file: &Path,
        content: &mut dyn Source,
    ) -> io::Result<(PathBuf, D::Claim)> {
        let mut tries = 0;
        self.disk.retry_while_locked(|| {
            let mut temporary = file.to_owned();
            if tries > 0 {
                temporary.add_extension(tries.to_string());
            }
            tries += 1;
            // Two running copies of the game must not write into one file.
            temporary.add_extension(format!("{}{TEMPORARY}", std::process::id()));
            let leftover = self.disk.remove_unclaimed(&temporary);
            if leftover.err().is_none_or(|error| is_lock(&error)) {
                return Err(ErrorKind::ResourceBusy.into());
            }
            content.rewind()?;
            let claim = self.disk.write(&temporary, content);
            if claim.is_err() {
                _ = self.disk.remove(&temporary);
            }
            Ok((temporary, claim?))
        })
    }

    /// A failure is ignored, because the files are whole and in place all the same.
    pub(super) fn flush(&self) {
        _ = self.disk.flush_folder(&self.path);
    }

    /// Removes the temporary files that killed processes left while they wrote to this slot. That
    /// of another running copy of the game stays.
    pub(super) fn remove_temporary_files(&self, slot: &Slot) {
        let origin = slot.origin().to_lowercase();
        for file in self.disk.list(&self.path).unwrap_or_default() {
            let owner = file
                .strip_suffix(TEMPORARY)
                .and_then(|rest| Slot::of_file(&rest[..rest.rfind(".json")? + ".json".len()]));
            if owner.is_some_and(|owner| owner.origin().to_lowercase() == origin) {
                _ = self.disk.remove_unclaimed(&self.path.join(file));
            }
        }
    }
}

/// Returns a function that turns an error into a clause which names the file.
pub(super) fn cannot(file: &Path, what: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{} can't be {what} ({error})", file.display()))
}

pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
