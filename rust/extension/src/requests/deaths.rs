//! This file turns a player's death into a request.

use godot::prelude::*;
use wsrf_core::ops::{Kind, Problem, Request};

use super::{Payload, facts, refuse, submit};
use crate::ops::{self, Ticket, machine};
use crate::{players, sites};

pub fn report_death(player: i64) -> Gd<Ticket> {
    let Ok(index) = u32::try_from(player) else {
        return refuse(Kind::Respawn, None, player, Problem::no_player(player));
    };
    // This may run the bridge, which may report the death too.
    let facts = facts(None, index);
    if let Some(ticket) = machine(|machine| machine.death_of(index)).and_then(ops::ticket) {
        return ticket;
    }
    if let Some(checkpoint) = machine(|machine| machine.sites.checkpoint(index).cloned()) {
        // If the site is broken, the respawn finds that out, and goes to the level's start.
        _ = sites::refresh(&checkpoint);
    }
    let seconds = players::death_settings(index).seconds;
    let request = Request::Death(players::ground::death_here(index), seconds);
    submit(request, index, facts, Payload::None)
}
