//! These methods of `WSRF` concern worlds: going to one, generating one, and forgetting one.

use godot::prelude::*;
use wsrf_core::ops::Kind;

use super::Wsrf;
use crate::actors::{self, World};
use crate::ops::{Ticket, main_thread_only};
use crate::{codec, requests};

#[godot_api(secondary)]
impl Wsrf {
    /// Takes a player to a level, as a door does: to the [WSRFSpawnPoint] with this ID or, with none,
    /// to where the level has the player. A change of world brings every player. Within the present
    /// level, which an empty `scene_path` also means, it only moves the player. Nothing is reset, and
    /// the checkpoint stays. It emits [signal travel_started] and [signal travel_completed].
    #[func]
    fn go_to(
        scene_path: GString,
        #[opt(default = "")] spawn_point: GString,
        #[opt(default = 0)] player_index: i64,
    ) -> Gd<Ticket> {
        requests::guard("WSRF.go_to", Kind::GoTo, || {
            requests::go_to(&scene_path, None, &spawn_point, player_index)
        })
    }

    /// Like [method go_to], for a level that builds itself from `parameters`: a dictionary of plain
    /// data, such as a seed. The same scene with other parameters is another world. The level reads
    /// them with [method get_world_parameters], and a respawn, a travel and a load give it the same.
    #[func]
    fn go_to_generated(
        scene_path: GString,
        parameters: AnyDictionary,
        #[opt(default = "")] spawn_point: GString,
        #[opt(default = 0)] player_index: i64,
    ) -> Gd<Ticket> {
        requests::guard("WSRF.go_to_generated", Kind::GoTo, || {
            requests::go_to(&scene_path, Some(&parameters), &spawn_point, player_index)
        })
    }

    /// A copy of the parameters that [method go_to_generated] gave the current world, or an empty
    /// dictionary. While a level is being brought in, they are that level's.
    #[func]
    fn get_world_parameters() -> VarDictionary {
        main_thread_only!("WSRF.get_world_parameters");
        let parameters = actors::world_parameters();
        parameters
            .as_ref()
            .map(codec::parameters::decode)
            .unwrap_or_default()
    }

    /// Drops a world's records, sites and checkpoints, for a finished run or to restart a level. If it
    /// is loaded, its actors return to their first baseline. `world_id` is its ID or its scene's path.
    /// It is never refused as busy, so the line before or after may ask for a trip.
    #[func]
    fn forget_world(world_id: GString) -> Gd<Ticket> {
        requests::guard("WSRF.forget_world", Kind::ForgetWorld, || {
            requests::forget_world(&world_id.to_string())
        })
    }

    /// The ID of the world that a node is in. Empty outside every level, as under an autoload.
    #[func]
    fn get_world_id(node: Variant) -> GString {
        main_thread_only!("WSRF.get_world_id");
        id_of(node.try_to().ok().and_then(|node| actors::world_of(&node)))
    }

    /// The ID of the world that entered last, or empty.
    #[func]
    fn get_current_world_id() -> GString {
        main_thread_only!("WSRF.get_current_world_id");
        id_of(actors::current_world())
    }
}

fn id_of(world: Option<World>) -> GString {
    world.map_or_else(GString::new, |world| GString::from(&*world.id))
}
