//! Whatever goes wrong at whichever call, the old save or the new one is there, whole.

use wsrf_core::ops::Code;
use wsrf_core::save::Store;

use crate::disk::{Fault, Files, TestDisk};
use crate::store::{folder, kept, loaded, quick, save, text};

const OLD: u64 = 20;
const NEW: u64 = 30;

/// Returns the folders that a save may find, each with the result of loading its slot.
fn initial_folders() -> Vec<(Files, Result<u64, Code>)> {
    let files = |files: &[(&str, String)]| {
        let file = |(name, text): &(&str, String)| (name.into(), text.clone().into());
        files.iter().map(file).collect::<Files>()
    };
    let mut crowded = files(&[("quick.json", text(OLD)), ("quick.json.1.tmp", "{".into())]);
    crowded.extend((1..5).map(|at| (format!("quick.kept-{at}.json").into(), text(at).into())));
    vec![
        (files(&[]), Err(Code::NoSave)),
        (
            files(&[("quick.json", text(OLD)), ("quick.json.bak", text(10))]),
            Ok(OLD),
        ),
        (
            files(&[("quick.json", "\0\0".into()), ("quick.json.bak", text(OLD))]),
            Ok(OLD),
        ),
        (crowded, Ok(OLD)),
    ]
}

/// Saves with the fault at one call. Returns the disk, and whether the save reported success.
fn attempt(files: &Files, was_loaded: bool, fault: Option<(usize, Fault)>) -> (TestDisk, bool) {
    let mut store = Store::default();
    if was_loaded && let Ok((_, file)) = folder(TestDisk::with(files.clone(), None)).load(&quick())
    {
        store.adopt(file);
    }
    let folder = folder(TestDisk::with(files.clone(), fault));
    let outcome = store.save(&folder, &quick(), &save(NEW));
    assert!(
        outcome
            .as_ref()
            .err()
            .is_none_or(|problem| problem.code == Code::SaveFailed)
    );
    (folder.disk, outcome.is_ok())
}

fn check(fault: Fault) {
    for (files, before) in initial_folders() {
        for was_loaded in [true, false] {
            let calls = attempt(&files, was_loaded, None).0.calls();
            for at in 0..=calls {
                let case = format!("{fault:?} at call {at} in {:?}", files.keys());
                let (disk, succeeded) = attempt(&files, was_loaded, Some((at, fault)));
                assert!(succeeded || (fault != Fault::Lock && at < calls), "{case}");
                assert!(succeeded || !disk.has_refused_a_flush(), "{case}");
                // A killed process reports nothing.
                let succeeded = succeeded && (fault != Fault::Kill || at == calls);
                for left in disk.after_power_cut() {
                    let folder = folder(TestDisk::with(left, None));
                    let after = loaded(&folder, &quick());
                    assert!(
                        after == Ok(NEW) || (after == before && !succeeded),
                        "{case}"
                    );
                    // The next run can save, and keeps the unseen save exactly once.
                    Store::default().save(&folder, &quick(), &save(40)).unwrap();
                    let copies = kept(&folder).iter().filter(|time| **time == OLD).count();
                    assert!(
                        was_loaded || copies == usize::from(before.is_ok()),
                        "{case}"
                    );
                    let mut names = folder.disk.files().into_keys();
                    assert!(
                        names.all(|name| name.extension().unwrap() != "tmp"),
                        "{case}"
                    );
                }
            }
        }
    }
}

#[test]
fn any_call_may_fail() {
    check(Fault::Error);
}

#[test]
fn any_call_may_be_locked_out_for_a_moment() {
    check(Fault::Lock);
}

#[test]
fn the_process_may_die_at_any_call() {
    check(Fault::Kill);
}

#[test]
fn a_load_waits_for_a_lock_and_never_takes_an_unreadable_file_for_a_damaged_one() {
    let files = initial_folders().remove(1).0;
    let load = |fault| {
        loaded(
            &folder(TestDisk::with(files.clone(), Some((0, fault)))),
            &quick(),
        )
    };
    assert_eq!(load(Fault::Lock), Ok(OLD));
    assert_eq!(load(Fault::Error), Err(Code::ReadFailed));
}
