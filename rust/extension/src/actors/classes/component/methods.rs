//! A component's methods.

use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::world::Preset;

use super::StateComponent;
use crate::actors::actor::{Actor, Life};
use crate::actors::classes::choices::Choice;
use crate::actors::classes::policy::{self, PolicyResource};
use crate::actors::registry::{self, registry};
use crate::actors::{baseline, consumption};
use crate::snapshot;

#[godot_api(secondary)]
impl StateComponent {
    /// Writes the values of one of the `PRESET_*` constants. They stay editable.
    #[func]
    pub fn apply_behavior_preset(&mut self, preset: i32) {
        self.behavior_preset = Preset::accept(
            preset,
            self.behavior_preset,
            "behavior_preset",
            &self.base(),
        );
        if let Some(preset) = Preset::checked(preset) {
            self.take_settings(self.with_preset(preset));
        }
        if !engine::is_playing() {
            self.base_mut().notify_property_list_changed();
        }
    }

    /// A copy of the set-up from [member reset_reasons] to [member is_player].
    #[func(gd_self)]
    fn get_reset_policy(this: Gd<Self>) -> Gd<PolicyResource> {
        let policy = PolicyResource::new_gd();
        policy::copy(&this.upcast(), &mut policy.clone().upcast());
        policy
    }

    /// Takes over the values of `policy`.
    #[func(gd_self)]
    fn set_reset_policy(this: Gd<Self>, policy: Option<Gd<PolicyResource>>) {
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
        Self::actor_for(&this, "recapture_initial_state")
            .inspect(|actor| baseline::recapture(actor));
    }

    /// Whether WSRF looks after the actor. It does from the moment when the component enters the tree.
    #[func(gd_self)]
    fn is_registered(this: Gd<Self>) -> bool {
        Self::actor(&this).is_some()
    }

    /// The component's parent.
    #[func]
    fn get_actor(&self) -> Option<Gd<Node>> {
        self.base().get_parent()
    }

    /// Consumes a one shot: resets leave it alone from now on, and all of it is remembered.
    #[func(gd_self)]
    fn mark_consumed(this: Gd<Self>) {
        Self::actor_for(&this, "mark_consumed").inspect(|actor| actor.consumed.set(true));
    }

    /// Whether the actor is a consumed one shot. It is right in the actor's `_ready` already.
    #[func(gd_self)]
    fn is_consumed(this: Gd<Self>) -> bool {
        Self::actor(&this).is_some_and(|actor| match actor.life.get() {
            Life::Live => consumption::check(&actor),
            _ => {
                actor.consumed.get()
                    || registry(|registry| {
                        registry
                            .ledger
                            .preview(&actor.id, &actor.setup().policy)
                            .record
                            .consumed
                    })
            }
        })
    }

    /// The tracked, ignored and persistent paths that lead nowhere.
    #[func]
    pub fn get_broken_paths(&self) -> PackedStringArray {
        let broken = self
            .get_actor()
            .map(|actor| snapshot::broken_paths(&actor, &self.settings().paths));
        broken.iter().flatten().map(GString::from).collect()
    }
}

impl StateComponent {
    fn actor(this: &Gd<Self>) -> Option<Rc<Actor>> {
        let has_entered = this.bind().has_entered;
        has_entered
            .then(|| registry::of_component(this.instance_id()))?
            .filter(|actor| actor.is_registered())
    }

    fn actor_for(this: &Gd<Self>, method: &str) -> Option<Rc<Actor>> {
        let actor = Self::actor(this);
        if actor.is_none() {
            let path = engine::describe(&this.clone().upcast());
            engine::error(format!(
                "{method} was called on {path}, which is not registered. Add its actor to the tree first."
            ));
        }
        actor
    }
}
