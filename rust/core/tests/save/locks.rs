//! Another program may hold any of a slot's files for longer than the store waits. These checks run
//! on the disk in memory here, and with real locks in `windows.rs`.

use std::time::Duration;

use wsrf_core::ops::Code;
use wsrf_core::save::{Disk, Folder, Slot, Store};

use crate::disk::{Fault, Hold, TestDisk};
use crate::store::{folder, kept, loaded, quick, save, text};

const MAIN: &str = "quick.json";
const BACKUP: &str = "quick.json.bak";
const DAMAGED: &str = "quick.json.damaged";

/// A rig is an empty save folder, and a program that holds its files in one certain way.
pub trait Rig {
    type Disk: Disk;

    fn folder(&self) -> Folder<Self::Disk>;
    /// Tells whether a held file can be read.
    fn allows_reading(&self) -> bool;
    fn allows_deleting(&self) -> bool;
    fn hold(&mut self, name: &str);
    fn release(&mut self);

    fn set(&self, files: &[(&str, &str)]) {
        let folder = self.folder();
        for (name, text) in files {
            let written = folder
                .disk
                .write(&folder.path.join(name), &mut text.as_bytes());
            written.unwrap();
        }
    }

    fn names(&self) -> Vec<String> {
        let folder = self.folder();
        let mut names = folder.disk.list(&folder.path).unwrap();
        names.sort();
        names
    }
}

pub fn checks<R: Rig>() -> [fn(R); 11] {
    [
        a_held_save_stays_whole_and_is_named,
        a_held_backup_stops_no_save,
        a_held_backup_that_is_the_only_good_copy_is_kept_later,
        a_held_backup_is_not_taken_for_a_damaged_one,
        a_held_temporary_file_stops_no_save,
        a_held_kept_copy_stops_no_save,
        a_held_damaged_file_makes_way_for_a_second,
        a_deletion_that_fails_changes_nothing,
        a_held_backup_stops_no_deletion,
        a_held_save_is_listed_and_continued_before_an_older_one,
        a_held_slot_that_was_played_on_is_no_surplus_copy,
    ]
}

fn assert_names(message: &str, file: &str) {
    let is_named = [" ", ":"].map(|next| message.contains(&format!("{file}{next}")));
    assert!(is_named.contains(&true), "{message}");
}

/// Returns the store of a game that has loaded the second of two saves.
fn continued(rig: &impl Rig) -> Store {
    rig.set(&[(MAIN, &text(2)), (BACKUP, &text(1))]);
    let mut store = Store::default();
    store.adopt(rig.folder().load(&quick()).unwrap().1);
    store
}

fn a_held_save_stays_whole_and_is_named(mut rig: impl Rig) {
    let (mut store, folder) = (continued(&rig), rig.folder());
    rig.hold(MAIN);
    assert!(folder.has(&quick()));
    let expected = rig.allows_reading().then_some(2).ok_or(Code::ReadFailed);
    assert_eq!(loaded(&folder, &quick()), expected);
    let saved = store.save(&folder, &quick(), &save(3));
    rig.release();
    match saved {
        // NTFS can replace a file that is shared for deletion.
        Ok(()) => assert!(rig.allows_deleting() && loaded(&folder, &quick()) == Ok(3)),
        Err(problem) => {
            assert_names(&problem.message, MAIN);
            assert_eq!(loaded(&folder, &quick()), Ok(2));
        }
    }
    store.save(&folder, &quick(), &save(4)).unwrap();
    assert_eq!(rig.names(), [MAIN, BACKUP]);
}

fn a_held_backup_stops_no_save(mut rig: impl Rig) {
    let (mut store, folder) = (continued(&rig), rig.folder());
    rig.hold(BACKUP);
    store.save(&folder, &quick(), &save(3)).unwrap();
    assert_eq!(loaded(&folder, &quick()), Ok(3));
    match &store.take_warnings()[..] {
        [warning] => assert_names(warning, BACKUP),
        none => assert!(none.is_empty() && rig.allows_deleting()),
    }
    rig.release();
    store.save(&folder, &quick(), &save(4)).unwrap();
    assert!(store.take_warnings().is_empty());
    rig.set(&[(MAIN, "")]);
    assert_eq!(loaded(&folder, &quick()), Ok(3));
    assert_eq!(rig.names(), [MAIN, BACKUP]);
}

