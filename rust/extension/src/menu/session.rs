//! The one menu that is open: it opens, follows the game, and closes.

use godot::prelude::*;
use wsrf_core::world::ScopedId;

use super::model::MenuModel;
use super::presenter::Presenter;
use super::prompt;
use crate::ops;

#[derive(Clone)]
struct Session {
    site: ScopedId,
    /// A level that is loaded anew has the same site in another node.
    node: Option<InstanceId>,
    player: u32,
    presenter: Presenter,
    is_stale: bool,
}

engine::shared!(fn session() -> Option<Session>);

pub fn is_open() -> bool {
    session(|open| open.is_some())
}

pub fn is_open_for(site: &ScopedId, player: u32) -> bool {
    session(|open| (open.as_ref()).is_some_and(|open| (&open.site, open.player) == (site, player)))
}

/// Whether this site's menu is open for this player afterwards. Runs game code.
pub fn open(site: &ScopedId, player: u32) -> bool {
    if is_open() {
        return is_open_for(site, player);
    }
    let model = MenuModel::of(site, player.into()).ok();
    let Some(model) = model.filter(|model| !model.actions.is_empty()) else {
        return false;
    };
    let Some(presenter) = Presenter::current().filter(Presenter::can_show_menu) else {
        return false;
    };
    prompt::hide();
    // The bridge or the presenter may have opened one by now.
    if is_open() {
        return is_open_for(site, player);
    }
    let opened = Session {
        site: site.clone(),
        node: node_of(site),
        player,
        presenter: presenter.clone(),
        is_stale: false,
    };
    session(|open| *open = Some(opened));
    engine::announce("menu_opened", vslice![site.to_string(), player]);
    if is_open_for(site, player) {
        presenter.call("_show_menu", vslice![Gd::from_object(model)]);
    }
    true
}

/// Runs game code.
pub fn close() {
    if let Some(closed) = session(Option::take) {
        closed.presenter.call("_hide_menu", &[]);
        engine::announce("menu_closed", &[]);
    }
}

/// Opens the menu if need be, and has it show where the player can travel. Runs game code.
pub fn show_destinations(site: &ScopedId, player: u32) -> bool {
    let is_shown = open(site, player);
    if is_shown {
        update(true);
    }
    is_shown
}

/// What is available may have changed.
pub fn refresh_soon() {
    session(|open| open.iter_mut().for_each(|open| open.is_stale = true));
}

/// Once a frame. Runs game code.
pub fn keep_up() {
    let Some(open) = session(|open| open.clone()) else {
        return;
    };
    if open.node.is_none() || node_of(&open.site) != open.node || !open.presenter.is_alive() {
        close();
    } else if open.is_stale {
        update(false);
    }
}

fn node_of(site: &ScopedId) -> Option<InstanceId> {
    ops::sites::find(site).map(|node| node.instance_id())
}

fn update(wants_destination: bool) {
    let Some(open) = session(|open| open.clone()) else {
        return;
    };
    let model = MenuModel::of(&open.site, open.player.into());
    session(|open| open.iter_mut().for_each(|open| open.is_stale = false));
    match model {
        _ if !is_open_for(&open.site, open.player) => {}
        Ok(mut model) if !model.actions.is_empty() => {
            model.wants_destination = wants_destination;
            (open.presenter).call("_update_menu", vslice![Gd::from_object(model)]);
        }
        _ => close(),
    }
}
