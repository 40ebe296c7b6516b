//! This module reads the files of the save folder within the limits, and replaces each atomically.

use std::cmp::Reverse;
use std::io::{self, ErrorKind, Read, SeekFrom};
use std::path::{Path, PathBuf};

use super::reader::Head;
use super::text::PIECE_BYTES;
use super::{Disk, Slot, Source, Summary, limits};
use crate::ops::{Code, Problem};

pub(super) const MAIN: &str = "";
pub(super) const BACKUP: &str = ".bak";
pub(super) const DAMAGED: &str = ".damaged";
const TEMPORARY: &str = ".tmp";

#[derive(Clone)]
pub struct Folder<D> {
    pub disk: D,
    pub path: PathBuf,
    pub max_bytes: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub slot: Slot,
    pub summary: Summary,
    pub kept: bool,
    pub is_future: bool,
}

impl<D: Disk> Folder<D> {
    /// Tells whether the slot has a file, even a damaged one.
    pub fn has(&self, slot: &Slot) -> bool {
        let opened = self.disk.open(&self.file(slot, MAIN));
        !opened.is_err_and(|error| is_absent(&error))
    }

    /// Lists the saves, newest first. A damaged file is described by its backup, and is left out if
    /// it has none.
    pub fn list(&self) -> Vec<Listing> {
        let files = self.disk.list(&self.path).unwrap_or_default();
        let slots = files.iter().filter_map(|file| Slot::of_file(file));
        let mut listings: Vec<_> = slots.filter_map(|slot| self.listing(slot)).collect();
        listings.sort_by_key(|one| (Reverse(one.summary.saved_at), one.slot.clone()));
        listings
    }

    /// Returns the slot of the newest save that is no kept copy.
    pub fn newest(&self) -> Result<Slot, Problem> {
        let newest = self.list().into_iter().find(|listing| !listing.kept);
        let none = || Problem::new(Code::NoSave, "There is no save to continue.");
        newest.map(|listing| listing.slot).ok_or_else(none)
    }

    fn listing(&self, slot: Slot) -> Option<Listing> {
        let (summary, is_future) = [MAIN, BACKUP].into_iter().find_map(|ending| {
            let head = self.head(&self.file(&slot, ending)).ok()?;
            Some((head.summary()?, head.is_future()))
        })?;
        Some(Listing {
            kept: slot.keeps(summary.saved_at),
            slot,
            summary,
            is_future,
        })
    }

    /// Deletes the slot's files. Returns false if the slot had no save.
    pub fn delete(&self, slot: &Slot) -> io::Result<bool> {
        let remove = |ending| match self
            .disk
            .retry_while_locked(|| self.disk.remove(&self.file(slot, ending)))
        {
            Err(error) if is_absent(&error) => Ok(false),
            outcome => outcome.map(|()| true),
        };
        remove(DAMAGED)?;
        remove(BACKUP)?;
        remove(MAIN)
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
        self.put(to, || self.disk.open(from))
    }

    /// Replaces `file`. After a kill or a power cut at any moment, the file is either as it was or
    /// has all of the new content.
    pub(super) fn put<R: Read>(
        &self,
        file: &Path,
        content: impl Fn() -> io::Result<R>,
    ) -> io::Result<()> {
        let disk = &self.disk;
        // Two running copies of the game must not write into one file.
        let mut temporary = file.as_os_str().to_owned();
        temporary.push(format!(".{}{TEMPORARY}", std::process::id()));
        let temporary = Path::new(&temporary);
        let written = disk
            .retry_while_locked(|| disk.write(temporary, &mut content()?))
            .and_then(|_claim| disk.retry_while_locked(|| disk.rename(temporary, file)));
        if written.is_err() {
            _ = disk.remove(temporary);
            return written;
        }
        disk.retry_while_locked(|| disk.flush_folder(&self.path))
    }

    /// Removes the temporary files that killed processes left while they wrote to this slot. That
    /// of another running copy of the game stays.
    pub(super) fn remove_temporary_files(&self, slot: &Slot) {
        for file in self.disk.list(&self.path).unwrap_or_default() {
            let owner = file
                .strip_suffix(TEMPORARY)
                .and_then(|rest| Slot::of_file(&rest[..rest.rfind(".json")? + ".json".len()]));
            if owner.is_some_and(|owner| owner.origin() == slot.origin()) {
                _ = self.disk.remove_unclaimed(&self.path.join(file));
            }
        }
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
