//! A session is the one menu that is open. It follows the game until it closes.

use godot::prelude::*;
use wsrf_core::world::ScopedId;

use super::model::MenuModel;
use super::presenter::Presenter;
use super::{prompt, state};
use crate::sites;

#[derive(Clone)]
pub struct Session {
    site: ScopedId,
    /// A level that is loaded anew has the same site in another node.
    node: Option<InstanceId>,
    player: u32,
    presenter: Presenter,
    is_stale: bool,
}

pub fn is_open() -> bool {
    state(|state| state.session.is_some())
}

pub fn is_open_for(site: &ScopedId, player: u32) -> bool {
    let is_theirs = |open: &Session| open.site == *site && open.player == player;
    state(|state| state.session.as_ref().is_some_and(is_theirs))
}

/// Returns whether this site's menu is open for this player afterwards. This runs game code.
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
    // The bridge or the presenter may have opened a menu by now.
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
    state(|state| state.session = Some(opened));
    engine::announce("menu_opened", vslice![site.to_string(), player]);
    if is_open_for(site, player) {
        presenter.call("_show_menu", vslice![Gd::from_object(model)]);
    }
    true
}

/// This runs game code.
pub fn close() {
    if let Some(closed) = state(|state| state.session.take()) {
        closed.presenter.call("_hide_menu", &[]);
        engine::announce("menu_closed", &[]);
    }
}

/// Opens the menu if need be, and has it show the destinations. This runs game code.
pub fn show_destinations(site: &ScopedId, player: u32) -> bool {
    let is_shown = open(site, player);
    if is_shown {
        update(true);
    }
    is_shown
}

/// Has the open menu updated at the end of the frame, since its actions may have changed.
pub fn refresh_soon() {
    set_stale(true);
}

fn set_stale(is_stale: bool) {
    state(|state| {
        if let Some(open) = &mut state.session {
            open.is_stale = is_stale;
        }
    });
}

/// Updates the open menu, or closes it if its site or presenter is gone. This runs game code.
pub fn end_frame() {
    let Some(open) = state(|state| state.session.clone()) else {
        return;
    };
    if open.node.is_none() || node_of(&open.site) != open.node || !open.presenter.is_alive() {
        close();
    } else if open.is_stale {
        update(false);
    }
}

fn node_of(site: &ScopedId) -> Option<InstanceId> {
    sites::find(site).map(|node| node.instance_id())
}

fn update(wants_destination: bool) {
    let Some(open) = state(|state| state.session.clone()) else {
        return;
    };
    let model = MenuModel::of(&open.site, open.player.into());
    set_stale(false);
    match model {
        _ if !is_open_for(&open.site, open.player) => {}
        Ok(mut model) if !model.actions.is_empty() => {
            model.wants_destination = wants_destination;
            open.presenter
                .call("_update_menu", vslice![Gd::from_object(model)]);
        }
        _ => close(),
    }
}
