//! The store loads and saves slots so that no progress is lost. It makes backups, and before it
//! replaces a save that this game has not seen, it keeps that save aside.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use super::folder::{BACKUP, DAMAGED, MAIN, UNCHECKED, cannot};
use super::{Disk, Folder, Preview, Reading, Save, Slot, Writer, kept, read};
use crate::ops::{Code, Problem};

/// The store knows which files this game has loaded or written. A file that a sync tool has
/// replaced since then counts as unseen again.
#[derive(Default)]
pub struct Store {
    seen: BTreeMap<PathBuf, u64>,
    writer: Writer,
    warnings: Vec<String>,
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
        let [main, backup] = [MAIN, BACKUP].map(|ending| self.file(slot, ending));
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
            Code::CorruptSave => match load(&backup) {
                Ok((mut reading, fingerprint)) => {
                    let warning = format!("{failure}. Its backup, the save before it, was loaded.");
                    reading.warnings.insert(0, warning);
                    reading.is_backup = true;
                    Ok((reading, fingerprint))
                }
                Err(other) => {
                    let (backup, why) = (backup.display(), other.message);
                    let message = format!("{failure}. Nor can its backup, {backup}: {why}.");
                    // A backup that is only locked may well load later.
                    let is_locked = other.code == Code::ReadFailed;
                    Err(Problem::new(
                        if is_locked { other.code } else { code },
                        message,
                    ))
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

    /// Returns what has gone wrong since the last call without stopping a save or a deletion.
    #[must_use]
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Deletes a slot's files. Returns false if it had no save. The save goes first, so that a
    /// deletion which fails has changed nothing.
    pub fn delete(&mut self, folder: &Folder<impl Disk>, slot: &Slot) -> Result<bool, Problem> {
        let name = slot.name();
        let had_save = folder.remove(&folder.file(slot, MAIN)).map_err(|why| {
            let message = format!("The save \"{name}\" was not deleted: {why}.");
            Problem::new(Code::SaveFailed, message)
        })?;
        for ending in [BACKUP, UNCHECKED].into_iter().chain(DAMAGED) {
            if let Err(why) = folder.remove(&folder.file(slot, ending)) {
                self.warnings
                    .push(format!("The save \"{name}\" is gone, but {why}."));
            }
        }
        Ok(had_save)
    }

    /// Writes the save, and returns only once it would outlast a power cut.
    pub fn save(
        &mut self,
        folder: &Folder<impl Disk>,
        slot: &Slot,
        save: &Save,
    ) -> Result<(), Problem> {
        let failure = |code, why: &dyn std::fmt::Display| {
            let name = slot.name();
            Problem::new(code, format!("The slot \"{name}\" was not saved: {why}."))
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
        let (disk, main) = (&folder.disk, folder.file(slot, MAIN));
        disk.retry_while_locked(|| disk.make_folder(&folder.path))
            .map_err(cannot(&folder.path, "made"))?;
        let found = self.examine(folder, slot, MAIN)?;
        let mut just_kept = found.keep_if_unseen(folder, slot, MAIN)?;
        if found == Found::Damaged {
            // The damaged file is copied, since a person may still be able to repair it.
            let [first, second] = DAMAGED.map(|ending| folder.file(slot, ending));
            folder
                .copy(&main, &first)
                .or_else(|why| folder.copy(&main, &second).or(Err(why)))?;
        }
        let mut backed_up = self.check_backup(folder, slot, found)?.map(|kept| {
            just_kept = just_kept.take().or(kept);
        });
        if backed_up.is_ok() && matches!(found, Found::Seen | Found::Unseen) {
            backed_up = folder.copy(&main, &folder.file(slot, BACKUP));
        }
        folder.put(&main, &mut Cursor::new(bytes))?;
        self.seen.insert(main, hash(bytes));
        if let Err(why) = backed_up {
            let name = slot.name();
            self.warnings.push(format!(
                "The slot \"{name}\" was saved, but its backup stays as it was: {why}."
            ));
        }
        // The save is safe now, so errors in tidying up are ignored. A later save tries again.
        for surplus in just_kept
            .iter()
            .flat_map(|new| kept::surplus(folder.list(), new))
        {
            _ = self.delete(folder, &surplus);
        }
        folder.remove_temporary_files(slot);
        Ok(())
    }

    /// The backup of a damaged or missing file may be the only copy of some progress, so this keeps
    /// it aside before any save replaces it. If that fails, a mark passes the task on to the next
    /// save, and the inner error says why. The outer error means that no mark could be left.
    fn check_backup(
        &self,
        folder: &Folder<impl Disk>,
        slot: &Slot,
        main: Found,
    ) -> io::Result<io::Result<Option<Slot>>> {
        let mark = folder.file(slot, UNCHECKED);
        let is_marked = folder.exists(&mark);
        if !is_marked && !matches!(main, Found::Nothing | Found::Damaged) {
            return Ok(Ok(None));
        }
        let kept = self
            .examine(folder, slot, BACKUP)
            .and_then(|found| found.keep_if_unseen(folder, slot, BACKUP));
        if kept.is_err() && !is_marked {
            folder.put(&mark, &mut io::empty())?;
        }
        Ok(kept.and_then(|kept| folder.remove(&mark).map(|_| kept)))
    }

    fn examine(&self, folder: &Folder<impl Disk>, slot: &Slot, ending: &str) -> io::Result<Found> {
        let file = folder.file(slot, ending);
        let found = folder.bytes(&file).and_then(|bytes| {
            if self.has_seen(folder, &folder.file(slot, MAIN), hash(&bytes)) {
                Ok(Found::Seen)
            } else {
                read(&bytes, folder.max_bytes).map(|_| Found::Unseen)
            }
        });
        found.or_else(|Problem { code, message }| match code {
            Code::NoSave => Ok(Found::Nothing),
            Code::CorruptSave => Ok(Found::Damaged),
            Code::FutureVersion | Code::SaveTooLarge => Ok(Found::Unsupported),
            _ => Err(io::Error::other(format!(
                "{} may hold progress, and {message}",
                file.display()
            ))),
        })
    }

    /// Tells whether this game has loaded or written that content in this file, by any of its names.
    fn has_seen(&self, folder: &Folder<impl Disk>, main: &Path, content: u64) -> bool {
        let is_other_name =
            |path: &Path| path.parent() == main.parent() && folder.is_one_file([path, main]);
        self.seen.get(main) == Some(&content)
            || self
                .seen
                .iter()
                .any(|(path, seen)| *seen == content && is_other_name(path))
    }
}

impl Found {
    fn keep_if_unseen(
        self,
        folder: &Folder<impl Disk>,
        slot: &Slot,
        ending: &str,
    ) -> io::Result<Option<Slot>> {
        let is_unseen = matches!(self, Self::Unseen | Self::Unsupported);
        let kept = is_unseen.then(|| keep(folder, slot, &folder.file(slot, ending)));
        kept.transpose()
    }
}

/// Copies a file to a slot named after its time, unless an interrupted save has done so already.
fn keep(folder: &Folder<impl Disk>, slot: &Slot, file: &Path) -> io::Result<Slot> {
    let head = folder.disk.retry_while_locked(|| folder.head(file));
    let summary = head.map_err(cannot(file, "read"))?.summary();
    let saved_at = summary.unwrap_or_default().saved_at;
    let content = |file: &Path| folder.bytes(file).map_err(|problem| problem.code);
    let names = (1..u16::MAX).map(|copy| slot.kept(saved_at, copy));
    for kept in names.filter(|kept| kept != slot) {
        let place = folder.file(&kept, MAIN);
        match content(&place) {
            Err(Code::NoSave) => folder.copy(file, &place)?,
            Ok(there) if content(file).is_ok_and(|here| here == there) => folder.flush(),
            _ => continue,
        }
        return Ok(kept);
    }
    Err(io::Error::other(
        "no name is free for keeping the earlier save",
    ))
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
