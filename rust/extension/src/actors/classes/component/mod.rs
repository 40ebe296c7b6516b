//! `StateComponent`: its properties, constants and signals.

mod lifecycle;
mod methods;
mod numbers;
mod settings;

use engine::ffi::string_lists;
use godot::prelude::*;
use wsrf_core::world::{Memory, Persistence, Recreate, RuntimeMode, reason};

use super::reports::RequestObject;
use crate::actors::config::{CaptureTiming, Origin, RestoreMode};

/// Makes its parent an actor, which WSRF resets, remembers and saves.
///
/// Add it to an enemy, a pickup or a door and pick a [member behavior_preset]. The actor's scripts
/// need no change: their variables, and the properties of its nodes, are captured automatically.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct StateComponent {
    /// The actor's role. Assigning it is the same as calling [method apply_behavior_preset].
    #[export_group(name = "Setup")]
    #[export]
    #[var(set, hint = ENUM, hint_string = "Custom,Enemy,Boss,Breakable Prop,Permanent Shortcut,Unique Pickup,Trap,Runtime Actor,Player")]
    behavior_preset: i32,
    /// The region tags that the actor belongs to, such as `Castle.Crypt`. When empty, those of the
    /// nearest [WSRFRegion].
    #[export]
    #[var(set)]
    regions: PackedStringArray,
    /// The reasons for a reset that the actor responds to. A tag covers the tags below it.
    #[export]
    #[var(set)]
    #[init(val = string_lists::list(reason::DEFAULT))]
    reset_reasons: PackedStringArray,
    /// Whether resets return the actor to its baseline: one of the `PERSISTENCE_*` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Resettable,Persistent,One Shot")]
    persistence: i32,
    /// What consumes a one shot that is not freed: a signal (`died`, `Health:died`), or an
    /// [Expression] on the actor (`hp <= 0`), which is tested before each reset, save and unload.
    #[export]
    #[var(set)]
    consumed_when: GString,
    /// A tag that holds while the actor is consumed, such as `Boss.Ogre`, also when its level is not
    /// loaded. See [method WSRF.has_tag] and [method WSRF.count_consumed].
    #[export]
    #[var(set)]
    consumed_tag: GString,
    /// What kills an actor that is not freed at once: a signal (`died`, `Health:died`), or an
    /// [Expression] on the actor (`hp <= 0`). From then on it counts as destroyed, though its node
    /// plays a death, lies as a corpse or waits in a pool. For a player, it calls [method WSRF.report_death].
    #[export]
    #[var(set)]
    dies_when: GString,
    /// How much of the actor's resettable state outlasts an unload or a save: one of the `MEMORY_*`
    /// constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Everything,Destroyed,Nothing")]
    memory: i32,
    /// Whether state is captured automatically, by the hooks `_wsrf_capture()` and
    /// `_wsrf_restore(state)`, or both: one of the `RESTORE_*` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Automatic Then Script,Automatic,Script")]
    restore_mode: i32,
    /// When a living actor is replaced by a new one, and not restored in place: one of the
    /// `RECREATE_*` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "When Needed,Always,Only If Freed")]
    recreate: i32,
    /// What a matching reset does to a spawned actor: one of the `RUNTIME_*` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Remove,Restore")]
    runtime_actor_mode: i32,
    /// Paths that are captured besides the automatic set: `ammo`, `Lamp:light_energy`, or `Lamp:`
    /// for a whole branch.
    #[export]
    #[var(set)]
    tracked_properties: PackedStringArray,
    /// Paths that are never captured, written like [member tracked_properties].
    #[export]
    #[var(set)]
    ignored_properties: PackedStringArray,
    /// Paths that resets leave alone and that are always remembered, such as a player's `coins`.
    #[export]
    #[var(set)]
    persistent_properties: PackedStringArray,
    /// A player's health and flasks: values that follow it through doors and saves, and that a rest
    /// and a respawn refill. An entry is `hp = max_hp`, or `flasks` alone for the baseline's value.
    #[export]
    #[var(set)]
    refilled_properties: PackedStringArray,
    /// [Expression]s that are run on the actor after any restore, such as
    /// `emit_signal("health_changed", health)`.
    #[export]
    #[var(set)]
    after_restore: PackedStringArray,
    /// Makes the actor a player: the same actor in every level, which only its own respawn resets.
    /// Set it before the actor enters the tree.
    #[export]
    #[var(set)]
    is_player: bool,
    /// The node that is turned when the player is placed, for a player whose script turns only its
    /// model. When empty, the actor itself.
    #[export]
    #[var(set, hint = NODE_PATH_VALID_TYPES, hint_string = "Node2D,Node3D")]
    facing_node: NodePath,
    /// For a player: how long its death plays, from [method WSRF.report_death] until the respawn begins.
    #[export_group(name = "Death")]
    #[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "s"))]
    #[var(set)]
    death_seconds: f64,
    /// For a player: the numbers that a reported death moves into a drop, such as `souls`, or
    /// `/root/Game:souls` in a saved autoload. Those on the player are persistent.
    #[export]
    #[var(set)]
    dropped_properties: PackedStringArray,
    /// For a player: the scene of its drop, which has a [WSRFDrop] under an area. When empty, a
    /// ready-made one serves.
    #[export(file = "*.tscn,*.scn")]
    #[var(set)]
    drop_scene: GString,
    /// Whether the actor counts as placed or as spawned: one of the `ORIGIN_*` constants. Set it
    /// before the actor enters the tree.
    #[export_group(name = "Advanced")]
    #[export]
    #[var(set, hint = ENUM, hint_string = "Auto,Placed,Runtime")]
    origin: i32,
    /// When the baseline is taken: one of the `CAPTURE_*` constants. Set it before the actor enters
    /// the tree.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Deferred,Immediate,Manual")]
    capture_timing: i32,
    /// Actors with a lower priority are restored first. An actor always comes before the actors
    /// under it.
    #[export]
    #[var(set)]
    reset_priority: i32,
    /// The component's own part of its scoped ID. The editor generates it. Setting it on a component
    /// made by code, before it enters the tree, gives the actor a lasting identity.
    #[export_group(name = "Identity")]
    #[export]
    #[var(usage_flags = [DEFAULT, READ_ONLY])]
    stable_id: GString,
    /// The same as [method get_scoped_id].
    #[export]
    #[var(get = get_scoped_id, no_set, usage_flags = [EDITOR, READ_ONLY])]
    scoped_id: PhantomVar<GString>,
    /// The values that were changed after the preset wrote them. A scene stores none that equals
    /// the class default, and the preset would then write over it.
    #[var(get = _get_preset_edits, set = _set_preset_edits, usage_flags = [STORAGE, INTERNAL])]
    preset_edits: PhantomVar<VarDictionary>,
    /// Whether WSRF added it, as an internal child that the game does not see.
    is_internal: bool,
    /// Whether it has ever entered the tree. Until then it touches no shared state, on any thread.
    has_entered: bool,
    base: Base<Node>,
}

