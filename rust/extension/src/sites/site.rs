//! `RestSite` makes its parent a bonfire, a checkpoint or a save point.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use wsrf_core::ops::{Code, Problem, SiteState};
use wsrf_core::site::{Group, Overrides, Setup};
use wsrf_core::world::ScopedId;

use super::groups::{self, Assets, Values, class_with_groups};
use super::link::Link;
use super::mistakes::{self, Mistake};
use super::presence;
use super::profile::RestSiteProfile;
use crate::actors::{self, StateComponent};
use crate::ops::main_thread_only;

class_with_groups! {
    /// Makes its parent a rest site: a bonfire, checkpoint, save point or waypoint.
    ///
    /// Put it beside a persistent `StateComponent` that has a `stable_id`. It starts as a bonfire;
    /// `apply_preset` or a `profile` makes it something else.
    #[derive(GodotClass)]
    #[class(init, tool, base = Node)]
    pub struct RestSite {
        base: Base<Node>,
        values: Values,
        link: Link,
        /// This is true in the tree of a running game, where the site is on the main thread.
        is_live: bool,

        /// The name that players see, translated. When empty, it is made from the actor's name.
        #[export]
        #[var(set)]
        display_name: GString,
        /// The region that resting or respawning here resets. `*` is every region.
        #[export]
        #[init(val = "*".into())]
        #[var(set)]
        pub region: GString,
        /// The path of the picture that menus show for this site.
        #[export(file = "*.png,*.webp,*.jpg,*.svg,*.tres")]
        #[var(set)]
        pub thumbnail: GString,
        /// Where a player stands after a respawn or a load. Without it, the actor's own place.
        #[export(node_path = ("Node2D", "Node3D"))]
        #[var(set)]
        pub respawn_point: NodePath,
        /// Where a player stands after a fast travel. Without it, the actor's own place.
        #[export(node_path = ("Node2D", "Node3D"))]
        #[var(set)]
        pub arrival_point: NodePath,
        /// The area in which a player discovers, touches and uses the site. Its collision mask
        /// must cover the player's layer.
        #[export(node_path = ("Area2D", "Area3D"))]
        #[var(set)]
        pub(super) proximity_area: NodePath,
        /// The view from which the editor captures the thumbnail.
        #[export(node_path = ("Node2D", "Node3D"))]
        thumbnail_view: NodePath,

        /// The site follows this profile, later edits included, in every group that is not in
        /// `local_overrides`. The site's own properties keep their values, which
        /// `get_effective_profile` replaces with the ones that count.
        #[export_group(name = "Profile")]
        #[export]
        #[var(get, set)]
        profile: PhantomVar<Option<Gd<RestSiteProfile>>>,
        /// How a scene stores `profile`: its UID, or its path where it has none. If that file is
        /// missing or is no profile, requests are refused with `broken_profile`.
        #[export(file = "*.tres,*.res")]
        #[var(get, set)]
        profile_path: PhantomVar<GString>,
        /// The `OVERRIDE_` flags of the groups that come from the site, not from its profile.
        #[export(flags = (Activation = 1, Rest = 2, Actions = 4, Travel = 8, Respawn = 16, Save = 32, Presentation = 64))]
        #[var(set)]
        local_overrides: i64,
    }

    impl {
        /// A player found the site.
        #[signal]
        fn discovered();
        /// A player activated the site. It does not fire again after a load: see `state_restored`.
        #[signal]
        fn activated();
        /// A rest here has ended well.
        #[signal]
        fn rested();
        /// Gives the site's `STATE_` after it registers, after a load and after a new game, so that a
        /// bonfire knows whether to show its flame.
        #[signal]
        fn state_restored(state: i64);

        #[func]
        fn get_profile(&self) -> Option<Gd<RestSiteProfile>> {
            self.linked_profile()
        }

        #[func]
        fn set_profile(&mut self, profile: Option<Gd<RestSiteProfile>>) {
            self.relink(Link::to_profile(profile));
        }

        #[func]
        fn get_profile_path(&self) -> GString {
            self.link.path()
        }

        #[func]
        fn set_profile_path(&mut self, path: GString) {
            if path != self.link.path() {
                self.relink(Link::to_file(path));
            }
        }

        #[func]
        fn set_local_overrides(&mut self, flags: i64) {
            self.local_overrides = flags;
            self.changed();
            groups::refresh_inspector(&*self.base());
        }

        #[func]
        fn set_display_name(&mut self, value: GString) {
            self.display_name = value;
            self.changed();
        }

        #[func]
        fn set_region(&mut self, value: GString) {
            self.region = value;
            self.changed();
        }

        #[func]
        fn set_thumbnail(&mut self, value: GString) {
            self.thumbnail = value;
            self.changed();
        }

        #[func]
        fn set_respawn_point(&mut self, value: NodePath) {
            self.respawn_point = value;
            self.changed();
        }

        #[func]
        fn set_arrival_point(&mut self, value: NodePath) {
            self.arrival_point = value;
            self.changed();
        }

        #[func]
        fn set_proximity_area(&mut self, value: NodePath) {
            self.proximity_area = value;
            self.changed();
        }
    }
}

