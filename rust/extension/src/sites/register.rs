//! The register knows the node of each loaded site, and keeps the core's site table up to date.

use godot::prelude::*;
use wsrf_core::ops::{Code, LoadedSite, Problem, SiteRecord};
use wsrf_core::world::ScopedId;

use super::state::state;
use super::{RestSite, emit_state};
use crate::actors;
use crate::ops::{self, machine};
use crate::players::{self, pose_of};
use crate::project::markers;

/// Call this when a `RestSite` has entered the tree or has changed. It runs no game code.
pub fn register(site: &Gd<RestSite>) {
    let node = site.instance_id();
    if !state(|state| state.register(node)) {
        _ = sync_site(site);
        return;
    }
    if state(|state| state.unread.len() == 1) {
        // A player that the game frees can come back only if WSRF has seen it.
        ops::later(|| _ = players::all());
    }
    ops::later(move || on_site_entered(node));
}

fn on_site_entered(node: InstanceId) {
    sync_unread();
    let Some(site) = site_node(node).filter(is_present) else {
        return;
    };
    match sync_site(&site) {
        Ok(id) => emit_state(&id),
        Err(problem) if problem.code == Code::NoStableId => engine::error(problem),
        Err(_) => {}
    }
}

pub fn unregister(site: InstanceId) {
    if let Some(id) = state(|state| state.unregister(site)) {
        machine(|machine| machine.sites.unload(&id));
    }
}

/// The sites of an abandoned level are no longer loaded. If the next scene fails to come, a load
/// then brings their level anew.
pub fn unregister_abandoned() {
    for site in loaded().iter().filter_map(find) {
        if !is_present(&site) {
            unregister(site.instance_id());
        }
    }
}

/// Queues a touch for a player who has entered the site's proximity area. It runs no game code.
pub fn touch(site: InstanceId, player: u32) {
    if let Some(Ok(id)) = site_node(site).as_ref().map(sync_site)
        && !players::has_just_arrived(player, &id)
    {
        state(|state| state.touches.push_back((id, player)));
        ops::wake();
    }
}

pub fn has_touches() -> bool {
    state(|state| !state.touches.is_empty())
}

pub fn take_touch() -> Option<(ScopedId, u32)> {
    state(|state| state.touches.pop_front())
}

/// Returns `None` unless the site is loaded.
pub fn find(site: &ScopedId) -> Option<Gd<RestSite>> {
    sync_unread();
    let registered = |id: &ScopedId| site_node(state(|state| state.nodes.get(id).copied())?);
    registered(site).or_else(|| {
        // An older save that was just loaded may know the site by a former ID.
        let node = registered(&actors::present_id(site)?)?;
        (sync_site(&node).ok()? == *site).then_some(node)
    })
}

pub fn loaded() -> Vec<ScopedId> {
    sync_unread();
    state(|state| state.nodes.keys().cloned().collect())
}

/// Reads a site's values anew if it is loaded, since a game or a profile may change them at any time.
pub fn refresh(site: &ScopedId) -> Result<(), Problem> {
    match find(site).map(|node| sync_site(&node)) {
        // A site that is being unloaded is still known by its record.
        Some(Err(problem)) if problem.code != Code::UnknownSite => Err(problem),
        _ => Ok(()),
    }
}

fn sync_unread() {
    let unread = state(|state| std::mem::take(&mut state.unread));
    for site in unread.into_iter().filter_map(site_node) {
        _ = sync_site(&site);
    }
}

/// Writes the site into the site table as it is now.
pub fn sync_site(site: &Gd<RestSite>) -> Result<ScopedId, Problem> {
    let actor = site.get_parent().filter(|_| site.is_inside_tree());
    let Some((actor, id)) = actor.zip(site.bind().id()) else {
        if is_present(site) {
            return Err(no_stable_id(site));
        }
        unregister(site.instance_id());
        let message = format!("The rest site {} is being unloaded.", path_of(site));
        return Err(Problem::new(Code::UnknownSite, message));
    };
    note_id(site.instance_id(), &id);
    match describe_site(&site.bind(), &actor) {
        Ok(loaded) => machine(|machine| machine.sites.describe(id.clone(), loaded)),
        Err(problem) => {
            machine(|machine| machine.sites.unload(&id));
            return Err(problem);
        }
    }
    Ok(id)
}

fn note_id(node: InstanceId, id: &ScopedId) {
    let old = state(|state| state.sites.get(&node)?.id.clone());
    if old.is_some_and(|old| old != *id) {
        unregister(node);
    }
    state(|state| state.set_id(node, id));
}

/// This fails if the site's profile is broken.
fn describe_site(site: &RestSite, actor: &Gd<Node>) -> Result<LoadedSite, Problem> {
    let world = actors::world_of(actor);
    let (path, room) = actors::address(actor, world.as_ref());
    Ok(LoadedSite {
        setup: site.setup()?,
        record: SiteRecord {
            display_name: site.name().to_string(),
            region: site.region.to_string(),
            thumbnail: site.thumbnail.to_string(),
            pose: pose_of(actor),
            path,
            room,
            ..SiteRecord::default()
        },
        // A level that is about to be freed may have made way already, which hides where it was.
        route: world
            .filter(|world| actors::root_of(world).is_some())
            .map(|world| actors::route_to(&world)),
    })
}

fn no_stable_id(site: &Gd<RestSite>) -> Problem {
    let remedy = if site.get_parent().as_ref().is_some_and(markers::is_actor) {
        "its actor has no lasting ID. Give the StateComponent a stable_id or, if the game spawns \
             the site, call WSRF.assign_id(actor, id) before add_child"
    } else {
        "its parent has no StateComponent. Add one beside the RestSite"
    };
    let message = format!("The rest site {} can't be used: {remedy}.", path_of(site));
    Problem::new(Code::NoStableId, message)
}

pub fn site_node(id: InstanceId) -> Option<Gd<RestSite>> {
    Gd::try_from_instance_id(id).ok()
}

fn is_present(site: &Gd<RestSite>) -> bool {
    engine::is_present(&site.clone().upcast()) && !actors::is_abandoned(&site.clone().upcast())
}

pub fn path_of(site: &Gd<RestSite>) -> String {
    engine::describe(&site.clone().upcast())
}
