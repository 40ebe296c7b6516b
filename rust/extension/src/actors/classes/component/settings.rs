//! Converts between a component's properties and the settings that its actor works with.

use std::rc::Rc;

use engine::ffi::string_lists;
use engine::quirks::is_auto_name;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use wsrf_core::world::{Memory, Persistence, Preset, Recreate, RuntimeMode, ScopedId};

use super::StateComponent;

use crate::actors::actor::Actor;
use crate::actors::config::{CaptureTiming, Origin, RestoreMode, Settings};
use crate::actors::{identity, registry};
use crate::project::markers;
use crate::snapshot::PathLists;

impl StateComponent {
    /// Gives a node a new component, unless it has one or was freed.
    pub fn add_to(
        node: &Gd<Node>,
        settings: Option<Settings>,
        name: &StringName,
        is_internal: bool,
    ) {
        if !node.is_instance_valid() || markers::is_actor(node) {
            return;
        }
        let mut component = Self::new_alloc();
        if let Some(settings) = settings {
            component.bind_mut().take_settings(settings);
        }
        component.bind_mut().is_internal = is_internal;
        if !name.is_empty() && !is_auto_name(name) {
            component.set_name(name);
        }
        let mode = if is_internal {
            InternalMode::BACK
        } else {
            InternalMode::DISABLED
        };
        node.clone().add_child_ex(&component).internal(mode).done();
    }

    pub fn settings(&self) -> Settings {
        Settings {
            regions: self.regions.clone(),
            reasons: self.reset_reasons.clone(),
            persistence: Persistence::from_repr(self.persistence).unwrap_or_default(),
            consumed_when: self.consumed_when.clone(),
            consumed_tag: self.consumed_tag.clone(),
            dies_when: self.dies_when.clone(),
            memory: Memory::from_repr(self.memory).unwrap_or_default(),
            restore_mode: RestoreMode::from_repr(self.restore_mode).unwrap_or_default(),
            recreate: Recreate::from_repr(self.recreate).unwrap_or_default(),
            runtime_mode: RuntimeMode::from_repr(self.runtime_actor_mode).unwrap_or_default(),
            paths: PathLists {
                tracked: self.tracked_properties.clone(),
                ignored: self.ignored_properties.clone(),
                persistent: self.persistent_properties.clone(),
                refilled: self.refilled_properties.clone(),
                dropped: self.dropped_properties.clone(),
            },
            after_restore: self.after_restore.clone(),
            is_player: self.is_player,
            facing_node: self.facing_node.clone(),
            death_seconds: self.death_seconds,
            drop_scene: self.drop_scene.clone(),
            origin: Origin::from_repr(self.origin).unwrap_or_default(),
            capture_timing: CaptureTiming::from_repr(self.capture_timing).unwrap_or_default(),
            priority: self.reset_priority,
        }
    }

    pub fn take_settings(&mut self, settings: Settings) {
        self.regions = settings.regions;
        self.reset_reasons = settings.reasons;
        self.persistence = settings.persistence as i32;
        self.consumed_when = settings.consumed_when;
        self.consumed_tag = settings.consumed_tag;
        self.dies_when = settings.dies_when;
        self.memory = settings.memory as i32;
        self.restore_mode = settings.restore_mode as i32;
        self.recreate = settings.recreate as i32;
        self.runtime_actor_mode = settings.runtime_mode as i32;
        self.tracked_properties = settings.paths.tracked;
        self.ignored_properties = settings.paths.ignored;
        self.persistent_properties = settings.paths.persistent;
        self.refilled_properties = settings.paths.refilled;
        self.facing_node = settings.facing_node;
        self.after_restore = settings.after_restore;
        self.is_player = settings.is_player;
        self.death_seconds = settings.death_seconds;
        self.dropped_properties = settings.paths.dropped;
        self.drop_scene = settings.drop_scene;
        self.origin = settings.origin as i32;
        self.capture_timing = settings.capture_timing as i32;
        self.reset_priority = settings.priority;
        self.changed();
    }

    /// Its settings as they are once `preset` has written its values.
    pub(super) fn with_preset(&self, preset: Preset) -> Settings {
        let Some(values) = preset.values() else {
            return self.settings();
        };
        Settings {
            reasons: string_lists::list(values.reasons),
            persistence: values.persistence,
            memory: values.memory,
            recreate: values.recreate,
            origin: if values.always_spawned {
                Origin::Runtime
            } else {
                Origin::Auto
            },
            is_player: values.is_player,
            ..self.settings()
        }
    }

    pub(super) fn edits_since_preset(&self) -> VarDictionary {
        let written = |settings: Settings| {
            [
                ("reset_reasons", settings.reasons.to_variant()),
                ("persistence", Variant::from(settings.persistence as i32)),
                ("memory", Variant::from(settings.memory as i32)),
                ("recreate", Variant::from(settings.recreate as i32)),
                ("origin", Variant::from(settings.origin as i32)),
                ("is_player", settings.is_player.to_variant()),
            ]
        };
        let pairs = written(self.settings()).into_iter().zip(written(
            self.with_preset(Preset::from_repr(self.behavior_preset).unwrap_or_default()),
        ));
        let mut edits = VarDictionary::new();
        for ((name, value), _) in pairs.filter(|(own, preset)| own != preset) {
            edits.set(name, &value);
        }
        edits
    }

    pub(super) fn changed(&mut self) {
        if !self.has_entered {
            return;
        }
        if !engine::is_playing() {
            return self.base_mut().update_configuration_warnings();
        }
        // Outside the tree any thread may set a property. The actor reads it when it enters again.
        if !godot::init::is_main_thread() && !self.base().is_inside_tree() {
            return;
        }
        if let Some(actor) = self.known_actor("A setter of StateComponent") {
            actor.reconfigure(self.settings(), actor.config().inherited_regions.clone());
        }
    }

    /// Whether a change must be refused, since another thread asks for it in play. That prints an error.
    pub(super) fn refuses_thread(&self, call: &str) -> bool {
        self.has_entered && self.base().is_inside_tree() && engine::is_off_main_thread(call)
    }

    /// The component's actor, registered or not. `call` names the caller in the error that another
    /// thread gets.
    pub(super) fn known_actor(&self, call: &str) -> Option<Rc<Actor>> {
        let may_ask = self.has_entered && !engine::is_off_main_thread(call);
        may_ask.then(|| registry::of_component(self.base().instance_id()))?
    }

    pub(super) fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    pub(super) fn identity(&self) -> Option<ScopedId> {
        if !engine::is_playing() {
            return self.authored_id();
        }
        let actor = self.known_actor("StateComponent.get_scoped_id")?;
        actor.is_registered().then(|| actor.id.clone())
    }

    /// Its ID as its scene gives it, with no game running.
    pub fn authored_id(&self) -> Option<ScopedId> {
        identity::authored_id(&self.node(), &self.stable_id.to_string())
            .filter(|_| !self.stable_id.is_empty())
    }
}
