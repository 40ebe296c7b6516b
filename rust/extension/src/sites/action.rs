//! This file holds `RestSiteAction`, and the list of them that a site or a profile has.

use std::cell::OnceCell;

use godot::classes::ClassDb;
use godot::prelude::*;
use wsrf_core::site::{Action, Setup, WhenUnavailable};

/// One entry of a rest site's menu.
///
/// WSRF itself carries out the IDs `rest`, `fast_travel`, `save` and `leave`. Any other goes to
/// the game through the signal `WSRF.action_requested`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct RestSiteAction {
    /// Names the action in code. It must be filled in, and unique in its list.
    #[export]
    id: GString,
    /// What the menu shows, translated. When empty, it is made from the ID.
    #[export]
    label: GString,
    /// A longer text that the menu shows while the entry has the focus, translated.
    #[export(multiline)]
    description: GString,
    /// The path of a texture, which is loaded only when the menu shows it.
    #[export(file = "*.png,*.svg,*.webp,*.jpg,*.tres")]
    icon: GString,
    /// The lowest is listed first, and ties go alphabetically by ID. The presets give Rest 0,
    /// Fast Travel 10, Save 20 and Leave 100.
    #[export]
    order: i64,
    /// A tag query that must hold, such as `Quest.Forge and not (Status.Cursed or Status.Hunted)`.
    /// An empty one is no condition.
    #[export]
    required_tags: GString,
    /// A tag query that must not hold. An empty one is no condition.
    #[export]
    blocked_tags: GString,
    /// Whether the menu greys the entry out or omits it while it is not available.
    #[export(enum = (Disabled = 0, Hidden = 1))]
    when_unavailable: i64,
    /// Shown beside the entry while it is disabled, translated. When empty, WSRF words a reason.
    #[export]
    disabled_reason: GString,
    /// Closes the menu before the action runs. `leave` always does, and `fast_travel` does once a
    /// destination is picked.
    #[export]
    #[init(val = true)]
    closes_menu: bool,
}

#[godot_api]
impl RestSiteAction {
    /// The entry is listed, greyed out, with the reason beside it.
    #[constant]
    const UNAVAILABLE_DISABLED: i64 = WhenUnavailable::Disabled as i64;
    /// The entry is not listed.
    #[constant]
    const UNAVAILABLE_HIDDEN: i64 = WhenUnavailable::Hidden as i64;
}

impl RestSiteAction {
    fn of(action: &Action) -> Gd<Self> {
        Gd::from_object(Self {
            id: (&action.id).into(),
            label: (&action.label).into(),
            description: (&action.description).into(),
            icon: (&action.icon).into(),
            order: action.order,
            required_tags: (&action.required_tags).into(),
            blocked_tags: (&action.blocked_tags).into(),
            when_unavailable: action.when_unavailable as i64,
            disabled_reason: (&action.disabled_reason).into(),
            closes_menu: action.closes_menu,
        })
    }

    fn plain(&self) -> Action {
        Action {
            id: self.id.to_string(),
            label: self.label.to_string(),
            description: self.description.to_string(),
            icon: self.icon.to_string(),
            order: self.order,
            required_tags: self.required_tags.to_string(),
            blocked_tags: self.blocked_tags.to_string(),
            when_unavailable: WhenUnavailable::from_repr(self.when_unavailable).unwrap_or_default(),
            disabled_reason: self.disabled_reason.to_string(),
            closes_menu: self.closes_menu,
        }
    }
}

/// An item may be null, since the inspector leaves a new one empty.
pub type Actions = Array<Option<Gd<RestSiteAction>>>;

/// The default actions become resources only when someone asks for them, and reach a scene file
/// only once they are changed.
#[derive(Default)]
pub struct ActionList {
    resources: OnceCell<Actions>,
    assigned: bool,
}

impl ActionList {
    pub fn assigned(actions: Actions) -> Self {
        Self {
            resources: actions.into(),
            assigned: true,
        }
    }

    pub fn of(actions: &[Action]) -> Self {
        Self::assigned(resources_of(actions))
    }

    pub fn resources(&self) -> Actions {
        let defaults = || resources_of(&Setup::default().actions);
        self.resources.get_or_init(defaults).clone()
    }

    pub fn plain(&self) -> Vec<Action> {
        match self.resources.get() {
            Some(resources) => resources
                .iter_shared()
                .map(|slot| slot.map(|action| action.bind().plain()).unwrap_or_default())
                .collect(),
            None => Setup::default().actions,
        }
    }

    pub fn needs_storing(&self) -> bool {
        self.assigned || self.plain() != Setup::default().actions
    }

    /// Returns the value for the inspector's revert arrow. That is never the class's own default
    /// array, which all instances share.
    pub fn reverted(&self, property: &StringName) -> Option<Variant> {
        let is_default = || self.plain() == Setup::default().actions;
        (*property == "actions").then(|| {
            if is_default() {
                self.resources().to_variant()
            } else {
                Self::default().resources().to_variant()
            }
        })
    }

    /// Returns a list whose actions can be edited without touching these.
    pub fn duplicate(&self) -> Self {
        let copy = |slot: Option<Gd<RestSiteAction>>| Some(slot?.duplicate_resource());
        Self::assigned(self.resources().iter_shared().map(copy).collect())
    }
}

/// The engine keeps each class's default values until that class goes, and may by then have
/// unregistered the class of the actions among them.
pub fn release_class_defaults() {
    for class in ["RestSite", "RestSiteProfile"] {
        let kept = ClassDb::singleton().class_get_property_default_value(class, "actions");
        if let Ok(mut actions) = kept.try_to::<Actions>() {
            actions.clear();
        }
    }
}

fn resources_of(actions: &[Action]) -> Actions {
    actions.iter().map(RestSiteAction::of).map(Some).collect()
}
