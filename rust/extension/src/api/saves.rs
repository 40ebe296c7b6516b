//! These methods of `WSRF` ask for saves and loads.

use godot::prelude::*;
use wsrf_core::ops::Kind;

use super::Wsrf;
use crate::ops::Ticket;
use crate::requests;

#[godot_api(secondary)]
impl Wsrf {
    /// Saves to the file of `slot`, or of [member active_slot], whatever `wsrf/save/mode` says. During a
    /// rest, respawn, travel or load, it is captured when that has ended.
    #[func]
    fn quick_save(#[opt(default = "")] slot: GString) -> Gd<Ticket> {
        requests::guard("WSRF.quick_save", Kind::Save, || {
            requests::quick_save(&slot.to_string())
        })
    }

    /// Replaces all that WSRF knows with the save in `slot`, or in [member active_slot], and takes the
    /// players to their checkpoints. It works from a title screen too. A bad file changes nothing.
    #[func]
    fn quick_load(#[opt(default = "")] slot: GString) -> Gd<Ticket> {
        requests::guard("WSRF.quick_load", Kind::Load, || {
            requests::quick_load(&slot.to_string())
        })
    }

    /// Like [method quick_load], for data that [method build_save_data] or the bridge's
    /// `_save_project` gave.
    #[func]
    fn apply_save_data(data: Variant) -> Gd<Ticket> {
        requests::guard("WSRF.apply_save_data", Kind::Load, || {
            requests::apply_save_data(&data)
        })
    }
}