fn a_held_backup_that_is_the_only_good_copy_is_kept_later(mut rig: impl Rig) {
    let folder = rig.folder();
    rig.set(&[(MAIN, "{"), (BACKUP, &text(1))]);
    rig.hold(BACKUP);
    Store::default().save(&folder, &quick(), &save(2)).unwrap();
    rig.release();

    let mut restarted = Store::default();
    restarted.adopt(folder.load(&quick()).unwrap().1);
    for time in 3..6 {
        restarted.save(&folder, &quick(), &save(time)).unwrap();
    }
    assert_eq!(kept(&folder), [1]);
    assert_eq!(rig.names(), [MAIN, BACKUP, DAMAGED, "quick.kept-1.json"]);
}

fn a_held_backup_is_not_taken_for_a_damaged_one(mut rig: impl Rig) {
    rig.set(&[(MAIN, "{"), (BACKUP, &text(1))]);
    rig.hold(BACKUP);
    match rig.folder().load(&quick()) {
        Ok((reading, _)) => assert_eq!(reading.save.saved_at, 1),
        Err(problem) => {
            assert!(problem.code == Code::ReadFailed && !rig.allows_reading());
            assert_names(&problem.message, BACKUP);
        }
    }
}

fn a_held_temporary_file_stops_no_save(mut rig: impl Rig) {
    let (mut store, folder) = (continued(&rig), rig.folder());
    // The killed process that left these had the same number as this one.
    for name in [MAIN, BACKUP].map(|name| format!("{name}.{}.tmp", std::process::id())) {
        rig.set(&[(&name, "{")]);
        rig.hold(&name);
    }
    store.save(&folder, &quick(), &save(3)).unwrap();
    assert_eq!(loaded(&folder, &quick()), Ok(3));
    assert!(store.take_warnings().is_empty());
    rig.release();
    store.save(&folder, &quick(), &save(4)).unwrap();
    assert_eq!(rig.names(), [MAIN, BACKUP]);
}

fn a_held_kept_copy_stops_no_save(mut rig: impl Rig) {
    let folder = rig.folder();
    rig.set(&[(MAIN, &text(5))]);
    // The oldest copies are surplus, and an interrupted save has made the newest already.
    for time in 1..=5 {
        let name = format!("quick.kept-{time}.json");
        rig.set(&[(&name, &text(time))]);
        if [1, 5].contains(&time) {
            rig.hold(&name);
        }
    }
    Store::default().save(&folder, &quick(), &save(6)).unwrap();
    rig.release();
    assert_eq!(loaded(&folder, &quick()), Ok(6));
    let times = kept(&folder);
    let copies = times.iter().filter(|time| **time == 5).count();
    assert_eq!(copies, if rig.allows_reading() { 1 } else { 2 });
    assert!(times.contains(&3) && !times.contains(&2), "{times:?}");
}

fn a_held_damaged_file_makes_way_for_a_second(mut rig: impl Rig) {
    let folder = rig.folder();
    rig.set(&[(MAIN, "{ new"), (DAMAGED, "{ old")]);
    rig.hold(DAMAGED);
    let mut store = Store::default();
    store.save(&folder, &quick(), &save(1)).unwrap();
    rig.release();
    let content = |name: &String| {
        std::io::read_to_string(folder.disk.open(&folder.path.join(name)).unwrap()).unwrap()
    };
    assert!(rig.names().iter().map(content).any(|text| text == "{ new"));
    assert!(store.delete(&folder, &quick()).unwrap());
    assert!(rig.names().is_empty());
}

