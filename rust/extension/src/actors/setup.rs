//! A component's settings, shared by all the actors that have the same.

use std::rc::{Rc, Weak};

use engine::shared;
use godot::prelude::*;
use wsrf_core::tag::Tag;
use wsrf_core::world::{Memory, Persistence, Policy, Recreate, RuntimeMode};

use crate::snapshot::{PathLists, Reach};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum RestoreMode {
    #[default]
    AutomaticThenScript,
    Automatic,
    Script,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Auto,
    Placed,
    Runtime,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CaptureTiming {
    #[default]
    Deferred,
    Immediate,
    Manual,
}

/// A `StateComponent`'s properties, but for its preset and ID.
#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub regions: PackedStringArray,
    pub reasons: PackedStringArray,
    pub persistence: Persistence,
    pub consumed_when: GString,
    pub memory: Memory,
    pub restore_mode: RestoreMode,
    pub recreate: Recreate,
    pub runtime_mode: RuntimeMode,
    pub paths: PathLists,
    pub after_restore: PackedStringArray,
    pub is_player: bool,
    pub origin: Origin,
    pub capture_timing: CaptureTiming,
    pub priority: i32,
}

pub struct Setup {
    pub settings: Settings,
    /// From the nearest `WSRFRegion`.
    pub inherited_regions: PackedStringArray,
    pub policy: Policy,
}

shared!(fn recent() -> Vec<Weak<Setup>>);

impl Setup {
    pub fn shared(
        settings: Settings,
        inherited_regions: PackedStringArray,
        spawned: bool,
    ) -> Rc<Setup> {
        const REMEMBERED: usize = 16;
        let is_wanted = |setup: &Rc<Setup>| {
            setup.policy.spawned == spawned
                && setup.settings == settings
                && setup.inherited_regions == inherited_regions
        };
        if let Some(known) = recent(|recent| {
            recent
                .iter()
                .rev()
                .filter_map(Weak::upgrade)
                .find(is_wanted)
        }) {
            return known;
        }
        let own_regions = tags(&settings.regions);
        let policy = Policy {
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
        };
        let setup = Rc::new(Setup {
            settings,
            inherited_regions,
            policy,
        });
        recent(|recent| {
            recent.drain(..recent.len().saturating_sub(REMEMBERED - 1));
            recent.push(Rc::downgrade(&setup));
        });
        setup
    }

    /// A spawned actor that resets only sweep away is never compared with anything.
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

fn tags(names: &PackedStringArray) -> Vec<Tag> {
    let tags = names
        .as_slice()
        .iter()
        .map(|name| Tag::new(&name.to_string()));
    tags.filter(|tag| !tag.is_empty()).collect()
}

pub fn names(tags: &[Tag]) -> PackedStringArray {
    tags.iter().map(|tag| GString::from(tag.as_str())).collect()
}
