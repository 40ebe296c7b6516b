//! A site's values come in seven groups. A preset fills them, and a linked profile decides each
//! group that the site does not override.
//!
//! Scenes store the enums of this module as numbers, so those numbers never change.

use strum::FromRepr;

use super::{Action, SiteState};

/// A set-up is all that a profile can hold, except for assets. The default is the Bonfire preset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub activation: Activation,
    pub rest: Rest,
    pub actions: Vec<Action>,
    pub travel: Travel,
    pub respawn: Respawn,
    pub save: Save,
    pub presentation: Presentation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activation {
    pub discovery_mode: DiscoveryMode,
    pub activation_mode: ActivationMode,
    pub built_in_interaction: bool,
    pub rest_on_first_activation: bool,
    pub open_menu_after_activation: bool,
    pub checkpoint_on_return: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rest {
    pub can_rest: bool,
    pub reset_on_rest: bool,
    pub rest_transition: Transition,
    pub abort_on_reset_failure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Travel {
    pub is_travel_origin: bool,
    pub is_travel_destination: bool,
    pub travel_sets_checkpoint: bool,
    pub reset_on_travel: bool,
    pub travel_transition: Transition,
}

impl Travel {
    /// Tells whether a travel to the site resets its region.
    pub fn resets(self) -> bool {
        self.is_travel_destination && self.reset_on_travel
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Respawn {
    pub is_respawn_point: bool,
    pub reset_on_respawn: bool,
    pub roll_back_on_respawn: bool,
    pub respawn_transition: Transition,
}

impl Respawn {
    /// Tells whether a respawn at the site resets its region.
    pub fn resets(self) -> bool {
        self.is_respawn_point && self.reset_on_respawn && !self.roll_back_on_respawn
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Save {
    pub save_enabled: bool,
    pub save_on_activation: bool,
    pub save_on_rest: bool,
    pub save_on_travel: bool,
    pub save_on_respawn: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Presentation {
    pub discovery_message: String,
    pub activation_message: String,
    pub show_messages: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i64)]
pub enum DiscoveryMode {
    #[default]
    Proximity = 0,
    Manual = 1,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i64)]
pub enum ActivationMode {
    #[default]
    Interaction = 0,
    Manual = 1,
    Proximity = 2,
}

/// A transition says how long an operation waits for the game's fade. The numbers are those of
/// `RestSite.TRANSITION_*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i64)]
pub enum Transition {
    Immediate = 0,
    #[default]
    NextFrame = 1,
    Manual = 2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i64)]
pub enum Preset {
    #[default]
    Bonfire = 0,
    Checkpoint = 1,
    SavePoint = 2,
    Waypoint = 3,
    Sanctuary = 4,
}

/// The number is the group's flag in [`Overrides`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Activation = 1,
    Rest = 2,
    Actions = 4,
    Travel = 8,
    Respawn = 16,
    Save = 32,
    Presentation = 64,
}

/// A site uses its own values for the groups whose flags are set, although it has a profile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides(pub i64);

impl Overrides {
    /// Returns the site's own value if it overrides the group, and otherwise the profile's.
    pub fn pick<T>(self, group: Group, own: T, linked: T) -> T {
        if self.inherits(group) { linked } else { own }
    }

    pub fn inherits(self, group: Group) -> bool {
        self.0 & group as i64 == 0
    }
}

impl Setup {
    /// Returns the set-up of a site that has these values and is linked to `profile`.
    pub fn linked_to(self, profile: Setup, overrides: Overrides) -> Setup {
        Setup {
            activation: overrides.pick(Group::Activation, self.activation, profile.activation),
            rest: overrides.pick(Group::Rest, self.rest, profile.rest),
            actions: overrides.pick(Group::Actions, self.actions, profile.actions),
            travel: overrides.pick(Group::Travel, self.travel, profile.travel),
            respawn: overrides.pick(Group::Respawn, self.respawn, profile.respawn),
            save: overrides.pick(Group::Save, self.save, profile.save),
            presentation: overrides.pick(
                Group::Presentation,
                self.presentation,
                profile.presentation,
            ),
        }
    }

    /// Tells whether interacting with the site would do anything, so that it should show a prompt.
    pub fn invites(&self, state: SiteState) -> bool {
        let activation = self.activation;
        activation.built_in_interaction
            && match state {
                SiteState::Activated => !self.actions.is_empty() || activation.checkpoint_on_return,
                _ => activation.activation_mode == ActivationMode::Interaction,
            }
    }

    /// Tells whether the property of this name has any effect, given the other values.
    pub fn uses(&self, name: &str) -> bool {
        let (rests, travel, respawn) = (self.rest.can_rest, self.travel, self.respawn);
        let saves = self.save.save_enabled;
        match name {
            "rest_on_first_activation" | "reset_on_rest" | "rest_transition" => rests,
            "abort_on_reset_failure" => rests && self.rest.reset_on_rest,
            "travel_sets_checkpoint" => travel.is_travel_destination && respawn.is_respawn_point,
            "reset_on_travel" | "travel_transition" => travel.is_travel_destination,
            "checkpoint_on_return" | "roll_back_on_respawn" | "respawn_transition" => {
                respawn.is_respawn_point
            }
            "reset_on_respawn" => respawn.is_respawn_point && !respawn.roll_back_on_respawn,
            "save_on_activation" => saves,
            "save_on_rest" => saves && rests,
            "save_on_travel" => saves && travel.is_travel_destination,
            "save_on_respawn" => saves && respawn.is_respawn_point,
            "discovery_message" | "activation_message" => self.presentation.show_messages,
            _ => true,
        }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            activation: Activation {
                discovery_mode: DiscoveryMode::Proximity,
                activation_mode: ActivationMode::Interaction,
                built_in_interaction: true,
                rest_on_first_activation: false,
                open_menu_after_activation: false,
                checkpoint_on_return: false,
            },
            rest: Rest {
                can_rest: true,
                reset_on_rest: true,
                rest_transition: Transition::NextFrame,
                abort_on_reset_failure: false,
            },
            actions: vec![Action::rest(), Action::fast_travel(), Action::leave()],
            travel: Travel {
                is_travel_origin: true,
                is_travel_destination: true,
                travel_sets_checkpoint: true,
                reset_on_travel: false,
                travel_transition: Transition::NextFrame,
            },
            respawn: Respawn {
                is_respawn_point: true,
                reset_on_respawn: true,
                roll_back_on_respawn: false,
                respawn_transition: Transition::NextFrame,
            },
            save: Save {
                save_enabled: true,
                save_on_activation: true,
                save_on_rest: true,
                save_on_travel: true,
                save_on_respawn: false,
            },
            presentation: Presentation {
                discovery_message: "{name} discovered".into(),
                activation_message: "{name} activated".into(),
                show_messages: true,
            },
        }
    }
}

impl Preset {
    pub fn setup(self) -> Setup {
        let mut setup = Setup::default();
        let travels = !matches!(self, Self::Checkpoint | Self::SavePoint);
        setup.travel.is_travel_origin = travels;
        setup.travel.is_travel_destination = travels;
        setup.rest.can_rest = matches!(self, Self::Bonfire | Self::Sanctuary);
        match self {
            Self::Bonfire => {}
            Self::Checkpoint => {
                setup.activation.activation_mode = ActivationMode::Proximity;
                setup.activation.checkpoint_on_return = true;
                setup.activation.built_in_interaction = false;
                setup.actions.clear();
            }
            Self::SavePoint => setup.actions = vec![Action::save(), Action::leave()],
            Self::Waypoint => {
                setup.respawn.is_respawn_point = false;
                setup.actions = vec![Action::fast_travel(), Action::leave()];
            }
            Self::Sanctuary => {
                setup.rest.reset_on_rest = false;
                setup.actions.insert(2, Action::save());
            }
        }
        setup
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_group_follows_its_own_flag() {
        let mut own = Preset::Checkpoint.setup();
        own.respawn.roll_back_on_respawn = true;
        own.save.save_enabled = false;
        own.presentation.show_messages = false;
        for flags in 0..128 {
            let got = own.clone().linked_to(Setup::default(), Overrides(flags));
            let kept = [
                got.activation == own.activation,
                got.rest == own.rest,
                got.actions == own.actions,
                got.travel == own.travel,
                got.respawn == own.respawn,
                got.save == own.save,
                got.presentation == own.presentation,
            ];
            assert_eq!(kept, std::array::from_fn(|bit| flags >> bit & 1 == 1));
        }
    }

    #[test]
    fn the_bonfire_is_the_default() {
        assert_eq!(Preset::Bonfire.setup(), Setup::default());
    }
}