fn a_deletion_that_fails_changes_nothing(mut rig: impl Rig) {
    let (mut store, folder) = (continued(&rig), rig.folder());
    rig.hold(MAIN);
    let deleted = store.delete(&folder, &quick());
    rig.release();
    assert_eq!(deleted.is_ok(), rig.allows_deleting());
    match deleted {
        Ok(had_save) => assert!(had_save && rig.names().is_empty()),
        Err(problem) => {
            assert_names(&problem.message, MAIN);
            assert_eq!(rig.names(), [MAIN, BACKUP]);
        }
    }
}

fn a_held_backup_stops_no_deletion(mut rig: impl Rig) {
    let (mut store, folder) = (continued(&rig), rig.folder());
    rig.hold(BACKUP);
    assert!(store.delete(&folder, &quick()).unwrap());
    assert_eq!(loaded(&folder, &quick()), Err(Code::NoSave));
    assert!(folder.list().is_empty());
    match &store.take_warnings()[..] {
        [warning] => assert_names(warning, BACKUP),
        none => assert!(none.is_empty() && rig.allows_deleting()),
    }
}

fn a_held_save_is_listed_and_continued_before_an_older_one(mut rig: impl Rig) {
    let folder = rig.folder();
    rig.set(&[
        (MAIN, &text(3)),
        (BACKUP, &text(1)),
        ("other.json", &text(2)),
    ]);
    rig.hold(MAIN);
    let survey = folder.survey().unwrap();
    assert_eq!(survey.listings.len(), 2);
    if rig.allows_reading() {
        assert_eq!(folder.newest().unwrap(), quick());
    } else {
        assert_names(&survey.locked[0].why, MAIN);
        let problem = folder.newest().unwrap_err();
        assert_eq!(problem.code, Code::ReadFailed);
        assert_names(&problem.message, MAIN);
    }
    // This save was made in 2096, after the held file was written.
    rig.set(&[("other.json", &text(4_000_000_000_000))]);
    assert_eq!(folder.newest().unwrap().name(), "other");
}

fn a_held_slot_that_was_played_on_is_no_surplus_copy(mut rig: impl Rig) {
    let (folder, name) = (rig.folder(), "quick.kept-1.json");
    rig.set(&[(name, &text(9)), ("quick.kept-1.json.bak", &text(1))]);
    rig.hold(name);
    assert!(!folder.list()[0].kept);
}

struct InMemory(TestDisk, Hold);

impl Rig for InMemory {
    type Disk = TestDisk;

    fn folder(&self) -> Folder<TestDisk> {
        folder(self.0.clone())
    }

    fn allows_reading(&self) -> bool {
        self.1 == Hold::Readable
    }

    fn allows_deleting(&self) -> bool {
        false
    }

    fn hold(&mut self, name: &str) {
        self.0.hold(name, self.1);
    }

    fn release(&mut self) {
        self.0.release();
    }
}

#[test]
fn any_file_may_be_held() {
    for hold in [Hold::Exclusive, Hold::Readable] {
        for check in checks() {
            check(InMemory(TestDisk::default(), hold));
        }
    }
}

#[test]
fn a_listing_waits_for_a_lock_at_any_call() {
    let files = [(MAIN, 2), (BACKUP, 1)].map(|(name, time)| (name.into(), text(time).into()));
    for at in 0..3 {
        let disk = TestDisk::with(files.clone().into(), Some((at, Fault::Lock)));
        assert_eq!(folder(disk).list()[0].summary.saved_at, 2);
    }
}

#[test]
fn a_listing_waits_once_for_all_locked_files() {
    let folder = folder(TestDisk::default());
    for file in (0..20).map(|slot| Slot::new(&slot.to_string()).unwrap().file()) {
        folder.disk.set(&file, text(1));
        folder.disk.hold(&file, Hold::Exclusive);
    }
    assert_eq!(folder.survey().unwrap().locked.len(), 20);
    assert!(folder.disk.waited() < Duration::from_secs(3));
}
