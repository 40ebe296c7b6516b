//! Between a component's properties and the settings that its actor works with.

use engine::ffi::string_lists;
use godot::prelude::*;
use wsrf_core::world::{Preset, ScopedId};

use super::StateComponent;
use crate::actors::classes::choices::Choice;
use crate::actors::setup::{Origin, Settings};
use crate::actors::{identity, registry};
use crate::snapshot::PathLists;

impl StateComponent {
    pub fn settings(&self) -> Settings {
        Settings {
            regions: self.regions.clone(),
            reasons: self.reset_reasons.clone(),
            persistence: Choice::of(self.persistence),
            consumed_when: self.consumed_when.clone(),
            memory: Choice::of(self.memory),
            restore_mode: Choice::of(self.restore_mode),
            recreate: Choice::of(self.recreate),
            runtime_mode: Choice::of(self.runtime_actor_mode),
            paths: PathLists {
                tracked: self.tracked_properties.clone(),
                ignored: self.ignored_properties.clone(),
                persistent: self.persistent_properties.clone(),
            },
            after_restore: self.after_restore.clone(),
            is_player: self.is_player,
            origin: Choice::of(self.origin),
            capture_timing: Choice::of(self.capture_timing),
            priority: self.reset_priority,
        }
    }

    pub fn take_settings(&mut self, settings: Settings) {
        self.regions = settings.regions;
        self.reset_reasons = settings.reasons;
        self.persistence = settings.persistence.number();
        self.consumed_when = settings.consumed_when;
        self.memory = settings.memory.number();
        self.restore_mode = settings.restore_mode.number();
        self.recreate = settings.recreate.number();
        self.runtime_actor_mode = settings.runtime_mode.number();
        self.tracked_properties = settings.paths.tracked;
        self.ignored_properties = settings.paths.ignored;
        self.persistent_properties = settings.paths.persistent;
        self.after_restore = settings.after_restore;
        self.is_player = settings.is_player;
        self.origin = settings.origin.number();
        self.capture_timing = settings.capture_timing.number();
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
                ("persistence", settings.persistence.number().to_variant()),
                ("memory", settings.memory.number().to_variant()),
                ("recreate", settings.recreate.number().to_variant()),
                ("origin", settings.origin.number().to_variant()),
                ("is_player", settings.is_player.to_variant()),
            ]
        };
        let pairs = written(self.settings())
            .into_iter()
            .zip(written(self.with_preset(Preset::of(self.behavior_preset))));
        let mut edits = VarDictionary::new();
        pairs
            .filter(|(own, preset)| own != preset)
            .for_each(|((name, value), _)| edits.set(name, &value));
        edits
    }

    pub(super) fn changed(&mut self) {
        if !self.has_entered {
            return;
        }
        if !engine::is_playing() {
            self.base_mut().update_configuration_warnings();
        } else if let Some(actor) = registry::of_component(self.node().instance_id()) {
            actor.reconfigure(self.settings(), actor.setup().inherited_regions.clone());
        }
    }

    pub(super) fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    pub(super) fn identity(&self) -> Option<ScopedId> {
        if self.has_entered && engine::is_playing() {
            let actor = registry::of_component(self.node().instance_id());
            return actor
                .filter(|actor| actor.is_registered())
                .map(|actor| actor.id.clone());
        }
        (!engine::is_playing()).then(|| self.authored_id())?
    }

    /// Its ID as its scene gives it, with no game running.
    pub fn authored_id(&self) -> Option<ScopedId> {
        identity::authored_id(&self.node(), &self.stable_id.to_string())
            .filter(|_| !self.stable_id.is_empty())
    }
}
