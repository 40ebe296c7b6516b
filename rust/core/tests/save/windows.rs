//! The checks of `locks.rs`, on a real disk with each share mode and with the read-only flag.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::thread;
use std::time::Duration;

use tempfile::TempDir;
use wsrf_core::save::{Folder, RealDisk, Store};

use crate::locks::{Rig, checks};
use crate::names::real_folder;
use crate::store::{loaded, quick, save};

/// A share mode is a sum of these. They say what the holder lets other programs do.
const READ: u32 = 1;
const WRITE: u32 = 2;
const DELETE: u32 = 4;

struct Real {
    /// Without a share mode, a file is held by its read-only flag.
    share_mode: Option<u32>,
    held: Vec<File>,
    top: TempDir,
}

impl Real {
    fn new(share_mode: Option<u32>) -> Self {
        Self {
            share_mode,
            held: Vec::new(),
            top: tempfile::tempdir().unwrap(),
        }
    }

    fn allows(&self, access: u32) -> bool {
        self.share_mode.is_none_or(|mode| mode & access != 0)
    }
}

impl Rig for Real {
    type Disk = RealDisk;

    fn folder(&self) -> Folder<RealDisk> {
        real_folder(&self.top)
    }

    fn allows_reading(&self) -> bool {
        self.allows(READ)
    }

    fn allows_deleting(&self) -> bool {
        self.allows(DELETE)
    }

    fn hold(&mut self, name: &str) {
        let file = self.top.path().join(name);
        match self.share_mode {
            Some(mode) => {
                let held = File::options().read(true).share_mode(mode).open(file);
                self.held.push(held.unwrap());
            }
            None => set_read_only(&file, true),
        }
    }

    fn release(&mut self) {
        self.held.clear();
        for name in self.names() {
            set_read_only(&self.top.path().join(name), false);
        }
    }
}

fn set_read_only(file: &Path, is_read_only: bool) {
    let mut permissions = fs::metadata(file).unwrap().permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(file, permissions).unwrap();
}

/// Most checks wait out the store's two seconds, so they run side by side.
fn check_all(share_modes: impl Iterator<Item = Option<u32>>) {
    thread::scope(|scope| {
        for mode in share_modes {
            for check in checks() {
                let thread = thread::Builder::new().name(format!("share mode {mode:?}"));
                let run = move || check(Real::new(mode));
                thread.spawn_scoped(scope, run).unwrap();
            }
        }
    });
}

#[test]
fn any_file_may_be_locked_in_any_share_mode() {
    check_all((0..=READ | WRITE | DELETE).map(Some));
}

#[test]
fn any_file_may_be_read_only() {
    check_all([None].into_iter());
}

#[test]
fn a_short_lock_is_waited_out() {
    let (mut rig, mut store) = (Real::new(Some(0)), Store::default());
    let folder = rig.folder();
    for time in [1, 2] {
        store.save(&folder, &quick(), &save(time)).unwrap();
    }
    let mut while_locked = |name, work: &mut dyn FnMut()| {
        rig.hold(name);
        let held = rig.held.pop();
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_millis(100));
                drop(held);
            });
            work();
        });
    };
    while_locked("quick.json", &mut || {
        assert_eq!(folder.list()[0].summary.saved_at, 2);
    });
    while_locked("quick.json", &mut || {
        assert_eq!(loaded(&folder, &quick()), Ok(2));
    });
    for name in ["quick.json", "quick.json.bak"] {
        while_locked(name, &mut || {
            store.save(&folder, &quick(), &save(3)).unwrap();
        });
    }
    while_locked("quick.json", &mut || {
        assert!(store.delete(&folder, &quick()).unwrap());
    });
    assert!(store.take_warnings().is_empty());
}
