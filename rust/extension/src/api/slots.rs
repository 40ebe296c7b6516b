//! These methods of `WSRF` work on saves at once, with no ticket.

use godot::prelude::*;
use wsrf_core::save::Listing;

use super::Wsrf;
use crate::codec::text;
use crate::ops::main_thread_only;
use crate::{actors, requests, saving};

#[godot_api(secondary)]
impl Wsrf {
    /// Whether the slot has a save. An empty name means [member active_slot].
    #[func]
    fn has_save(#[opt(default = "")] slot: GString) -> bool {
        main_thread_only!("WSRF.has_save");
        saving::slot(&slot.to_string()).is_ok_and(|slot| saving::require_save(&slot).is_ok())
    }

    /// Describes every save for a slot screen, newest first. It reads only the start of each file.
    #[func]
    fn list_saves() -> Array<Gd<SaveInfo>> {
        main_thread_only!("WSRF.list_saves");
        saving::list().iter().map(SaveInfo::of).collect()
    }

    /// Deletes the slot's save and its backup, after any write in progress. Saves that were kept
    /// aside are slots of their own, and stay. Returns false if nothing was deleted.
    #[func]
    fn delete_save(slot: GString) -> bool {
        main_thread_only!("WSRF.delete_save");
        let Ok(slot) = saving::slot(&slot.to_string()) else {
            return false;
        };
        saving::delete(slot)
            .map_err(engine::error)
            .unwrap_or_default()
    }

    /// All that a save would hold now, for a game that writes its own file. It is plain data that
    /// survives JSON, [method FileAccess.store_var], a [ConfigFile] and a resource's property.
    /// [method apply_save_data] takes it back.
    #[func]
    fn build_save_data() -> VarDictionary {
        main_thread_only!("WSRF.build_save_data");
        let data = saving::to_data(&saving::capture(actors::capture(), requests::progress()));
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
            thumbnail: text(&saving::thumbnail(&summary.thumbnail)),
            kept: listing.kept,
        })
    }
}
