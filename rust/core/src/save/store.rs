//! Loading and saving a slot, so that no progress is lost: backups, and keeping the unseen aside.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use super::folder::{BACKUP, DAMAGED, MAIN};
use super::{Disk, Folder, Reading, Save, Slot, Writer, kept, read};
use crate::ops::{Code, Problem};

/// Knows which files this game has seen. One that a sync tool replaced since is unseen again.
#[derive(Default)]
pub struct Store {
    seen: BTreeMap<PathBuf, u64>,
    writer: Writer,
}

/// Stands for the content that a slot had when it was read.
#[derive(Clone, Debug)]
pub struct Fingerprint(PathBuf, u64);

/// What a save finds in its way.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    Nothing,
    Damaged,
    Seen,
    Unseen,
    /// Progress that this game can't read: too new or too large.
    Foreign,
}

impl<D: Disk> Folder<D> {
    /// Reads a slot, or its backup where the file is damaged. It changes nothing.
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
        let trouble = format!("{} can't be loaded: {message}", main.display());
        match code {
            Code::NoSave => Err(self.no_save(slot)),
            Code::CorruptSave => match load(&self.file(slot, BACKUP)) {
                Ok((mut reading, fingerprint)) => {
                    let warning = format!("{trouble}. Its backup, the save before it, was loaded.");
                    reading.warnings.insert(0, warning);
                    Ok((reading, fingerprint))
                }
                Err(backup) => {
                    let message = format!("{trouble}. Nor can its backup: {}.", backup.message);
                    Err(Problem::new(code, message))
                }
            },
            _ => Err(Problem::new(code, trouble + ".")),
        }
    }
}

impl Store {
    /// Notes that what was read is now the game being played, so a save may replace it.
    pub fn adopt(&mut self, Fingerprint(file, hash): Fingerprint) {
        self.seen.insert(file, hash);
    }

    /// A new game has seen no file.
    pub fn forget(&mut self) {
        self.seen.clear();
    }

    /// Returns once the save would outlast a power cut.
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
        let text = (self.writer.write(save, folder.max_bytes))
            .map_err(|problem| failure(problem.code, &problem.message))?;
        (self.replace(folder, slot, text.as_bytes())).map_err(|why| failure(Code::SaveFailed, &why))
    }

    /// The slot's own file is only ever copied from, until the last step puts the new one there.
    fn replace(&mut self, folder: &Folder<impl Disk>, slot: &Slot, bytes: &[u8]) -> io::Result<()> {
        let [main, backup] = [MAIN, BACKUP].map(|ending| folder.file(slot, ending));
        folder
            .disk
            .patiently(|| folder.disk.make_folder(&folder.path))?;
        let seen = self.seen.get(&main).copied();
        let found = examine(folder, &main, seen)?;
        let (latest, progress) = match found {
            Found::Nothing | Found::Damaged => (&backup, examine(folder, &backup, seen)?),
            _ => (&main, found),
        };
        let just_kept = match progress {
            Found::Unseen | Found::Foreign => Some(keep(folder, slot, latest)?),
            _ => None,
        };
        match found {
            Found::Seen | Found::Unseen => folder.copy(&main, &backup)?,
            // A person may yet mend it.
            Found::Damaged => folder.copy(&main, &folder.file(slot, DAMAGED))?,
            Found::Nothing | Found::Foreign => {}
        }
        folder.put(&main, || Ok(bytes))?;
        self.seen.insert(main, hash(bytes));
        // The save is safe now. What can't be tidied today is tidied another time.
        for surplus in just_kept
            .iter()
            .flat_map(|new| kept::surplus(folder.list(), new))
        {
            _ = folder.delete(&surplus);
        }
        folder.sweep(slot);
        Ok(())
    }
}

fn examine(folder: &Folder<impl Disk>, file: &Path, seen: Option<u64>) -> io::Result<Found> {
    let found = folder
        .bytes(file)
        .and_then(|bytes| match seen == Some(hash(&bytes)) {
            true => Ok(Found::Seen),
            false => read(&bytes, folder.max_bytes).map(|_| Found::Unseen),
        });
    found.or_else(|problem| match problem.code {
        Code::NoSave => Ok(Found::Nothing),
        Code::CorruptSave => Ok(Found::Damaged),
        Code::FutureVersion | Code::SaveTooLarge => Ok(Found::Foreign),
        _ => Err(io::Error::other(format!(
            "a file is in its place, and {}",
            problem.message
        ))),
    })
}

/// Copies a file to a slot named after its time, unless an interrupted save has done so already.
fn keep(folder: &Folder<impl Disk>, slot: &Slot, file: &Path) -> io::Result<Slot> {
    let summary = folder.disk.patiently(|| folder.head(file))?.summary();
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
