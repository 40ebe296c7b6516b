//! This file runs a menu's actions: the four that WSRF handles, and the game's own.

use godot::prelude::*;
use wsrf_core::ops::{Code, Kind, Problem};
use wsrf_core::site::Action;
use wsrf_core::world::ScopedId;

use super::model::MenuModel;
use super::session;
use crate::ops::{self, Ticket};
use crate::{requests, sites};

pub fn run_action(site: &Variant, action: &GString, player: i64) -> Gd<Ticket> {
    match sites::identify(site) {
        Ok(id) => start(&id, action, player)
            .unwrap_or_else(|problem| requests::refuse(Kind::Action, Some(id), player, problem)),
        Err(problem) => requests::refuse(Kind::Action, None, player, problem),
    }
}

fn start(site: &ScopedId, id: &GString, player_index: i64) -> Result<Gd<Ticket>, Problem> {
    let player = u32::try_from(player_index).map_err(|_| Problem::no_player(player_index))?;
    let action = MenuModel::of(site, player_index)?
        .action(id)
        .ok_or_else(|| {
            let message = format!("The site {site} has no \"{id}\" among its `actions`.");
            Problem::new(Code::UnknownAction, message)
        })?;
    let (is_available, reason, closes_menu) = {
        let action = action.bind();
        (
            action.enabled && action.visible,
            action.reason.clone(),
            action.closes_menu,
        )
    };
    if !is_available {
        let message = format!("The action \"{id}\" is not available. {reason}");
        return Err(Problem::new(Code::ActionUnavailable, message.trim_end()));
    }

    let (id, site_id, owned) = (id.to_string(), site.to_string().to_variant(), site.clone());
    let (ticket, closes_menu) = match id.as_str() {
        Action::REST => (requests::rest(&site_id, player_index), closes_menu),
        Action::SAVE => (requests::save_at(&site_id, player_index), closes_menu),
        Action::LEAVE => (requests::act(owned, player_index, || Ok(Vec::new())), true),
        Action::FAST_TRAVEL => {
            let ask = move || ask_destination(&owned, player);
            (requests::act(site.clone(), player_index, ask), false)
        }
        _ => {
            let request = move || Ok(request_from_game(&id, site_id, player_index));
            (requests::act(owned, player_index, request), closes_menu)
        }
    };
    // The ticket's work comes later in the frame, and so finds the game unpaused.
    if closes_menu && ticket.bind().accepted && session::is_open_for(site, player) {
        session::close();
    }
    Ok(ticket)
}

fn ask_destination(site: &ScopedId, player: u32) -> Result<Vec<String>, Problem> {
    if session::show_destinations(site, player) {
        Ok(Vec::new())
    } else {
        Err(Problem::new(
            Code::ActionUnavailable,
            "The destinations can't be shown, since this site's menu did not open.",
        ))
    }
}

/// Emits `action_requested`, or returns a warning if nothing listens to it.
fn request_from_game(action: &str, site: Variant, player: i64) -> Vec<String> {
    const SIGNAL: &str = "action_requested";
    if !ops::singleton().is_some_and(|wsrf| wsrf.has_connections(SIGNAL)) {
        return vec![format!(
            "Nothing handles the action \"{action}\". Connect to WSRF.{SIGNAL} to carry it out."
        )];
    }
    engine::announce(SIGNAL, &[action.to_variant(), site, player.to_variant()]);
    Vec::new()
}
