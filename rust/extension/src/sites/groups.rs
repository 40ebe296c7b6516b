//! The seven groups of properties are declared here once, for `RestSite` and `RestSiteProfile`.

use godot::classes::{AudioStream, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use wsrf_core::site::Transition;
use wsrf_core::site::{ActivationMode, DiscoveryMode, Group, Setup};

use super::action::{ActionList, Actions};

/// The assets are the part of the presentation group that the core can't hold.
#[derive(Clone, Default)]
pub struct Assets {
    pub icon: Option<Gd<Texture2D>>,
    pub activation_sound: Option<Gd<AudioStream>>,
    pub activation_effect: Option<Gd<PackedScene>>,
    pub activation_animation: GString,
    pub activation_sequence: Option<Gd<PackedScene>>,
}

/// These are the values of all seven groups.
#[derive(Default)]
pub struct Values {
    /// The `actions` in here are out of date. [`Values::setup`] adds the real ones.
    pub plain: Setup,
    pub actions: ActionList,
    pub assets: Assets,
}

impl Values {
    pub fn setup(&self) -> Setup {
        Setup {
            actions: self.actions.plain(),
            ..self.plain.clone()
        }
    }

    pub fn duplicate(&self) -> Self {
        Self {
            plain: self.plain.clone(),
            actions: self.actions.duplicate(),
            assets: self.assets.clone(),
        }
    }
}

/// This trait shows a value of the core's as a property of type `T`.
pub trait Property<T>: Sized {
    fn read(&self) -> T;
    /// Returns `None` for a number that is none of the constants.
    fn parse(value: T) -> Option<Self>;
}

impl<T: Clone> Property<T> for T {
    fn read(&self) -> T {
        self.clone()
    }
    fn parse(value: T) -> Option<Self> {
        Some(value)
    }
}

impl Property<GString> for String {
    fn read(&self) -> GString {
        self.into()
    }
    fn parse(value: GString) -> Option<Self> {
        Some(value.to_string())
    }
}

macro_rules! numbers {
    ($($Enum:ty),*) => {$(
        impl Property<i64> for $Enum {
            fn read(&self) -> i64 {
                *self as i64
            }
            fn parse(value: i64) -> Option<Self> {
                Self::from_repr(value)
            }
        }
    )*};
}
numbers!(DiscoveryMode, ActivationMode, Transition);

impl Property<Actions> for ActionList {
    fn read(&self) -> Actions {
        self.resources()
    }
    fn parse(value: Actions) -> Option<Self> {
        Some(Self::assigned(value))
    }
}

pub fn refuse_number(class: &str, name: &str) {
    engine::error(format!(
        "{class}.{name} was given a number that is none of its constants. Nothing was changed."
    ));
}

/// Hides a group's property that makes no difference to `setup`, and keeps untouched actions out
/// of files.
pub fn validate(property: &mut PropertyInfo, values: &Values, setup: &Setup) {
    let name = property.property_name.to_string();
    if !setup.uses(&name) {
        remove_usage(property, PropertyUsageFlags::EDITOR);
    }
    if name == "actions" && !values.actions.needs_storing() {
        remove_usage(property, PropertyUsageFlags::STORAGE);
    }
    if name.ends_with("_transition") {
        let choices = &mut property.hint_info.hint_string;
        *choices = choices.replace("_", " ");
    }
}

/// Has the inspector list the properties again. It is deferred, as a setter may run on any thread.
pub fn refresh_inspector<T: Inherits<Object>>(object: &Gd<T>) {
    if !engine::is_playing() {
        let mut object = object.clone().upcast();
        object.call_deferred("notify_property_list_changed", &[]);
    }
}

pub fn remove_usage(property: &mut PropertyInfo, flag: PropertyUsageFlags) {
    property.usage = PropertyUsageFlags::from_ord(property.usage.ord() & !flag.ord());
}

/// A table lists the properties of each group.
pub type Table = &'static [(Group, &'static [&'static str])];

pub fn group_of(table: Table, name: &str) -> Option<Group> {
    let (group, _) = table.iter().find(|(_, names)| names.contains(&name))?;
    Some(*group)
}

/// Declares a class with its own fields, then the seven groups and their constants. The class has
/// a field `values: Values` and a method `changed(&mut self)`. `impl` holds the members that
/// godot-rust wants in the primary block: signals, and the accessors of properties.
macro_rules! class_with_groups {
    ($(#[$($class:tt)*])* pub struct $Class:ident { $($own:tt)* } impl { $($members:tt)* }) => {
        $crate::sites::groups::class_with_groups! {
            @declare [$(#[$($class)*])*] $Class [$($own)*] [$($members)*]

            Activation [#[export_group(name = "Activation")]] {
                /// How the site is found. `WSRF.discover_site` works in every mode.
                #[export(enum = (Proximity = 0, Manual = 1))]
                discovery_mode, get_discovery_mode, set_discovery_mode: [i64] in plain.activation.discovery_mode;
                /// How the site is activated. `WSRF.activate_site` works in every mode.
                #[export(enum = (Interaction = 0, Manual = 1, Proximity = 2))]
                activation_mode, get_activation_mode, set_activation_mode: [i64] in plain.activation.activation_mode;
                /// Shows a prompt to a player inside the proximity area, and makes the interact
                /// input call `WSRF.interact`.
                #[export]
                built_in_interaction, get_built_in_interaction, set_built_in_interaction: [bool] in plain.activation.built_in_interaction;
                /// The first activation also rests.
                #[export]
                rest_on_first_activation, get_rest_on_first_activation, set_rest_on_first_activation: [bool] in plain.activation.rest_on_first_activation;
                /// The first activation ends by opening the menu.
                #[export]
                open_menu_after_activation, get_open_menu_after_activation, set_open_menu_after_activation: [bool] in plain.activation.open_menu_after_activation;
                /// Touching or using the active site makes it the checkpoint again, and saves if
                /// the checkpoint moved.
                #[export]
                checkpoint_on_return, get_checkpoint_on_return, set_checkpoint_on_return: [bool] in plain.activation.checkpoint_on_return;
            }
            Rest [#[export_group(name = "Rest")]] {
                /// Whether a player may rest here.
                #[export]
                can_rest, get_can_rest, set_can_rest: [bool] in plain.rest.can_rest;
                /// Resting resets the site's region.
                #[export]
                reset_on_rest, get_reset_on_rest, set_reset_on_rest: [bool] in plain.rest.reset_on_rest;
                /// What a rest waits for before it changes the world.
                #[export(enum = (Immediate = 0, Next_Frame = 1, Manual = 2))]
                rest_transition, get_rest_transition, set_rest_transition: [i64] in plain.rest.rest_transition;
                /// An actor that fails to reset fails the rest. Otherwise it is a warning.
                #[export]
                abort_on_reset_failure, get_abort_on_reset_failure, set_abort_on_reset_failure: [bool] in plain.rest.abort_on_reset_failure;
            }
            Actions [#[export_group(name = "Actions")]] {
                /// The entries of the menu. At first they are Rest, Fast Travel and Leave.
                #[export]
                actions, get_actions, set_actions: [$crate::sites::action::Actions] in actions;
            }
            Travel [#[export_group(name = "Travel")]] {
                /// Whether the menu offers fast travel from here.
                #[export]
                is_travel_origin, get_is_travel_origin, set_is_travel_origin: [bool] in plain.travel.is_travel_origin;
                /// Whether a player may travel here once the site is active.
                #[export]
                is_travel_destination, get_is_travel_destination, set_is_travel_destination: [bool] in plain.travel.is_travel_destination;
                /// Arriving here makes this the checkpoint.
                #[export]
                travel_sets_checkpoint, get_travel_sets_checkpoint, set_travel_sets_checkpoint: [bool] in plain.travel.travel_sets_checkpoint;
                /// Arriving here by fast travel resets the site's region, as a rest does.
                #[export]
                reset_on_travel, get_reset_on_travel, set_reset_on_travel: [bool] in plain.travel.reset_on_travel;
                /// What a travel to this site waits for before it changes the world.
                #[export(enum = (Immediate = 0, Next_Frame = 1, Manual = 2))]
                travel_transition, get_travel_transition, set_travel_transition: [i64] in plain.travel.travel_transition;
            }
            Respawn [#[export_group(name = "Respawn")]] {
                /// Whether the site can be the checkpoint.
                #[export]
                is_respawn_point, get_is_respawn_point, set_is_respawn_point: [bool] in plain.respawn.is_respawn_point;
                /// Respawning here resets the site's region.
                #[export]
                reset_on_respawn, get_reset_on_respawn, set_reset_on_respawn: [bool] in plain.respawn.reset_on_respawn;
                /// In place of the reset, a respawn returns the world to the moment when the site
                /// became the checkpoint.
                #[export]
                roll_back_on_respawn, get_roll_back_on_respawn, set_roll_back_on_respawn: [bool] in plain.respawn.roll_back_on_respawn;
                /// What a respawn at this site waits for before it changes the world.
                #[export(enum = (Immediate = 0, Next_Frame = 1, Manual = 2))]
                respawn_transition, get_respawn_transition, set_respawn_transition: [i64] in plain.respawn.respawn_transition;
            }
            Save [#[export_group(name = "Save")]] {
                /// Whether the site saves at all, by itself or from its menu.
                #[export]
                save_enabled, get_save_enabled, set_save_enabled: [bool] in plain.save.save_enabled;
                /// Saves after the first activation.
                #[export]
                save_on_activation, get_save_on_activation, set_save_on_activation: [bool] in plain.save.save_on_activation;
                /// Saves after each rest.
                #[export]
                save_on_rest, get_save_on_rest, set_save_on_rest: [bool] in plain.save.save_on_rest;
                /// Saves after a travel to this site.
                #[export]
                save_on_travel, get_save_on_travel, set_save_on_travel: [bool] in plain.save.save_on_travel;
                /// Saves after a respawn at this site.
                #[export]
                save_on_respawn, get_save_on_respawn, set_save_on_respawn: [bool] in plain.save.save_on_respawn;
            }
            Presentation [#[export_group(name = "Presentation")]] {
                /// Shown beside the site's name in the prompt, and handed to the game on activation.
                #[export]
                icon, get_icon, set_icon: [Option<Gd<godot::classes::Texture2D>>] in assets.icon;
                /// Shown when the site is found. It is translated, and `{name}` stands for the
                /// site's name. An empty one shows nothing.
                #[export]
                discovery_message, get_discovery_message, set_discovery_message: [GString] in plain.presentation.discovery_message;
                /// Shown on activation. It is translated, and `{name}` stands for the
                /// site's name. An empty one shows nothing.
                #[export]
                activation_message, get_activation_message, set_activation_message: [GString] in plain.presentation.activation_message;
                /// Whether WSRF shows the two messages.
                #[export]
                show_messages, get_show_messages, set_show_messages: [bool] in plain.presentation.show_messages;
                /// WSRF plays it once, when the site is activated.
                #[export]
                activation_sound, get_activation_sound, set_activation_sound: [Option<Gd<godot::classes::AudioStream>>] in assets.activation_sound;
                /// An effect for the game to play, from `WSRF.activation_presentation_requested`.
                #[export]
                activation_effect, get_activation_effect, set_activation_effect: [Option<Gd<PackedScene>>] in assets.activation_effect;
                /// The name of a player's animation for the game to play, from
                /// `WSRF.activation_presentation_requested`.
                #[export]
                activation_animation, get_activation_animation, set_activation_animation: [GString] in assets.activation_animation;
                /// A cut scene for the game to play, from `WSRF.activation_presentation_requested`.
                #[export]
                activation_sequence, get_activation_sequence, set_activation_sequence: [Option<Gd<PackedScene>>] in assets.activation_sequence;
            }
        }
    };

    (@declare [$($class:tt)*] $Class:ident [$($own:tt)*] [$($members:tt)*] $($Group:ident [$($heading:tt)*] {
        $($(#[$($attribute:tt)*])*
        $name:ident, $get:ident, $set:ident: [$($Type:tt)*] in $($place:ident).+;)*
    })*) => {
        $($class)*
        pub struct $Class {
            $($own)*
            $($($heading)* $(
                $(#[$($attribute)*])*
                #[var(get = $get, set = $set)]
                $name: PhantomVar<$($Type)*>,
            )*)*
        }

        impl $Class {
            const GROUPS: $crate::sites::groups::Table =
                &[$((wsrf_core::site::Group::$Group, &[$(stringify!($name)),*])),*];
        }

        #[godot_api]
        impl $Class {
            $($members)*

            $($(
                #[func]
                fn $get(&self) -> $($Type)* {
                    $crate::sites::groups::Property::read(&self.values.$($place).+)
                }

                #[func]
                fn $set(&mut self, value: $($Type)*) {
                    let Some(value) = $crate::sites::groups::Property::parse(value) else {
                        return $crate::sites::groups::refuse_number(stringify!($Class), stringify!($name));
                    };
                    self.values.$($place).+ = value;
                    self.changed();
                    // Only a bool hides other properties, and a refresh would take the caret from a
                    // text.
                    if stringify!($($Type)*) == "bool" {
                        $crate::sites::groups::refresh_inspector(&*self.base());
                    }
                }
            )*)*

            /// Writes one of the `PRESET_` set-ups, which can then be edited. The presentation
            /// group is left as it is.
            #[func]
            fn apply_preset(&mut self, preset: i64) {
                use wsrf_core::site::{Preset, Setup};
                let Some(setup) = Preset::from_repr(preset).map(Preset::setup) else {
                    return $crate::sites::groups::refuse_number(stringify!($Class), "apply_preset");
                };
                let presentation = self.values.plain.presentation.clone();
                self.values.actions = $crate::sites::action::ActionList::of(&setup.actions);
                self.values.plain = Setup { presentation, ..setup };
                self.changed();
                $crate::sites::groups::refresh_inspector(&*self.base());
            }

            /// Activated by interaction. Offers Rest, Fast Travel and Leave. These are the defaults.
            #[constant]
            const PRESET_BONFIRE: i64 = wsrf_core::site::Preset::Bonfire as i64;
            /// Activated by a touch, and the checkpoint again on each return. No menu, rest or travel.
            #[constant]
            const PRESET_CHECKPOINT: i64 = wsrf_core::site::Preset::Checkpoint as i64;
            /// Offers Save and Leave. No rest or travel.
            #[constant]
            const PRESET_SAVE_POINT: i64 = wsrf_core::site::Preset::SavePoint as i64;
            /// Offers Fast Travel and Leave. No rest, and no respawn point.
            #[constant]
            const PRESET_WAYPOINT: i64 = wsrf_core::site::Preset::Waypoint as i64;
            /// Offers Rest, Fast Travel, Save and Leave. Resting resets nothing.
            #[constant]
            const PRESET_SANCTUARY: i64 = wsrf_core::site::Preset::Sanctuary as i64;
            /// A player finds the site by entering its proximity area.
            #[constant]
            const DISCOVERY_PROXIMITY: i64 = wsrf_core::site::DiscoveryMode::Proximity as i64;
            /// Coming near does not discover the site.
            #[constant]
            const DISCOVERY_MANUAL: i64 = wsrf_core::site::DiscoveryMode::Manual as i64;
            /// A player lights the site by interacting with it.
            #[constant]
            const ACTIVATION_INTERACTION: i64 = wsrf_core::site::ActivationMode::Interaction as i64;
            /// Only the game's own call lights the site.
            #[constant]
            const ACTIVATION_MANUAL: i64 = wsrf_core::site::ActivationMode::Manual as i64;
            /// A player lights the site by entering its proximity area.
            #[constant]
            const ACTIVATION_PROXIMITY: i64 = wsrf_core::site::ActivationMode::Proximity as i64;
            /// The operation goes on in the same frame.
            #[constant]
            const TRANSITION_IMMEDIATE: i64 = wsrf_core::site::Transition::Immediate as i64;
            /// The operation goes on in the next frame.
            #[constant]
            const TRANSITION_NEXT_FRAME: i64 = wsrf_core::site::Transition::NextFrame as i64;
            /// The operation waits for `WSRF.continue_transition`.
            #[constant]
            const TRANSITION_MANUAL: i64 = wsrf_core::site::Transition::Manual as i64;
        }
    };
}
pub(super) use class_with_groups;
