//! These tests check backups, kept saves and listings.

use wsrf_core::ops::Code;
use wsrf_core::save::{Disk, Folder, Save, Slot, Store, Writer};

use crate::disk::TestDisk;
use crate::format::utf16;

pub type TestFolder = Folder<TestDisk>;

pub fn folder(disk: TestDisk) -> TestFolder {
    Folder {
        disk,
        path: "".into(),
        max_bytes: 1 << 20,
    }
}

pub fn quick() -> Slot {
    Slot::new("quick").unwrap()
}

/// Makes a save that differs from the others only in its time.
pub fn save(saved_at: u64) -> Save {
    Save {
        saved_at,
        ..Save::default()
    }
}

pub fn text(saved_at: u64) -> String {
    Writer::default().write(&save(saved_at), u64::MAX).unwrap()
}

pub fn loaded(folder: &Folder<impl Disk>, slot: &Slot) -> Result<u64, Code> {
    let loaded = folder.load(slot).map_err(|problem| problem.code);
    loaded.map(|(reading, _)| reading.save.saved_at)
}

/// Loads each kept save, and returns its time.
pub fn kept(folder: &Folder<impl Disk>) -> Vec<u64> {
    let kept = folder.list().into_iter().filter(|listing| listing.kept);
    kept.map(|listing| loaded(folder, &listing.slot).unwrap())
        .collect()
}

/// Starts a new game, which saves at each of these times.
fn play(folder: &TestFolder, times: &[u64]) -> Store {
    let mut store = Store::default();
    for time in times {
        store.save(folder, &quick(), &save(*time)).unwrap();
    }
    store
}

fn played(times: &[u64]) -> (TestFolder, Store) {
    let folder = folder(TestDisk::default());
    let store = play(&folder, times);
    (folder, store)
}

#[test]
fn a_damaged_file_loads_from_a_backup_that_it_never_replaces() {
    for damage in [vec![], vec![0; 300], text(2).as_bytes()[..40].to_vec()] {
        let (folder, mut store) = played(&[1, 2]);
        folder.disk.set("quick.json", damage.clone());
        let (reading, _) = folder.load(&quick()).unwrap();
        assert_eq!(reading.save.saved_at, 1);
        assert!(reading.warnings[0].contains("backup"));
        assert_eq!(folder.list()[0].summary.saved_at, 1);

        store.save(&folder, &quick(), &save(3)).unwrap();
        assert_eq!(folder.disk.get("quick.json.bak"), Some(text(1).into()));
        assert_eq!(folder.disk.get("quick.json.damaged"), Some(damage));
        assert_eq!(loaded(&folder, &quick()), Ok(3));
    }
}

#[test]
fn no_file_is_no_save_and_no_good_copy_is_corrupt() {
    let (folder, mut store) = played(&[1, 2]);
    folder.disk.set("quick.json", "");
    folder.disk.set("quick.json.bak", "{");
    assert_eq!(loaded(&folder, &quick()), Err(Code::CorruptSave));
    let mut delete = || store.delete(&folder, &quick()).unwrap();
    assert!(delete() && !delete());
    assert_eq!(loaded(&folder, &quick()), Err(Code::NoSave));
    assert!(folder.disk.files().is_empty());
}

#[test]
fn only_what_this_game_has_not_seen_is_kept() {
    let (folder, _) = played(&[1, 2]);
    let mut store = Store::default();
    store.adopt(folder.load(&quick()).unwrap().1);
    let mut check = |change: &dyn Fn(&mut Store), time, expected: &[u64]| {
        change(&mut store);
        store.save(&folder, &quick(), &save(time)).unwrap();
        assert_eq!(kept(&folder), expected);
    };
    check(&|_| {}, 3, &[]);
    check(&Store::forget, 4, &[3]);
    check(&|_| {}, 5, &[3]);
    // A sync tool brings a save from another computer.
    check(&|_| folder.disk.set("quick.json", text(6)), 7, &[6, 3]);
}

#[test]
fn the_unseen_backup_of_a_damaged_file_is_kept() {
    let (folder, _) = played(&[1, 2]);
    folder.disk.set("quick.json", "");
    play(&folder, &[3, 4, 5]);
    assert_eq!(kept(&folder), [1]);
}