#[godot_api(secondary)]
impl RestSite {
    /// No player has found the site.
    #[constant]
    const STATE_UNDISCOVERED: i64 = SiteState::Undiscovered as i64;
    /// The site was found, but is not activated.
    #[constant]
    const STATE_DISCOVERED: i64 = SiteState::Discovered as i64;
    /// The site is activated.
    #[constant]
    const STATE_ACTIVATED: i64 = SiteState::Activated as i64;
    /// The activation group comes from the site.
    #[constant]
    const OVERRIDE_ACTIVATION: i64 = Group::Activation as i64;
    /// The rest group comes from the site.
    #[constant]
    const OVERRIDE_REST: i64 = Group::Rest as i64;
    /// The actions come from the site.
    #[constant]
    const OVERRIDE_ACTIONS: i64 = Group::Actions as i64;
    /// The travel group comes from the site.
    #[constant]
    const OVERRIDE_TRAVEL: i64 = Group::Travel as i64;
    /// The respawn group comes from the site.
    #[constant]
    const OVERRIDE_RESPAWN: i64 = Group::Respawn as i64;
    /// The save group comes from the site.
    #[constant]
    const OVERRIDE_SAVE: i64 = Group::Save as i64;
    /// The presentation group comes from the site.
    #[constant]
    const OVERRIDE_PRESENTATION: i64 = Group::Presentation as i64;

    /// The site's ID, which is its actor's scoped ID. Empty while it has no lasting one. In the
    /// editor, it is the ID that the site has when the edited scene is the level.
    #[func]
    pub fn get_site_id(&self) -> GString {
        main_thread_only!("RestSite.get_site_id");
        let id = if engine::is_playing() {
            self.id()
        } else {
            self.authored_id()
        };
        id.map_or_else(GString::new, |id| (&id.to_string()).into())
    }

    /// The name that players see: `display_name` or, when that is empty, the actor's, translated.
    #[func]
    pub fn get_title(&self) -> GString {
        if self.is_live {
            main_thread_only!("RestSite.get_title");
        }
        self.base().tr(&self.name().to_string())
    }

    /// A copy of the values that count: the profile's, with the site's own for each group in
    /// `local_overrides`. Null when the link to the profile is broken.
    #[func]
    fn get_effective_profile(&self) -> Option<Gd<RestSiteProfile>> {
        let Some(profile) = self.link.profile().ok()? else {
            return Some(RestSiteProfile::of(self.values.duplicate()));
        };
        let (own, linked) = (&self.values, &profile.bind().values);
        let actions = self.overrides().pick(Group::Actions, own, linked);
        Some(RestSiteProfile::of(Values {
            plain: self.setup().ok()?,
            actions: actions.actions.duplicate(),
            assets: self.assets(),
        }))
    }

    /// Takes the values of `profile` once, and keeps no link to it or to any other.
    #[func]
    fn copy_profile(&mut self, profile: Option<Gd<RestSiteProfile>>) {
        let Some(profile) = profile else {
            return engine::error("RestSite.copy_profile needs a profile, but was given null.");
        };
        self.values = profile.bind().values.duplicate();
        self.relink(Link::default());
    }

    /// What is wrong with the site's own set-up. Each item has a `code`, a `message` and, for a
    /// bad tag query, a `column`. The codes are `broken_profile`, `no_region`, `empty_action_id`,
    /// `duplicate_action_id` and `bad_tag_query`.
    #[func]
    fn get_problems(&self) -> Array<VarDictionary> {
        self.mistakes().iter().map(Mistake::to_dictionary).collect()
    }

