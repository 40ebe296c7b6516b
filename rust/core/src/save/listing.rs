//! A listing describes a save by the start of its file, for a slot screen.

use std::cmp::Reverse;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use super::disk::is_lock;
use super::folder::{BACKUP, MAIN, cannot, is_absent};
use super::{Disk, Folder, Slot, Summary};
use crate::ops::{Code, Problem};

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub slot: Slot,
    pub summary: Summary,
    pub kept: bool,
    pub is_future: bool,
}

/// A survey is the listings, newest first, with the slots that could not be read.
#[derive(Default)]
pub struct Survey {
    pub listings: Vec<Listing>,
    pub locked: Vec<Locked>,
}

/// A file of this slot stayed locked for as long as the survey waited.
pub struct Locked {
    slot: Slot,
    file: PathBuf,
    /// This is a clause that names the file.
    pub why: String,
}

impl<D: Disk> Folder<D> {
    /// Lists the saves, newest first.
    pub fn list(&self) -> Vec<Listing> {
        self.survey().unwrap_or_default().listings
    }

    /// Describes each save. A damaged or locked file is described by its backup, and is left out if
    /// it has none. All locked files share one wait, so that many take no longer than one.
    pub fn survey(&self) -> Result<Survey, Problem> {
        let files = match self.disk.retry_while_locked(|| self.disk.list(&self.path)) {
            Err(error) if is_absent(&error) => Vec::new(),
            files => files.map_err(|error| {
                let why = cannot(&self.path, "read")(error);
                Problem::new(Code::ReadFailed, format!("{why}."))
            })?,
        };
        let mut slots = Vec::from_iter(files.iter().filter_map(|file| Slot::of_file(file)));
        let (mut listings, mut locked) = (Vec::new(), Vec::new());
        _ = self.disk.retry_while_locked(|| {
            locked.clear();
            slots.retain(|slot| {
                let found = self.listing(slot, &[MAIN, BACKUP]);
                let found = found.map(|listing| listings.extend(listing));
                found.map_err(|file| locked.push(file)).is_err()
            });
            if slots.is_empty() {
                Ok(())
            } else {
                Err(io::ErrorKind::ResourceBusy.into())
            }
        });
        let backups = slots.iter().map(|slot| self.listing(slot, &[BACKUP]));
        listings.extend(backups.flatten().flatten());
        listings.sort_by_key(|one| (Reverse(one.summary.saved_at), one.slot.clone()));
        Ok(Survey { listings, locked })
    }

    /// Returns the slot of the newest save that is no kept copy. It fails if a locked file may be
    /// that save, since the player would otherwise go on with another game.
    pub fn newest(&self) -> Result<Slot, Problem> {
        let Survey { listings, locked } = self.survey()?;
        let newest = listings.into_iter().find(|listing| !listing.kept);
        let may_be_newer = |one: &&Locked| {
            let written_at = self.disk.written_at(&one.file).ok();
            let is_older = written_at.zip(newest.as_ref()).is_some_and(|(at, newest)| {
                let at = at.duration_since(UNIX_EPOCH).unwrap_or_default();
                at < Duration::from_millis(newest.summary.saved_at)
            });
            !is_older && one.slot.origin() == one.slot.name()
        };
        if let Some(Locked { why, .. }) = locked.iter().find(may_be_newer) {
            let message = format!("{why}, and it may be the newest save.");
            return Err(Problem::new(Code::ReadFailed, message));
        }
        let none = || Problem::new(Code::NoSave, "There is no save to continue.");
        newest.map(|listing| listing.slot).ok_or_else(none)
    }

    /// Describes a slot by the first of these files that has a summary.
    fn listing(&self, slot: &Slot, endings: &[&str]) -> Result<Option<Listing>, Locked> {
        for ending in endings {
            let file = self.file(slot, ending);
            let head = match self.head(&file) {
                Ok(head) => head,
                Err(error) if is_lock(&error) => {
                    let (slot, why) = (slot.clone(), cannot(&file, "read")(error).to_string());
                    return Err(Locked { slot, file, why });
                }
                Err(_) => continue,
            };
            if let Some(summary) = head.summary() {
                return Ok(Some(Listing {
                    slot: slot.clone(),
                    // A kept copy gets a backup only when a game saves over it.
                    kept: *ending == MAIN && slot.keeps(summary.saved_at),
                    summary,
                    is_future: head.is_future(),
                }));
            }
        }
        Ok(None)
    }
}
