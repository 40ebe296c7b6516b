//! These methods of `WSRF` work on saves at once, with no ticket.

use godot::prelude::*;
use wsrf_core::ops::Problem;

use super::Wsrf;
use super::save_info::SaveInfo;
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
        saving::list().into_iter().map(SaveInfo::of).collect()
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
        let capture = || saving::to_data(&saving::capture(actors::capture(), requests::progress()));
        let data = engine::panics::watch(capture).unwrap_or_else(|| Err(Problem::internal()));
        data.map_err(engine::error).unwrap_or_default()
    }
}