    /// Shorthand for `WSRF.get_site_state`.
    #[func]
    fn get_state(&self) -> i64 {
        main_thread_only!("RestSite.get_state");
        self.id().map(|id| super::state_of(&id)).unwrap_or_default() as i64
    }
}

#[godot_api]
impl INode for RestSite {
    // A script on this node would replace `ready`, but not this.
    fn on_notification(&mut self, what: NodeNotification) {
        let change: fn(InstanceId) = match what {
            NodeNotification::POST_ENTER_TREE => presence::enter,
            NodeNotification::EXIT_TREE => presence::leave,
            _ => return,
        };
        if engine::is_playing() {
            self.is_live = what == NodeNotification::POST_ENTER_TREE;
            let unbound = self.base_mut();
            change(unbound.instance_id());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        mistakes::warnings(self).iter().map(GString::from).collect()
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        self.values.actions.reverted(&property)
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        if let Some(group) = groups::group_of(Self::GROUPS, &name) {
            // A game's threads list properties too, and must not load a profile for that.
            let shown = (!engine::is_playing()).then(|| self.setup().ok()).flatten();
            groups::validate(
                property,
                &self.values,
                shown.as_ref().unwrap_or(&self.values.plain),
            );
            if self.link.is_set() && self.overrides().inherits(group) {
                property.usage |= PropertyUsageFlags::READ_ONLY;
            }
        }
        let has_file = || !self.link.path().is_empty();
        let unused = match name.as_str() {
            "profile" if has_file() => PropertyUsageFlags::STORAGE,
            "profile_path" if engine::is_playing() || self.link.profile().is_ok() => {
                PropertyUsageFlags::EDITOR
            }
            "local_overrides" if !self.link.is_set() => PropertyUsageFlags::EDITOR,
            _ => return,
        };
        groups::remove_usage(property, unused);
    }
}

impl RestSite {
    /// Returns the values that count, or why the profile is broken.
    pub fn setup(&self) -> Result<Setup, Problem> {
        let own = self.values.setup();
        let broken = |cause| Problem::new(Code::BrokenProfile, cause);
        Ok(match self.link.profile().map_err(broken)? {
            Some(profile) => own.linked_to(profile.bind().values.setup(), self.overrides()),
            None => own,
        })
    }

    pub fn assets(&self) -> Assets {
        match self.linked_profile() {
            Some(profile) if self.overrides().inherits(Group::Presentation) => {
                profile.bind().values.assets.clone()
            }
            _ => self.values.assets.clone(),
        }
    }

    pub fn actor(&self) -> Option<Gd<Node>> {
        self.base().get_parent()
    }

    /// Returns `None` while the actor has no stable ID.
    pub fn id(&self) -> Option<ScopedId> {
        let identity = actors::identity(&self.actor()?)?;
        // A site keeps the ID by which an older save has discovered it.
        let mut former = actors::former_ids_of(&identity.id).into_iter();
        let known = former.find(|id| super::state_of(id) != SiteState::Undiscovered);
        identity.is_stable.then(|| known.unwrap_or(identity.id))
    }

    fn authored_id(&self) -> Option<ScopedId> {
        let mut siblings = engine::children(&self.actor()?).into_iter();
        let component = siblings.find_map(|node| node.try_cast::<StateComponent>().ok())?;
        component.bind().authored_id()
    }

    /// Returns the name for players, not yet translated.
    pub fn name(&self) -> GString {
        match self.actor() {
            Some(actor) if self.display_name.is_empty() => actor.get_name().capitalize(),
            _ => self.display_name.clone(),
        }
    }

    pub(super) fn mistakes(&self) -> Vec<Mistake> {
        mistakes::find(&self.region.to_string(), self.setup())
    }

    pub(super) fn linked_profile(&self) -> Option<Gd<RestSiteProfile>> {
        self.link.profile().ok()?
    }

    pub fn node_at(&self, path: &NodePath) -> Option<Gd<Node>> {
        self.base().get_node_or_null(path)
    }

    fn overrides(&self) -> Overrides {
        Overrides(self.local_overrides)
    }

    fn relink(&mut self, link: Link) {
        self.link = link;
        self.changed();
        groups::refresh_inspector(&*self.base());
    }

    fn changed(&mut self) {
        if self.is_live {
            main_thread_only!("A setter of RestSite");
            presence::changed(self.base().instance_id());
        } else if !engine::is_playing() && self.base().is_inside_tree() {
            self.base_mut()
                .call_deferred("update_configuration_warnings", &[]);
        }
    }
}
