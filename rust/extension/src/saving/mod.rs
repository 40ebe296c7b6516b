//! Saves: slots, the thread that reads and writes them, and their form as a `Dictionary`.
//!
//! When a save or a load happens is decided by the operations, which call this module.

mod api;
mod data;
mod quit;
mod thread;
mod today;
mod triggers;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::{SystemTime, UNIX_EPOCH};

use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;
use wsrf_core::ops::{Code, Problem, Progress};
use wsrf_core::save::{Fingerprint, Folder, Quarantined, Reading, RealDisk, Save, Store};
use wsrf_core::world::Ledger;

use crate::ops;
use crate::project::settings;

pub use data::{from_data, to_data};
pub use quit::watch_quit;
pub use thread::{Pending, stop};
pub use triggers::{end_frame, start};
pub use wsrf_core::save::Slot;

/// One capture, which may go to a file and to the game's own save alike.
pub type Snapshot = Arc<Save>;

/// A save that was read, in today's IDs. Nothing has changed until its receipt is adopted.
pub struct Loaded {
    pub ledger: Ledger,
    pub progress: Progress,
    pub warnings: Vec<String>,
    pub receipt: Receipt,
}

pub struct Receipt {
    /// `None` for data that the game handed in.
    file: Option<Fingerprint>,
    quarantined: Vec<Quarantined>,
}

#[derive(Default)]
struct Saving {
    /// Goes back into every save of the game that it was loaded with.
    quarantined: Vec<Quarantined>,
    last_saved_at: u64,
    /// The last write to each slot, which lives until it is done.
    writes: BTreeMap<Slot, Weak<()>>,
}

engine::shared!(fn saving() -> Saving);

/// An empty name means the active slot.
pub fn slot(name: &str) -> Result<Slot, Problem> {
    match name {
        "" => Slot::new(&ops::active_slot()),
        _ => Slot::new(name),
    }
}

/// Passes if the slot has a file, or one is on its way there.
pub fn require_save(slot: &Slot) -> Result<(), Problem> {
    let write = saving(|saving| saving.writes.get(slot).and_then(Weak::upgrade));
    let folder = folder();
    match write.is_some() || folder.has(slot) {
        true => Ok(()),
        false => Err(folder.no_save(slot)),
    }
}

pub fn snapshot(ledger: Ledger, progress: Progress) -> Snapshot {
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    let now = u64::try_from(now.unwrap_or_default().as_millis()).unwrap_or_default();
    let version = ProjectSettings::singleton().get_setting("application/config/version");
    saving(|saving| {
        // Two saves of one moment still list in their order.
        saving.last_saved_at = now.max(saving.last_saved_at + 1);
        Arc::new(Save {
            saved_at: saving.last_saved_at,
            game_version: if version.is_nil() {
                String::new()
            } else {
                version.to_string()
            },
            ledger,
            progress,
            quarantined: saving.quarantined.clone(),
        })
    })
}

/// Ends once the save is safely on the disk.
pub fn write(slot: &Slot, snapshot: &Snapshot) -> Pending<()> {
    let (folder, slot, snapshot) = (folder(), slot.clone(), snapshot.clone());
    let underway = Arc::new(());
    saving(|saving| {
        saving
            .writes
            .insert(slot.clone(), Arc::downgrade(&underway))
    });
    let write = move |store: &mut Store| {
        let _underway = underway;
        store.save(&folder, &slot, &snapshot)
    };
    thread::run(Code::SaveFailed, write, Ok)
}

/// Reads once every earlier write is done.
pub fn read(slot: &Slot) -> Pending<Loaded> {
    let (folder, slot) = (folder(), slot.clone());
    let finish = |(reading, file)| loaded(reading, Some(file));
    thread::run(Code::ReadFailed, move |_| folder.load(&slot), finish)
}

/// Notes that a load is being applied.
pub fn adopt(receipt: Receipt) {
    saving(|saving| saving.quarantined = receipt.quarantined);
    if let Some(file) = receipt.file {
        thread::tell(move |store| store.adopt(file));
    }
}

/// Notes that a new game begins, which has seen no save.
pub fn forget() {
    saving(|saving| saving.quarantined.clear());
    thread::tell(|store| store.forget());
}

fn loaded(reading: Reading, file: Option<Fingerprint>) -> Result<Loaded, Problem> {
    let Reading { mut save, warnings } = reading;
    today::bring_up_to_date(&mut save)?;
    let quarantined = save.quarantined;
    Ok(Loaded {
        ledger: save.ledger,
        progress: save.progress,
        warnings,
        receipt: Receipt { file, quarantined },
    })
}

fn folder() -> Folder<RealDisk> {
    let directory = ProjectSettings::singleton().globalize_path(&settings::save_directory());
    // A relative path must not depend on where the game was started from.
    let user = PathBuf::from(Os::singleton().get_user_data_dir().to_string());
    Folder {
        disk: RealDisk,
        path: user.join(directory.to_string()),
        max_bytes: max_bytes(),
    }
}

fn max_bytes() -> u64 {
    settings::max_megabytes().clamp(1, 1 << 20).unsigned_abs() << 20
}
