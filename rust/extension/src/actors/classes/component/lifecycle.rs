//! What the engine tells a component.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use wsrf_core::world::Persistence;

use super::StateComponent;

use crate::actors::player::facing;
use crate::actors::{arrival, conditions, departure, entry, unsettled, whereabouts};
use crate::project::markers::{self, MarkerKind};

#[godot_api]
impl INode for StateComponent {
    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as N;
        match what {
            N::PARENTED => {
                markers::follow(MarkerKind::Actor, &self.base(), what);
                if godot::init::is_main_thread() && engine::is_playing() {
                    unsettled::note_made(self.base().instance_id());
                }
            }
            N::UNPARENTED => markers::follow(MarkerKind::Actor, &self.base(), what),
            N::ENTER_TREE => {
                self.has_entered = true;
                let component = self.describe();
                self.in_game(|id| {
                    conditions::entering(id);
                    entry::entered(component);
                    whereabouts::entering(id);
                });
            }
            N::EXIT_TREE => self.in_game(|id| {
                conditions::exiting(id);
                departure::exiting(id);
            }),
            N::INTERNAL_PHYSICS_PROCESS => self.in_game(|_| arrival::guard_physics_step()),
            N::PREDELETE if self.has_entered => self.in_game(freed),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_unused = ["consumed_when", "consumed_tag"]
            .iter()
            .any(|name| property.property_name == *name)
            && self.persistence != Persistence::OneShot as i32;
        if is_unused {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = Vec::new();
        let node = self.node();
        if node.get_owner().is_none() {
            warnings.push("A StateComponent makes its parent an actor. Put it under an enemy, a pickup or a prop.".to_owned());
        } else if node
            .get_parent()
            .is_some_and(|actor| markers::all(MarkerKind::Actor, actor.instance_id()).len() > 1)
        {
            warnings
                .push("The actor has more than one StateComponent. Remove all but one.".to_owned());
        }
        if facing::is_broken(&node, &self.facing_node) {
            warnings.push("Facing Node must be a 2D or 3D node under the actor.".to_owned());
        }
        if !self.is_player && !self.refilled_properties.is_empty() {
            warnings.push(
                "Only a player is refilled. Switch on Is Player, or clear Refilled Properties."
                    .to_owned(),
            );
        }
        let broken = self.get_broken_paths();
        warnings.extend(
            broken
                .as_slice()
                .iter()
                .map(|path| format!("The actor has no \"{path}\".")),
        );
        warnings.iter().map(GString::from).collect()
    }
}

impl StateComponent {
    pub fn describe(&self) -> entry::Component {
        entry::Component {
            id: self.base().instance_id(),
            settings: self.settings(),
            stable_id: self.stable_id.chars().iter().collect(),
            is_internal: self.is_internal,
        }
    }

    /// Runs `work` unless this is the editor. Game code that it runs may call this component.
    fn in_game(&mut self, work: impl FnOnce(InstanceId)) {
        if engine::is_playing() {
            let reentry = self.base_mut();
            work(reentry.instance_id());
        }
    }
}

/// A game may free a level on the thread that loaded it.
fn freed(component: InstanceId) {
    #[cfg(feature = "threads")]
    if !godot::init::is_main_thread() {
        let on_main_thread =
            Callable::from_sync_fn("wsrf_freed", move |_| departure::freed(component));
        return on_main_thread.call_deferred(&[]);
    }
    departure::freed(component);
}
