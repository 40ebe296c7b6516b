//! Some disks take two names for one file, and Windows reserves some names.

use wsrf_core::save::{Disk, Folder, RealDisk, Slot, Store};

use crate::disk::TestDisk;
use crate::store::{folder, kept, loaded, save, text};

const SPELLINGS: [[&str; 2]; 4] = [
    ["Hero", "hero"],
    ["ÅSA", "åsa"],
    ["Жук", "жУК"],
    // macOS takes these for one name: the accent is a character of its own in the second.
    ["Ren\u{e9}", "Rene\u{301}"],
];

pub fn real_folder(top: &tempfile::TempDir) -> Folder<RealDisk> {
    Folder {
        disk: RealDisk,
        path: top.path().to_owned(),
        max_bytes: 1 << 20,
    }
}

/// Saves under each spelling in turn. Returns whether the disk took them for one slot.
fn alternate(folder: &Folder<impl Disk>, names: [&str; 2]) -> bool {
    let [first, second] = names.map(|name| Slot::new(name).unwrap());
    let mut store = Store::default();
    for (time, slot) in (1..).zip([&first, &second, &first, &second]) {
        store.save(folder, slot, &save(time)).unwrap();
    }
    let mut restarted = Store::default();
    restarted.adopt(folder.load(&first).unwrap().1);
    restarted.save(folder, &first, &save(5)).unwrap();
    let is_one = loaded(folder, &second) == Ok(5);
    assert!(kept(folder).is_empty(), "{names:?}");
    assert_eq!(folder.list().len(), if is_one { 1 } else { 2 });

    // What this game has not seen is still kept, once.
    Store::default().save(folder, &first, &save(6)).unwrap();
    assert_eq!(kept(folder), [5]);
    is_one
}

#[test]
fn two_names_of_one_file_make_no_kept_copies() {
    for names in SPELLINGS {
        let differs_in_case = names[0].to_lowercase() == names[1].to_lowercase();
        let blind = folder(TestDisk::ignoring_case());
        assert_eq!(alternate(&blind, names), differs_in_case);
        assert!(!alternate(&folder(TestDisk::default()), names));

        let top = tempfile::tempdir().unwrap();
        let is_one = alternate(&real_folder(&top), names);
        assert!(!cfg!(windows) || is_one == differs_in_case, "{names:?}");
    }
}

#[test]
fn a_copy_of_a_seen_file_is_unseen() {
    let (folder, mut store) = (folder(TestDisk::default()), Store::default());
    let [upper, lower] = SPELLINGS[0].map(|name| Slot::new(name).unwrap());
    store.save(&folder, &upper, &save(1)).unwrap();
    folder.disk.set("hero.json", text(1));
    store.save(&folder, &lower, &save(2)).unwrap();
    assert_eq!(kept(&folder), [1]);
}

#[test]
fn a_name_that_windows_reserves_or_trims_is_a_slot_of_its_own() {
    let top = tempfile::tempdir().unwrap();
    let (folder, longest) = (real_folder(&top), "x".repeat(180));
    let names = "nul,CON,con .x,aux.,com1.old,LPT²,CONIN$,a:b,a,a.,a..,a , a,., ,..,勇者 🔥";
    let slots = names.split(',').chain([&*longest]);
    let slots = Vec::from_iter(slots.map(|name| Slot::new(name).unwrap()));
    // The second round makes backups and kept copies, which have the longest names.
    for time in [1_798_198_271_000, 1_798_198_272_000] {
        for (time, slot) in (time..).zip(&slots) {
            Store::default().save(&folder, slot, &save(time)).unwrap();
            assert_eq!(loaded(&folder, slot), Ok(time));
        }
    }
    let listed = folder.list().into_iter().rev().filter(|one| !one.kept);
    assert_eq!(Vec::from_iter(listed.map(|one| one.slot)), slots);
    assert_eq!(kept(&folder).len(), slots.len());
}
