//! The files in the save folder: reading them within the limits, and replacing each in one step.

use std::cmp::Reverse;
use std::io::{self, ErrorKind, Read, SeekFrom};
use std::path::{Path, PathBuf};

use super::reader::Head;
use super::text::{Nesting, check_size};
use super::{Disk, Slot, Source, Summary};
use crate::ops::{Code, Problem};

pub(super) const MAIN: &str = "";
pub(super) const BACKUP: &str = ".bak";
pub(super) const DAMAGED: &str = ".damaged";
const UNFINISHED: &str = ".tmp";

/// How much of a file is read at a time, and all that a listing usually reads.
const PIECE: u64 = 1 << 14;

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
    /// Whether the slot has a file, good or not.
    pub fn has(&self, slot: &Slot) -> bool {
        let opened = self.disk.open(&self.file(slot, MAIN));
        !opened.is_err_and(|error| is_absent(&error))
    }

    /// Newest first. A damaged file is described by its backup, and without one it is left out.
    pub fn list(&self) -> Vec<Listing> {
        let files = self.disk.list(&self.path).unwrap_or_default();
        let slots = files.iter().filter_map(|file| Slot::of_file(file));
        let mut listings: Vec<_> = slots.filter_map(|slot| self.listing(slot)).collect();
        listings.sort_by_key(|one| (Reverse(one.summary.saved_at), one.slot.clone()));
        listings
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

    /// False if the slot had no file.
    pub fn delete(&self, slot: &Slot) -> io::Result<bool> {
        let remove = |ending| match self
            .disk
            .patiently(|| self.disk.remove(&self.file(slot, ending)))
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
        source.by_ref().take(PIECE).read_to_end(&mut start)?;
        let head = Head::read(&start);
        if !head.wants_more() {
            return Ok(head);
        }
        // A formatter may have moved the summary to the end.
        source.take(self.max_bytes).read_to_end(&mut start)?;
        Ok(Head::read(&start))
    }

    /// The whole file. One that is past a limit is refused before it takes any memory.
    pub(super) fn bytes(&self, file: &Path) -> Result<Vec<u8>, Problem> {
        let read = || self.within_limits(&mut *self.disk.open(file)?);
        self.disk
            .patiently(read)
            .map_err(|error| match is_absent(&error) {
                true => Problem::new(Code::NoSave, "it is not there"),
                false => Problem::new(Code::ReadFailed, format!("it can't be read ({error})")),
            })?
    }

    fn within_limits(&self, source: &mut dyn Source) -> io::Result<Result<Vec<u8>, Problem>> {
        let size = source.seek(SeekFrom::End(0))?;
        let mut verdict = check_size(size, self.max_bytes);
        let mut nesting = Nesting::default();
        let mut bytes = Vec::new();
        source.rewind()?;
        while verdict.is_ok() && source.take(PIECE).read_to_end(&mut bytes)? > 0 {
            verdict = nesting.feed(&bytes);
            bytes.clear();
        }
        if verdict.is_ok() {
            source.rewind()?;
            source.take(size).read_to_end(&mut bytes)?;
        }
        Ok(verdict.map(|()| bytes))
    }

    pub(super) fn copy(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.put(to, || self.disk.open(from))
    }

    /// After a kill or a power cut at any moment, `file` is as it was or has all of the content.
    pub(super) fn put<R: Read>(
        &self,
        file: &Path,
        content: impl Fn() -> io::Result<R>,
    ) -> io::Result<()> {
        let disk = &self.disk;
        // Two running copies of the game must not write into one file.
        let mut aside = file.as_os_str().to_owned();
        aside.push(format!(".{}{UNFINISHED}", std::process::id()));
        let aside = Path::new(&aside);
        (disk.patiently(|| disk.write(aside, &mut content()?)))
            .and_then(|()| disk.patiently(|| disk.rename(aside, file)))
            .inspect_err(|_| _ = disk.remove(aside))?;
        disk.patiently(|| disk.flush_folder(&self.path))
    }

    /// Removes what killed processes left of their writes to this slot.
    pub(super) fn sweep(&self, slot: &Slot) {
        for file in self.disk.list(&self.path).unwrap_or_default() {
            let owner = (file.strip_suffix(UNFINISHED))
                .and_then(|rest| Slot::of_file(&rest[..rest.rfind(".json")? + ".json".len()]));
            if owner.is_some_and(|owner| owner.origin() == slot.origin()) {
                _ = self.disk.remove(&self.path.join(file));
            }
        }
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
