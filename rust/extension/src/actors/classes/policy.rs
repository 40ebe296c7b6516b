//! `WSRFResetPolicy`.

use engine::ffi::string_lists;
use godot::prelude::*;
use wsrf_core::world::reason;

/// How an actor responds to resets: a [StateComponent]'s set-up, apart from its preset, regions and tag.
///
/// It is a copy. Changes take effect through [method StateComponent.set_reset_policy].
#[derive(GodotClass)]
#[class(init, tool, base = Resource, rename = WSRFResetPolicy)]
pub struct PolicyResource {
    /// See [member StateComponent.reset_reasons].
    #[export]
    #[init(val = string_lists::list(reason::DEFAULT))]
    reset_reasons: PackedStringArray,
    /// See [member StateComponent.persistence].
    #[export]
    #[var(hint = ENUM, hint_string = "Resettable,Persistent,One Shot")]
    persistence: i32,
    /// See [member StateComponent.consumed_when].
    #[export]
    consumed_when: GString,
    /// See [member StateComponent.dies_when].
    #[export]
    dies_when: GString,
    /// See [member StateComponent.memory].
    #[export]
    #[var(hint = ENUM, hint_string = "Everything,Destroyed,Nothing")]
    memory: i32,
    /// See [member StateComponent.restore_mode].
    #[export]
    #[var(hint = ENUM, hint_string = "Automatic Then Script,Automatic,Script")]
    restore_mode: i32,
    /// See [member StateComponent.recreate].
    #[export]
    #[var(hint = ENUM, hint_string = "When Needed,Always,Only If Freed")]
    recreate: i32,
    /// See [member StateComponent.runtime_actor_mode].
    #[export]
    #[var(hint = ENUM, hint_string = "Remove,Restore")]
    runtime_actor_mode: i32,
    /// See [member StateComponent.tracked_properties].
    #[export]
    tracked_properties: PackedStringArray,
    /// See [member StateComponent.ignored_properties].
    #[export]
    ignored_properties: PackedStringArray,
    /// See [member StateComponent.persistent_properties].
    #[export]
    persistent_properties: PackedStringArray,
    /// See [member StateComponent.refilled_properties].
    #[export]
    refilled_properties: PackedStringArray,
    /// See [member StateComponent.after_restore].
    #[export]
    after_restore: PackedStringArray,
    /// See [member StateComponent.is_player].
    #[export]
    is_player: bool,
    /// See [member StateComponent.dropped_properties].
    #[export]
    dropped_properties: PackedStringArray,
}

/// The properties that a policy and a component have in common.
const SHARED: &[&str] = &[
    "reset_reasons",
    "persistence",
    "consumed_when",
    "dies_when",
    "memory",
    "restore_mode",
    "recreate",
    "runtime_actor_mode",
    "tracked_properties",
    "ignored_properties",
    "persistent_properties",
    "refilled_properties",
    "after_restore",
    "is_player",
    "dropped_properties",
];

pub fn copy(from: &Gd<Object>, to: &mut Gd<Object>) {
    for &name in SHARED {
        to.set(name, &from.get(name));
    }
}
