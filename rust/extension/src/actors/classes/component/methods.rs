//! A component's methods.

use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::world::Preset;

use super::StateComponent;
use crate::actors::actor::Actor;

use crate::actors::classes::policy::{self, PolicyResource};

use crate::actors::{baseline, consumption};
use crate::snapshot;

#[godot_api(secondary)]
impl StateComponent {
    /// Writes the values of one of the `PRESET_*` constants. They stay editable.
    #[func]
    pub fn apply_behavior_preset(&mut self, preset: i32) {
        if self.refuses_thread("StateComponent.apply_behavior_preset") {
            return;
        }
        if self.accepts("behavior_preset", preset, Preset::from_repr) {
            self.behavior_preset = preset;
            self.take_settings(self.with_preset(Preset::from_repr(preset).unwrap_or_default()));
        }
        if !engine::is_playing() {
            self.base_mut().notify_property_list_changed();
        }
    }

    /// A copy of the set-up from [member reset_reasons] to [member is_player], and [member dropped_properties].
    #[func(gd_self)]
    fn get_reset_policy(this: Gd<Self>) -> Gd<PolicyResource> {
        let policy = PolicyResource::new_gd();
        policy::copy(&this.upcast(), &mut policy.clone().upcast());
        policy
    }

    /// Takes over the values of `policy`.
    #[func(gd_self)]
    fn set_reset_policy(this: Gd<Self>, policy: Option<Gd<PolicyResource>>) {
        if this
            .bind()
            .refuses_thread("StateComponent.set_reset_policy")
        {
            return;
        }
        match policy {
            Some(policy) => policy::copy(&policy.upcast(), &mut this.upcast()),
            None => engine::error(format!(
                "set_reset_policy of {} got null. Pass a WSRFResetPolicy.",
                engine::describe(&this.upcast())
            )),
        }
    }

    /// Sets [member regions]. A change in play is remembered and saved.
    #[func]
    fn set_region_membership(&mut self, regions: PackedStringArray) {
        self.set_regions(regions);
    }

    /// Makes the actor's present state the one that resets return it to. That is remembered and saved.
    #[func(gd_self)]
    fn recapture_initial_state(this: Gd<Self>) {
        if let Some(actor) = Self::required_actor(&this, "StateComponent.recapture_initial_state") {
            baseline::recapture(&actor);
        }
    }

    /// Whether WSRF looks after the actor. It does from the moment when the component enters the tree.
    #[func(gd_self)]
    fn is_registered(this: Gd<Self>) -> bool {
        Self::actor(&this, "StateComponent.is_registered").is_some()
    }

    /// The component's parent.
    #[func]
    fn get_actor(&self) -> Option<Gd<Node>> {
        self.base().get_parent()
    }

    /// Consumes a one shot: resets leave it alone from now on, and all of it is remembered.
    #[func(gd_self)]
    fn mark_consumed(this: Gd<Self>) {
        // An actor in a thread group calls this from its own `_process`.
        if !godot::init::is_main_thread() {
            this.upcast::<Object>().call_deferred("mark_consumed", &[]);
        } else if let Some(actor) = Self::required_actor(&this, "StateComponent.mark_consumed") {
            actor.consume();
        }
    }

    /// Whether the actor is a consumed one shot. It is right in the actor's `_ready` already.
    #[func(gd_self)]
    fn is_consumed(this: Gd<Self>) -> bool {
        Self::actor(&this, "StateComponent.is_consumed").is_some_and(|actor| {
            consumption::catch_up(&actor);
            actor.is_consumed()
        })
    }

    /// The tracked, ignored, persistent, refilled and dropped paths that lead nowhere in the actor.
    #[func]
    pub fn get_broken_paths(&self) -> PackedStringArray {
        if engine::is_off_main_thread("StateComponent.get_broken_paths") {
            return PackedStringArray::new();
        }
        let broken = self
            .get_actor()
            .map(|actor| snapshot::broken_paths(&actor, &self.settings().paths));
        broken.iter().flatten().map(GString::from).collect()
    }
}

impl StateComponent {
    fn actor(this: &Gd<Self>, call: &str) -> Option<Rc<Actor>> {
        this.bind()
            .known_actor(call)
            .filter(|actor| actor.is_registered())
    }

    fn required_actor(this: &Gd<Self>, call: &str) -> Option<Rc<Actor>> {
        if engine::is_off_main_thread(call) {
            return None;
        }
        let actor = Self::actor(this, call);
        if actor.is_none() {
            let path = engine::describe(&this.clone().upcast());
            engine::error(format!(
                "{call} was called on {path}, which is not registered. Add its actor to the tree first."
            ));
        }
        actor
    }
}
