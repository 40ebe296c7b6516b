//! These methods of `WSRF` concern respawning, fast travel and players.

use godot::prelude::*;
use wsrf_core::ops::{Kind, Request};

use super::Wsrf;
use crate::ops::{self, Ticket, main_thread_only};
use crate::{players, requests};

#[godot_api(secondary)]
impl Wsrf {
    /// Resets the checkpoint's region, revives the player and puts it on the respawn point, in whichever
    /// world that is. It can be refused, so call [method report_death] when a player has died.
    #[func]
    fn respawn(#[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("WSRF.respawn", Kind::Respawn, || {
            requests::respawn(player_index)
        })
    }

    /// Like [method respawn], at any activated site that `is_respawn_point`. The checkpoint stays.
    #[func]
    fn respawn_at(site: Variant, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("WSRF.respawn_at", Kind::Respawn, || {
            requests::at_site(Kind::Respawn, &site, player_index, |site| {
                Request::Respawn(Some(site))
            })
        })
    }

    /// Takes a player to the arrival point of an activated site that `is_travel_destination`, in any
    /// world. A change of world brings every player. Nothing is reset, unless it has `reset_on_travel`.
    #[func]
    fn fast_travel(site: Variant, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("WSRF.fast_travel", Kind::Travel, || {
            requests::at_site(Kind::Travel, &site, player_index, Request::Travel)
        })
    }

    /// Like [method fast_travel], but refuses a site in another world with `other_world`.
    #[func]
    fn fast_travel_same_world(site: Variant, #[opt(default = 0)] player_index: i64) -> Gd<Ticket> {
        requests::guard("WSRF.fast_travel_same_world", Kind::Travel, || {
            requests::at_site(Kind::Travel, &site, player_index, Request::TravelNearby)
        })
    }

    /// Says which node is a player, where no group and no `is_player` does. Null takes that back.
    #[func]
    fn set_player(node: Variant, #[opt(default = 0)] player_index: i64) {
        main_thread_only!("WSRF.set_player");
        match (
            node.try_to::<Option<Gd<Node>>>(),
            u32::try_from(player_index),
        ) {
            (Ok(node), Ok(index)) => players::assign(node.as_ref(), index),
            _ => engine::error(format!(
                "set_player needs a node and an index from 0 up, but got {node} and {player_index}."
            )),
        }
    }

    /// The node of a player, or null while there is none.
    #[func]
    fn get_player(#[opt(default = 0)] player_index: i64) -> Option<Gd<Node>> {
        main_thread_only!("WSRF.get_player");
        players::ask_for(u32::try_from(player_index).ok()?)
    }

    /// Puts a player somewhere, at rest, later in this frame, and resets nothing. `transform` is a global
    /// `Transform2D` or `Transform3D`, or a position alone. False if there is no such player, or it
    /// can't stand there.
    #[func]
    fn place_player(transform: Variant, #[opt(default = 0)] player_index: i64) -> bool {
        main_thread_only!("WSRF.place_player");
        let index = u32::try_from(player_index).ok();
        let Some((index, player)) = index.and_then(|index| Some((index, players::ask_for(index)?)))
        else {
            return false;
        };
        let Some(pose) = players::pose_for(&player, &transform) else {
            engine::error(format!(
                "place_player can't put {} at {transform}. A 2D player needs a finite Transform2D or \
                 Vector2, and a 3D player a Transform3D or Vector3.",
                engine::describe(&player)
            ));
            return false;
        };
        ops::later(move || players::place(index, pose));
        true
    }
}