#[godot_api]
impl StateComponent {
    /// Writes nothing.
    #[constant]
    const PRESET_CUSTOM: i32 = 0;
    /// Dead until the next rest or death, then back.
    #[constant]
    const PRESET_ENEMY: i32 = 1;
    /// Heals while it lives; once dead, dead for good.
    #[constant]
    const PRESET_BOSS: i32 = 2;
    /// Smashed or freed, it returns whole.
    #[constant]
    const PRESET_BREAKABLE_PROP: i32 = 3;
    /// Keeps its changes.
    #[constant]
    const PRESET_PERMANENT_SHORTCUT: i32 = 4;
    /// Taken once, whether it frees or only hides itself.
    #[constant]
    const PRESET_UNIQUE_PICKUP: i32 = 5;
    /// Armed again by a reset, and whenever its level loads.
    #[constant]
    const PRESET_TRAP: i32 = 6;
    /// Always counts as spawned, so a reset sweeps it away.
    #[constant]
    const PRESET_RUNTIME_ACTOR: i32 = 7;
    /// Revived by its own respawn: in place, unless its `_ready` awaits a spawn animation.
    #[constant]
    const PRESET_PLAYER: i32 = 8;
    /// A matching reset returns the actor to its baseline.
    #[constant]
    const PERSISTENCE_RESETTABLE: i32 = 0;
    /// Resets leave the actor alone, and everything about it is remembered.
    #[constant]
    const PERSISTENCE_PERSISTENT: i32 = 1;
    /// Resettable until it is consumed, and persistent from then on.
    #[constant]
    const PERSISTENCE_ONE_SHOT: i32 = 2;
    /// Every change outlasts an unload or a save.
    #[constant]
    const MEMORY_EVERYTHING: i32 = 0;
    /// Only the actor's death does.
    #[constant]
    const MEMORY_DESTROYED: i32 = 1;
    /// The actor is fresh whenever its level loads.
    #[constant]
    const MEMORY_NOTHING: i32 = 2;
    /// The automatic set is restored, then the hooks are called.
    #[constant]
    const RESTORE_AUTOMATIC_THEN_SCRIPT: i32 = 0;
    /// Only the automatic set is restored.
    #[constant]
    const RESTORE_AUTOMATIC: i32 = 1;
    /// Only the hooks and the listed properties are.
    #[constant]
    const RESTORE_SCRIPT: i32 = 2;
    /// The actor is replaced where a restore in place can't be exact.
    #[constant]
    const RECREATE_WHEN_NEEDED: i32 = 0;
    /// The actor is replaced by every matching reset.
    #[constant]
    const RECREATE_ALWAYS: i32 = 1;
    /// A living actor is restored in place, except a player whose `_ready` awaits a spawn animation.
    #[constant]
    const RECREATE_ONLY_IF_FREED: i32 = 2;
    /// A matching reset removes a spawned actor.
    #[constant]
    const RUNTIME_REMOVE: i32 = 0;
    /// A matching reset returns a spawned actor to its baseline.
    #[constant]
    const RUNTIME_RESTORE: i32 = 1;
    /// Placed if it enters the tree in the same frame as its parent, and else spawned.
    #[constant]
    const ORIGIN_AUTO: i32 = 0;
    /// Always placed.
    #[constant]
    const ORIGIN_PLACED: i32 = 1;
    /// Always spawned.
    #[constant]
    const ORIGIN_RUNTIME: i32 = 2;
    /// After the actor's `_ready` and the deferred calls that follow it.
    #[constant]
    const CAPTURE_DEFERRED: i32 = 0;
    /// At the actor's `ready` signal.
    #[constant]
    const CAPTURE_IMMEDIATE: i32 = 1;
    /// When [method recapture_initial_state] is called.
    #[constant]
    const CAPTURE_MANUAL: i32 = 2;

