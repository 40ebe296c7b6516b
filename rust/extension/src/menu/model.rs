//! `WSRFMenuModel` and `WSRFMenuAction` describe a menu as plain data.

use godot::prelude::*;
use wsrf_core::ops::{Code, Problem};
use wsrf_core::site::{self, Abilities, Action, Entry, Setup};
use wsrf_core::world::ScopedId;

use super::{tags, translate};
use crate::ops::{self, SiteInfo};
use crate::project::{SaveMode, settings};
use crate::sites::{self, RestSite};

/// All that a site's menu shows one player. It holds no node, and its texts are translated.
#[derive(GodotClass)]
#[class(no_init, tool, rename = WSRFMenuModel)]
pub struct MenuModel {
    /// The site, for `WSRF.run_action`.
    #[var(no_set)]
    site_id: GString,
    /// The player whose menu it is.
    #[var(no_set)]
    player_index: i64,
    /// The site's name.
    #[var(no_set)]
    title: GString,
    /// The path of the site's picture, or empty.
    #[var(no_set)]
    thumbnail: GString,
    /// The entries, in order. Hidden ones are absent.
    #[var(no_set)]
    pub actions: Array<Gd<MenuAction>>,
    /// The other sites that can be travelled to, by world and name. Those that are only discovered
    /// are `locked`, and are listed if `wsrf/ui/show_locked_destinations` is on.
    #[var(no_set)]
    destinations: Array<Gd<SiteInfo>>,
    /// True in the one model that answers the action `fast_travel`: show `destinations` now.
    #[var(no_set)]
    pub wants_destination: bool,
    hidden: Vec<Gd<MenuAction>>,
}

/// One entry of a menu. The bridge's `_check_action` may change `visible`, `enabled` and `reason`.
#[derive(GodotClass)]
#[class(no_init, tool, rename = WSRFMenuAction)]
pub struct MenuAction {
    /// For `WSRF.run_action`.
    #[var(no_set)]
    id: GString,
    /// The entry's text.
    #[var(no_set)]
    label: GString,
    /// A longer text, or empty.
    #[var(no_set)]
    description: GString,
    /// The path of its texture, or empty.
    #[var(no_set)]
    icon: GString,
    /// Whether it is listed. One that is not can't be run.
    #[var]
    pub visible: bool,
    /// Whether it can be run.
    #[var]
    pub enabled: bool,
    /// Why it can't be run, for the player. Empty when it can.
    #[var]
    pub reason: GString,
    pub closes_menu: bool,
}

impl MenuModel {
    /// Makes the menu of `site` for the editor: no tag is held, no bridge is asked, and there is
    /// somewhere to travel to. Returns `None` if the site's profile is broken.
    pub fn preview(site: &RestSite, destinations: Array<Gd<SiteInfo>>) -> Option<Self> {
        let setup = site.setup().ok()?;
        let mut model = Self::empty(site, GString::new(), 0);
        model.destinations = destinations;
        for entry in site::entries(&setup.actions, abilities(&setup, true), &[]) {
            model.list(MenuAction::of(&entry));
        }
        Some(model)
    }

    /// Makes the menu that a player would see now. This runs game code.
    pub fn of(id: &ScopedId, player: i64) -> Result<Self, Problem> {
        let site = sites::find(id).ok_or_else(|| {
            let message = format!("The site {id} is not loaded, and so has no menu.");
            Problem::new(Code::SiteMissing, message)
        })?;
        let setup = site.bind().setup()?;
        let mut model = Self::empty(&site.bind(), GString::from(&id.to_string()), player);
        model.destinations = destinations(&model.site_id);
        let can_go = model
            .destinations
            .iter_shared()
            .any(|place| !place.bind().locked);
        let tags = tags::for_actions(&setup.actions, player);
        for entry in site::entries(&setup.actions, abilities(&setup, can_go), &tags) {
            let mut action = MenuAction::of(&entry);
            let question = vslice![action, model.site_id, player];
            ops::bridge::ask("_check_action", question);
            action.bind_mut().settle_reason(&entry);
            model.list(action);
        }
        Ok(model)
    }

    /// Finds an action, whether it is listed or hidden.
    pub fn action(&self, id: &GString) -> Option<Gd<MenuAction>> {
        let mut all = self
            .actions
            .iter_shared()
            .chain(self.hidden.iter().cloned());
        all.find(|action| action.bind().id == *id)
    }

    fn empty(site: &RestSite, site_id: GString, player_index: i64) -> Self {
        Self {
            site_id,
            player_index,
            title: site.get_title(),
            thumbnail: site.thumbnail.clone(),
            actions: Array::new(),
            destinations: Array::new(),
            wants_destination: false,
            hidden: Vec::new(),
        }
    }

    fn list(&mut self, action: Gd<MenuAction>) {
        let visible = action.bind().visible;
        if visible {
            self.actions.push(&action);
        } else {
            self.hidden.push(action);
        }
    }
}

impl MenuAction {
    fn of(entry: &Entry) -> Gd<Self> {
        let action = entry.action;
        let id = GString::from(&action.id);
        Gd::from_object(Self {
            label: match action.label.as_str() {
                "" => translate(&id.capitalize().to_string()),
                label => translate(label),
            },
            id,
            description: translate(&action.description),
            icon: GString::from(&action.icon),
            visible: entry.visible,
            enabled: entry.enabled,
            reason: translate(entry.reason),
            closes_menu: action.closes_menu,
        })
    }

    /// Makes the reason fit whatever the bridge decided.
    fn settle_reason(&mut self, entry: &Entry) {
        let reason = self.reason.to_string();
        self.reason = match (reason.as_str(), entry.action.disabled_reason.as_str()) {
            _ if self.enabled => GString::new(),
            ("", "") => translate(Action::NOT_NOW),
            ("", authored) => translate(authored),
            _ if self.reason == translate(entry.reason) => return,
            (bridges, _) => translate(bridges),
        };
    }
}

fn abilities(setup: &Setup, has_destination: bool) -> Abilities {
    Abilities {
        can_rest: setup.rest.can_rest,
        is_travel_origin: setup.travel.is_travel_origin,
        has_destination,
        can_save: setup.save.save_enabled && SaveMode::current().routes().any(),
    }
}

fn destinations(origin: &GString) -> Array<Gd<SiteInfo>> {
    let shows_locked = settings::show_locked_destinations();
    let mut places = sites::destinations();
    places.retain(|place| place.bind().id != *origin && (shows_locked || !place.bind().locked));
    for place in &mut places {
        let mut place = place.bind_mut();
        place.display_name = translate(&place.display_name.to_string());
        place.world_name = translate(&place.world_name.to_string());
    }
    places.into_iter().collect()
}
