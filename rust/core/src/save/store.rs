//! The store loads and saves slots so that no progress is lost. It makes backups, and before it
//! replaces a save that this game has not seen, it keeps that save aside.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use super::folder::{BACKUP, DAMAGED, MAIN};
use super::{Disk, Folder, Preview, Reading, Save, Slot, Writer, kept, read};
use crate::ops::{Code, Problem};

/// The store knows which files this game has loaded or written. A file that a sync tool has
/// replaced since then counts as unseen again.
#[derive(Default)]
pub struct Store {
    seen: BTreeMap<PathBuf, u64>,
    writer: Writer,
}

/// A fingerprint identifies the content that a slot had when it was read.
#[derive(Clone, Debug)]
pub struct Fingerprint(PathBuf, u64);

/// A save finds one of these in the file that it is about to replace.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    Nothing,
    Damaged,
    Seen,
    Unseen,
    /// The file holds progress that this game can't read, because it is too new or too large.
    Unsupported,
}

impl<D: Disk> Folder<D> {
    /// Reads a slot, or its backup if the file is damaged. Loading changes no file.
    pub fn load(&self, slot: &Slot) -> Result<(Reading, Fingerprint), Problem> {
        let main = self.file(slot, MAIN);
        let load = |file: &Path| {
            let bytes = self.bytes(file)?;
            let reading = read(&bytes, self.max_bytes)?;
            Ok::<_, Problem>((reading, Fingerprint(main.clone(), hash(&bytes))))
        };
        let Problem { code, message } = match load(&main) {
            Ok(loaded) => return Ok(loaded),
            Err(problem) => problem,
        };
        let failure = format!("{} can't be loaded: {message}", main.display());
        match code {
            Code::NoSave => Err(self.no_save(slot)),
            Code::CorruptSave => match load(&self.file(slot, BACKUP)) {
                Ok((mut reading, fingerprint)) => {
                    let warning = format!("{failure}. Its backup, the save before it, was loaded.");
                    reading.warnings.insert(0, warning);
                    reading.is_backup = true;
                    Ok((reading, fingerprint))
                }
                Err(backup) => {
                    let message = format!("{failure}. Nor can its backup: {}.", backup.message);
                    Err(Problem::new(code, message))
                }
            },
            _ => Err(Problem::new(code, failure + ".")),
        }
    }
}

impl Store {
    /// Notes that what was read is now the game being played, so a save may replace it.
    pub fn adopt(&mut self, Fingerprint(file, hash): Fingerprint) {
        self.seen.insert(file, hash);
    }

    /// Forgets which files were seen, as a new game must.
    pub fn forget(&mut self) {
        self.seen.clear();
    }

    /// Writes the save, and returns only once it would outlast a power cut.
    pub fn save(
        &mut self,
        folder: &Folder<impl Disk>,
        slot: &Slot,
        save: &Save,
    ) -> Result<(), Problem> {
        let main = folder.file(slot, MAIN);
        let failure = |code, why: &dyn std::fmt::Display| {
            Problem::new(code, format!("{} was not saved: {why}.", main.display()))
        };
        let mut write = |save| self.writer.write(save, folder.max_bytes);
        let mut text = write(save);
        let bare;
        // Progress is not lost for the sake of a picture.
        if text.is_err() && save.preview != Preview::default() {
            bare = Save {
                preview: Preview::default(),
                ..save.clone()
            };
            text = write(&bare);
        }
        let text = text.map_err(|problem| failure(problem.code, &problem.message))?;
        self.replace(folder, slot, text.as_bytes())
            .map_err(|why| failure(Code::SaveFailed, &why))
    }

    /// Replaces the slot's file. Until the last step puts the new file in place, the old one is
    /// only copied, never moved, so the slot always has a save.
    fn replace(&mut self, folder: &Folder<impl Disk>, slot: &Slot, bytes: &[u8]) -> io::Result<()> {
        let [main, backup] = [MAIN, BACKUP].map(|ending| folder.file(slot, ending));
        folder
            .disk
            .retry_while_locked(|| folder.disk.make_folder(&folder.path))?;
        let seen = self.seen.get(&main).copied();
        let found = examine(folder, &main, seen)?;
        let (latest, progress) = match found {
            Found::Nothing | Found::Damaged => (&backup, examine(folder, &backup, seen)?),
            _ => (&main, found),
        };
        let just_kept = match progress {
            Found::Unseen | Found::Unsupported => Some(keep(folder, slot, latest)?),
            _ => None,
        };
        match found {
            Found::Seen | Found::Unseen => folder.copy(&main, &backup)?,
            // The damaged file is copied, since a person may still be able to repair it.
            Found::Damaged => folder.copy(&main, &folder.file(slot, DAMAGED))?,
            Found::Nothing | Found::Unsupported => {}
        }
        folder.put(&main, || Ok(bytes))?;
        self.seen.insert(main, hash(bytes));
        // The save is safe now, so errors in tidying up are ignored. A later save tries again.
        for surplus in just_kept
            .iter()
            .flat_map(|new| kept::surplus(folder.list(), new))
        {
            _ = folder.delete(&surplus);
        }
        folder.remove_temporary_files(slot);
        Ok(())
    }
}

fn examine(folder: &Folder<impl Disk>, file: &Path, seen: Option<u64>) -> io::Result<Found> {
    let found = folder.bytes(file).and_then(|bytes| {
        if seen == Some(hash(&bytes)) {
            Ok(Found::Seen)
        } else {
            read(&bytes, folder.max_bytes).map(|_| Found::Unseen)
        }
    });
    found.or_else(|problem| match problem.code {
        Code::NoSave => Ok(Found::Nothing),
        Code::CorruptSave => Ok(Found::Damaged),
        Code::FutureVersion | Code::SaveTooLarge => Ok(Found::Unsupported),
        _ => Err(io::Error::other(format!(
            "a file is in its place, and {}",
            problem.message
        ))),
    })
}

/// Copies a file to a slot named after its time, unless an interrupted save has done so already.
fn keep(folder: &Folder<impl Disk>, slot: &Slot, file: &Path) -> io::Result<Slot> {
    let summary = folder
        .disk
        .retry_while_locked(|| folder.head(file))?
        .summary();
    let saved_at = summary.unwrap_or_default().saved_at;
    let content = |file: &Path| folder.bytes(file).ok();
    let is_free = |kept: &Slot| {
        let is_same = |there| Some(there) == content(file);
        kept != slot
            && (!folder.has(kept) || content(&folder.file(kept, MAIN)).is_some_and(is_same))
    };
    let kept = (1..u16::MAX)
        .map(|copy| slot.kept(saved_at, copy))
        .find(is_free);
    let kept =
        kept.ok_or_else(|| io::Error::other("no name is free for keeping the earlier save"))?;
    folder.copy(file, &folder.file(&kept, MAIN))?;
    Ok(kept)
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