    /// Emitted before a living actor is reset.
    #[signal]
    fn actor_reset_started(request: Gd<RequestObject>);

    /// Emitted after the actor was reset, also if it was re-created or got its reset on returning.
    #[signal]
    fn actor_reset_completed(request: Gd<RequestObject>);

    /// Emitted after anything was written to the actor: a reset, a returning level or a load.
    #[signal]
    fn state_restored();

    /// The opaque ID that names this actor among all worlds, or an empty string if it has none.
    #[func]
    pub fn get_scoped_id(&self) -> GString {
        self.identity()
            .map(|id| GString::from(&id.to_string()))
            .unwrap_or_default()
    }

    #[func]
    fn set_behavior_preset(&mut self, value: i32) {
        self.apply_behavior_preset(value);
    }

    #[func]
    fn set_regions(&mut self, value: PackedStringArray) {
        self.regions = value;
        self.changed();
    }

    #[func]
    fn set_reset_reasons(&mut self, value: PackedStringArray) {
        self.reset_reasons = value;
        self.changed();
    }

    #[func]
    fn set_persistence(&mut self, value: i32) {
        if self.accepts("persistence", value, Persistence::from_repr) {
            self.persistence = value;
            self.changed();
        }
    }

    #[func]
    fn set_consumed_when(&mut self, value: GString) {
        self.consumed_when = value;
        self.changed();
    }