#[test]
fn the_newest_three_and_the_longest_played_stay() {
    let (folder, _) = played(&[]);
    for time in 1..=8 {
        let mut save = save(time);
        save.progress.play_seconds = if time == 2 { 9000.0 } else { 5.0 };
        Store::default().save(&folder, &quick(), &save).unwrap();
    }
    assert_eq!(kept(&folder), [7, 6, 5, 2]);
    // The save that was just kept stays, even though a wrong clock makes it look oldest.
    play(&folder, &[1]);
    play(&folder, &[9]);
    assert_eq!(kept(&folder), [8, 7, 2, 1]);
}

#[test]
fn two_saves_of_the_same_time_are_both_kept() {
    let (folder, _) = played(&[1]);
    play(&folder, &[2]);
    folder.disk.set("quick.json", text(1) + " ");
    play(&folder, &[3]);
    assert_eq!(kept(&folder), [1, 1]);
}

#[test]
fn a_kept_slot_that_is_played_on_becomes_an_ordinary_one() {
    let (folder, _) = played(&[1]);
    let mut store = play(&folder, &[2]);
    let slot = folder.list().remove(1).slot;
    store.adopt(folder.load(&slot).unwrap().1);
    store.save(&folder, &slot, &save(3)).unwrap();
    for time in 4..10 {
        play(&folder, &[time]);
    }
    assert_eq!(loaded(&folder, &slot), Ok(3));
    assert_eq!(kept(&folder), [8, 7, 6]);
}

#[test]
fn a_file_that_this_game_cannot_read_outlasts_every_save() {
    let newer = r#"{"format_version":2,"anything":[]}"#;
    let (folder, _) = played(&[1, 2]);
    folder.disk.set("quick.json", newer);
    assert_eq!(loaded(&folder, &quick()), Err(Code::FutureVersion));
    for time in 3..10 {
        play(&folder, &[time]);
    }
    assert_eq!(folder.disk.get("quick.kept-0.json"), Some(newer.into()));

    let large = text(10) + &" ".repeat(1 << 20);
    folder.disk.set("quick.json", large.clone());
    assert_eq!(loaded(&folder, &quick()), Err(Code::SaveTooLarge));
    play(&folder, &[11]);
    assert_eq!(folder.disk.get("quick.kept-10.json"), Some(large.into()));
}

#[test]
fn a_long_file_in_utf16_is_listed_loaded_and_checked_for_nesting() {
    let (folder, _) = played(&[]);
    // In UTF-16, these two characters have the bytes of a quote and of an opening bracket.
    let padding = format!(r#"{{"padding":"\"∀{}","#, "字".repeat(20_000));
    let long = text(1).replacen('{', &padding, 1);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        folder.disk.set("quick.json", utf16(&long, order));
        assert_eq!(folder.list()[0].summary.saved_at, 1);
        assert_eq!(loaded(&folder, &quick()), Ok(1));

        let deep = long.replace("[]", &"[".repeat(200));
        folder.disk.set("quick.json", utf16(&deep, order));
        assert_eq!(loaded(&folder, &quick()), Err(Code::SaveTooLarge));
    }
}

#[test]
fn a_listing_needs_only_the_start_of_a_file_but_finds_a_summary_anywhere() {
    let (folder, _) = played(&[]);
    let padding = format!(r#"{{"padding":"{}","#, "é".repeat(20_000));
    folder
        .disk
        .set("late.json", text(2).replacen('{', &padding, 1));
    folder
        .disk
        .set("early.json", text(1).replace("[]", &"[".repeat(2 << 20)));
    folder.disk.set("options.json", r#"{"volume": 3}"#);
    let listings = folder.list();
    let names: Vec<_> = listings.iter().map(|one| one.slot.name()).collect();
    assert_eq!(names, ["late", "early"]);
}

#[test]
fn a_preview_is_listed_and_gives_way_to_progress() {
    let folder = folder(TestDisk::default());
    let listed_after_saving = |screenshot_bytes| {
        let mut save = save(1);
        save.preview.screenshot = vec![7; screenshot_bytes];
        Store::default().save(&folder, &quick(), &save).unwrap();
        let listing = folder.list().into_iter().find(|one| !one.kept).unwrap();
        listing.summary.preview.screenshot.len()
    };
    assert_eq!(listed_after_saving(100_000), 100_000);
    assert_eq!(listed_after_saving(folder.max_bytes as usize), 0);
}
