//! The `WSRF` methods about saves that need no ticket.

use godot::prelude::*;
use wsrf_core::ops::{Code, Problem};
use wsrf_core::save::Listing;

use super::{folder, require_save, snapshot, thread, to_data, today};
use crate::actors;
use crate::codec::text;
use crate::ops::{self, Wsrf};

#[godot_api(secondary)]
impl Wsrf {
    /// Whether the slot has a save. An empty name means [member active_slot].
    #[func]
    fn has_save(#[opt(default = "")] slot: GString) -> bool {
        super::slot(&slot.to_string()).is_ok_and(|slot| require_save(&slot).is_ok())
    }

    /// Describes every save for a slot screen, newest first. It reads only the start of each file.
    #[func]
    fn list_saves() -> Array<Gd<SaveInfo>> {
        folder().list().iter().map(SaveInfo::of).collect()
    }

    /// Deletes the slot's save and its backup, after any write in progress. Saves that were kept
    /// aside are slots of their own, and stay. Returns false if nothing was deleted.
    #[func]
    fn delete_save(slot: GString) -> bool {
        let Ok(slot) = super::slot(&slot.to_string()) else {
            return false;
        };
        let folder = folder();
        let delete = move |_: &mut _| {
            folder.delete(&slot).map_err(|why| {
                let message = format!("the save \"{}\" can't be deleted: {why}.", slot.name());
                Problem::new(Code::SaveFailed, message)
            })
        };
        let deleted = thread::run(Code::SaveFailed, delete, Ok).wait();
        deleted.map_err(engine::error).unwrap_or_default()
    }

    /// All that a save would hold now, for a game that writes its own file. It is plain data that
    /// survives JSON, [method FileAccess.store_var], a [ConfigFile] and a resource's property.
    /// [method apply_save_data] takes it back.
    #[func]
    fn build_save_data() -> VarDictionary {
        let data = to_data(&snapshot(actors::capture(), ops::progress()));
        data.map_err(engine::error).unwrap_or_default()
    }
}

/// What a slot screen shows of one save. [method WSRF.list_saves] gives these.
#[derive(GodotClass)]
#[class(no_init, rename = WSRFSaveInfo)]
pub struct SaveInfo {
    /// The name to pass to [method WSRF.quick_load].
    #[var(no_set)]
    slot: GString,
    /// When it was saved, in seconds since 1970, like [method Time.get_unix_time_from_system].
    #[var(no_set)]
    saved_at: f64,
    /// How long that game had been played.
    #[var(no_set)]
    play_seconds: f64,
    /// The project's `application/config/version` at the time.
    #[var(no_set)]
    game_version: GString,
    /// The world of the first player's checkpoint or, with none, the one where that player stood.
    #[var(no_set)]
    world_name: GString,
    /// The display name of that checkpoint, or empty.
    #[var(no_set)]
    site_name: GString,
    /// The path of that checkpoint's picture, or empty.
    #[var(no_set)]
    thumbnail: GString,
    /// True for a save that WSRF put aside, because a game that never loaded it saved to its slot.
    #[var(no_set)]
    kept: bool,
}

impl SaveInfo {
    fn of(listing: &Listing) -> Gd<Self> {
        let summary = &listing.summary;
        Gd::from_object(Self {
            slot: text(listing.slot.name()),
            saved_at: summary.saved_at as f64 / 1000.0,
            play_seconds: summary.play_seconds,
            game_version: text(&summary.game_version),
            world_name: text(&summary.world_name),
            site_name: text(&summary.site_name),
            thumbnail: text(&today::thumbnail(&summary.thumbnail)),
            kept: listing.kept,
        })
    }
}