    #[func]
    fn set_consumed_tag(&mut self, value: GString) {
        self.consumed_tag = value;
        self.changed();
    }

    #[func]
    fn set_dies_when(&mut self, value: GString) {
        self.dies_when = value;
        self.changed();
    }

    #[func]
    fn set_memory(&mut self, value: i32) {
        if self.accepts("memory", value, Memory::from_repr) {
            self.memory = value;
            self.changed();
        }
    }

    #[func]
    fn set_restore_mode(&mut self, value: i32) {
        if self.accepts("restore_mode", value, RestoreMode::from_repr) {
            self.restore_mode = value;
            self.changed();
        }
    }

    #[func]
    fn set_recreate(&mut self, value: i32) {
        if self.accepts("recreate", value, Recreate::from_repr) {
            self.recreate = value;
            self.changed();
        }
    }

    #[func]
    fn set_runtime_actor_mode(&mut self, value: i32) {
        if self.accepts("runtime_actor_mode", value, RuntimeMode::from_repr) {
            self.runtime_actor_mode = value;
            self.changed();
        }
    }

    #[func]
    fn set_tracked_properties(&mut self, value: PackedStringArray) {
        self.tracked_properties = value;
        self.changed();
    }

    #[func]
    fn set_ignored_properties(&mut self, value: PackedStringArray) {
        self.ignored_properties = value;
        self.changed();
    }

    #[func]
    fn set_persistent_properties(&mut self, value: PackedStringArray) {
        self.persistent_properties = value;
        self.changed();
    }

    #[func]
    fn set_refilled_properties(&mut self, value: PackedStringArray) {
        self.refilled_properties = value;
        self.changed();
    }

    #[func]
    fn set_facing_node(&mut self, value: NodePath) {
        self.facing_node = value;
        self.changed();
    }

    #[func]
    fn set_after_restore(&mut self, value: PackedStringArray) {
        self.after_restore = value;
        self.changed();
    }

    #[func]
    fn set_is_player(&mut self, value: bool) {
        self.is_player = value;
        self.changed();
    }

    #[func]
    fn set_death_seconds(&mut self, value: f64) {
        if value.is_finite() && value >= 0.0 {
            self.death_seconds = value;
            self.changed();
        } else {
            engine::error(format!(
                "death_seconds can't be {value}. Give it zero or more seconds."
            ));
        }
    }

    #[func]
    fn set_dropped_properties(&mut self, value: PackedStringArray) {
        self.dropped_properties = value;
        self.changed();
    }

    #[func]
    fn set_drop_scene(&mut self, value: GString) {
        self.drop_scene = value;
        self.changed();
    }

    #[func]
    fn set_origin(&mut self, value: i32) {
        if self.accepts("origin", value, Origin::from_repr) {
            self.origin = value;
            self.changed();
        }
    }

    #[func]
    fn set_capture_timing(&mut self, value: i32) {
        if self.accepts("capture_timing", value, CaptureTiming::from_repr) {
            self.capture_timing = value;
            self.changed();
        }
    }

    #[func]
    fn set_reset_priority(&mut self, value: i32) {
        self.reset_priority = value;
        self.changed();
    }

    #[func]
    fn _get_preset_edits(&self) -> VarDictionary {
        self.edits_since_preset()
    }

    #[func]
    fn _set_preset_edits(&mut self, edits: VarDictionary) {
        for (name, value) in edits.iter_shared() {
            self.base_mut().set(&name.to_string(), &value);
        }
    }
}
