//! Actors and worlds in the engine. This folder reads the facts that the core's lifecycle needs, and
//! carries out its effects. It knows nothing of rest sites.

mod abandoning;
mod actor;
mod arrival;
mod authored;
mod baseline;
mod cache;
mod capture;
mod classes;
mod conditions;
mod config;
mod consumption;
mod departure;
mod entry;
mod expressions;
mod former_ids;
mod generated;
mod identity;
pub mod in_flight;
pub mod inspect;
mod internal;
mod laid_out;
mod listeners;
mod moved;
mod one_time_spawns;
mod ownership;
mod placement;
mod player;
mod pools;
mod queries;
mod rebuild;
mod recording;
mod references;
mod registry;
mod replacing;
mod reporting;
mod reset;
mod resources;
mod returning;
mod riders;
mod routes;
mod spawned;
mod spawners;
mod state;
mod tiles;
mod unsettled;
mod whereabouts;
mod worlds;

use godot::prelude::*;

pub use abandoning::{abandon, is_abandoned};
pub use arrival::is_settled;
pub use authored::spawn_ids_in;
pub use capture::capture;
pub use classes::{ReportObject, RequestObject, StateComponent, inherited_regions};
pub use conditions::{note_respawned, take_dead_players, test_players};
pub use consumption::{consumed_tags, consumptions, count_consumed, is_consumed};
pub use departure::note_unloading;
pub use former_ids::{former_ids_of, note_lost_uid, present_id};
pub use generated::{Coming, world_parameters};
pub use identity::{assign_id, authored_ids, room_id};
pub use internal::{keep_autoload, watch_player};
pub use player::facing::{facing_node, is_broken as is_facing_broken};
pub use player::refill::{RefillDue, refill};
pub use player::{enter_areas, have_left_areas};
pub use queries::{DeathSettings, death_settings, run_after_restore};
pub use queries::{find_actor, find_living, identity, in_region, is_destroyed, is_known, players};
pub use rebuild::repoint_variables;
pub use reporting::Job;
pub use reset::{Target, forget, reset, restore};
pub use routes::{address, current_scene, find_world, present_worlds, root_of, route_to};
pub use worlds::{World, current_world, is_remembered, loaded_worlds, world_of};

pub fn start() {
    let (Some(mut tree), Some(mut root)) = (engine::tree(), engine::root()) else {
        return;
    };
    tree.connect("node_added", &for_each_node(node_added));
    root.connect("child_entered_tree", &for_each_node(worlds::entered));
}

fn for_each_node(work: fn(InstanceId)) -> Callable {
    Callable::from_fn("wsrf_node_entered", move |nodes| {
        nodes
            .iter()
            .filter_map(|node| node.object_id_unchecked())
            .for_each(work);
    })
}

fn node_added(node: InstanceId) {
    rebuild::note_entered(node);
    tiles::node_added(node);
    let may_be_awaited = state::state(|state| {
        state.scopes.note_entered(node);
        state.arrivals.note_added(node);
        !state.awaiting_parent.is_empty()
    });
    if may_be_awaited {
        arrival::schedule();
    }
}

pub fn end_frame() {
    conditions::end_frame();
    consumption::announce();
    one_time_spawns::end_frame();
    state::state(|state| {
        state.scopes.end_frame();
        state.arrivals.end_frame();
        state.tiles.end_frame();
    });
    crate::snapshot::learn_first_states();
}

/// Takes a node out of the tree and frees it, with no actor in it counted as killed.
pub fn unload(node: &Gd<Node>) {
    player::parent::return_from(node.instance_id());
    note_unloading(node);
    if !node.is_instance_valid() {
        return;
    }
    if is_abandoned(node) {
        abandoning::keep_new_game(|| engine::remove_quietly(node));
    } else {
        engine::remove_quietly(node);
    }
}
