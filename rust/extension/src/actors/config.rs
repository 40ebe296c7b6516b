//! A component's settings, shared by all the actors that have the same.

use std::rc::{Rc, Weak};

use godot::prelude::*;
use strum::FromRepr;
use wsrf_core::tag::Tag;
use wsrf_core::world::{Memory, Persistence, Policy, PolicyEdits, Recreate, RuntimeMode};

use super::cache::recent_configs;
use crate::snapshot::{PathLists, Reach};

#[derive(Clone, Copy, Default, PartialEq, FromRepr)]
#[repr(i32)]
pub enum RestoreMode {
    #[default]
    AutomaticThenScript = 0,
    Automatic = 1,
    Script = 2,
}

#[derive(Clone, Copy, Default, PartialEq, FromRepr)]
#[repr(i32)]
pub enum Origin {
    #[default]
    Auto = 0,
    Placed = 1,
    Runtime = 2,
}

#[derive(Clone, Copy, Default, PartialEq, FromRepr)]
#[repr(i32)]
pub enum CaptureTiming {
    #[default]
    Deferred = 0,
    Immediate = 1,
    Manual = 2,
}

/// A `StateComponent`'s properties, but for its preset and ID.
#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub regions: PackedStringArray,
    pub reasons: PackedStringArray,
    pub persistence: Persistence,
    pub consumed_when: GString,
    pub consumed_tag: GString,
    pub dies_when: GString,
    pub memory: Memory,
    pub restore_mode: RestoreMode,
    pub recreate: Recreate,
    pub runtime_mode: RuntimeMode,
    pub paths: PathLists,
    pub after_restore: PackedStringArray,
    pub is_player: bool,
    pub facing_node: NodePath,
    pub death_seconds: f64,
    pub drop_scene: GString,
    pub origin: Origin,
    pub capture_timing: CaptureTiming,
    pub priority: i32,
}

pub struct ActorConfig {
    pub settings: Settings,
    /// The tags of the nearest `WSRFRegion`.
    pub inherited_regions: PackedStringArray,
    pub policy: Rc<Policy>,
}

impl Settings {
    /// These settings, with the regions, reasons and persistence of `edits` or else of `authored`.
    pub fn edited(&self, authored: &Settings, edits: &PolicyEdits) -> Settings {
        Settings {
            regions: edits
                .regions
                .as_deref()
                .map_or_else(|| authored.regions.clone(), names),
            reasons: edits
                .reasons
                .as_deref()
                .map_or_else(|| authored.reasons.clone(), names),
            persistence: edits.persistence.unwrap_or(authored.persistence),
            ..self.clone()
        }
    }
}

impl ActorConfig {
    /// Gives the configuration of a recent actor if that is equal, which saves memory.
    pub fn shared(
        settings: Settings,
        inherited_regions: PackedStringArray,
        spawned: bool,
    ) -> Rc<ActorConfig> {
        const REMEMBERED: usize = 16;
        let is_wanted = |config: &Rc<ActorConfig>| {
            config.policy.spawned == spawned
                && config.settings == settings
                && config.inherited_regions == inherited_regions
        };
        if let Some(known) = recent_configs(|recent| {
            recent
                .iter()
                .rev()
                .filter_map(Weak::upgrade)
                .find(is_wanted)
        }) {
            return known;
        }
        let own_regions = tags(&settings.regions);
        let policy = Rc::new(Policy {
            regions: if own_regions.is_empty() {
                tags(&inherited_regions)
            } else {
                own_regions
            },
            reasons: tags(&settings.reasons),
            persistence: settings.persistence,
            memory: settings.memory,
            runtime_mode: settings.runtime_mode,
            spawned,
            is_player: settings.is_player,
            priority: settings.priority,
            consumed_tag: tag(&settings.consumed_tag),
        });
        let config = Rc::new(ActorConfig {
            settings,
            inherited_regions,
            policy,
        });
        recent_configs(|recent| {
            recent.drain(..recent.len().saturating_sub(REMEMBERED - 1));
            recent.push(Rc::downgrade(&config));
        });
        config
    }

    /// A spawned actor that resets only remove is never compared with anything.
    pub fn needs_baseline(&self) -> bool {
        !self.policy.spawned
            || self.policy.outlives_its_world()
            || self.policy.runtime_mode == RuntimeMode::Restore
    }

    pub fn reach(&self, ready: bool) -> Reach<'_> {
        let mode = self.settings.restore_mode;
        Reach::Actor {
            automatic: mode != RestoreMode::Script,
            hooks: ready && mode != RestoreMode::Automatic,
            ready,
            paths: &self.settings.paths,
        }
    }
}

/// A blank name is no tag.
pub fn tag(name: &GString) -> Option<Tag> {
    Some(Tag::new(&name.to_string())).filter(|tag| !tag.is_empty())
}

pub fn tags(names: &PackedStringArray) -> Vec<Tag> {
    names.as_slice().iter().filter_map(tag).collect()
}

pub fn names(tags: &[Tag]) -> PackedStringArray {
    tags.iter().map(|tag| GString::from(tag.as_str())).collect()
}
