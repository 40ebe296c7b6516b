//! Keeps the site table's picture of the loaded sites true, and finds a site by whatever names it.

use std::collections::BTreeMap;

use engine::shared;
use godot::prelude::*;
use wsrf_core::ops::{Code, LoadedSite, Pose, Problem, SiteRecord, SiteState, Spot};
use wsrf_core::world::ScopedId;

use super::players::{self, pose_of};
use super::{SiteInfo, machine, pump, requests, worlds};
use crate::actors;
use crate::project::markers;
use crate::sites::RestSite;

#[derive(Default)]
struct Register {
    /// Every `RestSite` in the tree, with its ID once it has one.
    ids: BTreeMap<InstanceId, Option<ScopedId>>,
    nodes: BTreeMap<ScopedId, InstanceId>,
    /// Those that have entered, perhaps before their actor's component, and were not looked at yet.
    newcomers: Vec<InstanceId>,
}

shared!(fn register_of() -> Register);

/// A `RestSite` has entered the tree, or its values have changed. Runs no game code.
pub fn register(site: &Gd<RestSite>) {
    let node = site.instance_id();
    if register_of(|register| register.ids.contains_key(&node)) {
        _ = enrol(site);
        return;
    }
    let is_first = register_of(|register| {
        register.ids.insert(node, None);
        register.newcomers.push(node);
        register.newcomers.len() == 1
    });
    if is_first {
        // A player that the game frees can come back only if WSRF has seen it.
        pump::later(|| _ = players::all());
    }
    pump::later(move || welcome(node));
}

fn welcome(node: InstanceId) {
    enrol_newcomers();
    let Some(site) = site_node(node).filter(is_present) else {
        return;
    };
    match enrol(&site) {
        Ok(id) => emit_state(&id),
        Err(problem) if problem.code == Code::NoStableId => engine::error(problem),
        Err(_) => {}
    }
}

pub fn unregister(site: InstanceId) {
    let gone = register_of(|register| {
        let id = register.ids.remove(&site)??;
        // The node that replaces it may have come first.
        (register.nodes.get(&id) == Some(&site)).then(|| register.nodes.remove_entry(&id))?
    });
    if let Some((id, _)) = gone {
        machine(|machine| machine.sites.unload(&id));
    }
}

/// A player has come into the site's proximity area. Runs no game code.
pub fn touch(site: &Gd<RestSite>, player: u32) {
    if let Ok(id) = enrol(site)
        && !players::has_just_arrived(player, &id)
    {
        pump::later(move || requests::touch(id, player));
    }
}

/// The ID of a `RestSite`, its actor or a site ID, or why requests for it are refused.
pub fn identify(site: &Variant) -> Result<ScopedId, Problem> {
    let unknown = |why: &str| {
        let message = format!("{site} {why}. Pass a RestSite in the tree, its actor or a site ID.");
        Problem::new(Code::UnknownSite, message)
    };
    if let Ok(node) = site.try_to::<Gd<Node>>() {
        let mut family = std::iter::once(node.clone()).chain(engine::children(&node));
        let site = family.find_map(|node| node.try_cast::<RestSite>().ok());
        let site = site.ok_or_else(|| unknown("is no rest site"))?;
        return match site.is_inside_tree() {
            true => enrol(&site),
            false => Err(unknown("is not in the tree")),
        };
    }
    let text = site.try_to_relaxed::<GString>().ok();
    let id = text.and_then(|text| ScopedId::parse(&text.to_string()));
    let id = id.ok_or_else(|| unknown("names no site"))?;
    refresh(&id)?;
    match machine(|machine| machine.sites.record(&id).is_some()) {
        true => Ok(id),
        false => Err(unknown("is neither loaded nor discovered")),
    }
}

pub fn state(site: &ScopedId) -> SiteState {
    machine(|machine| machine.sites.state(site))
}

/// `None` unless it is loaded.
pub fn find(site: &ScopedId) -> Option<Gd<RestSite>> {
    enrol_newcomers();
    site_node(register_of(|register| register.nodes.get(site).copied())?)
}

pub fn loaded() -> Vec<ScopedId> {
    enrol_newcomers();
    register_of(|register| register.nodes.keys().cloned().collect())
}

/// Reads a site's values anew if it is loaded, since a game or a profile may change them at any time.
pub fn refresh(site: &ScopedId) -> Result<(), Problem> {
    match find(site).map(|node| enrol(&node)) {
        // One that is being unloaded is still known by what was written down.
        Some(Err(problem)) if problem.code != Code::UnknownSite => Err(problem),
        _ => Ok(()),
    }
}

/// Likewise for every site that a save or a list describes.
pub fn refresh_all() {
    let discovered = |site: &ScopedId| state(site) != SiteState::Undiscovered;
    (loaded().into_iter().filter(discovered)).for_each(|site| _ = refresh(&site));
}

pub fn info(site: &ScopedId) -> Option<Gd<SiteInfo>> {
    machine(|machine| {
        let route = machine.sites.progress().routes.get(&site.world);
        Some(SiteInfo::of(site, machine.sites.record(site)?, route))
    })
}

/// Every discovered site, by world and name.
pub fn discovered() -> Vec<Gd<SiteInfo>> {
    listed(|_, _| true)
}

/// Those of them that are travel destinations and not destroyed.
pub fn destinations() -> Vec<Gd<SiteInfo>> {
    listed(|id, site| site.travel.is_some() && !actors::is_destroyed(id))
}

fn listed(keep: fn(&ScopedId, &SiteRecord) -> bool) -> Vec<Gd<SiteInfo>> {
    refresh_all();
    machine(|machine| {
        let progress = machine.sites.progress();
        (progress.sites_by_name().into_iter())
            .filter(|(id, site)| keep(id, site))
            .map(|(id, site)| SiteInfo::of(id, site, progress.routes.get(&id.world)))
            .collect()
    })
}

/// Where a spot is. A site's own point, or else its actor's place: never its other point.
pub fn locate(spot: &Spot) -> Result<Pose, Problem> {
    let (id, point) = match spot {
        Spot::Pose(pose) => return Ok(*pose),
        Spot::RespawnPoint(id) => (id, "respawn_point"),
        Spot::ArrivalPoint(id) => (id, "arrival_point"),
    };
    let site = find(id).ok_or_else(|| missing(id, "is gone"))?;
    let marker = match (spot, site.bind()) {
        (Spot::RespawnPoint(_), site) => site.node_at(&site.respawn_point),
        (_, site) => site.node_at(&site.arrival_point),
    };
    let pose = (marker.into_iter().chain(site.get_parent())).find_map(|node| pose_of(&node));
    pose.ok_or_else(|| {
        let site = path_of(&site);
        let message = format!("{site} has no place to stand. Set its {point} to a 2D or 3D node.");
        Problem::new(Code::NoPlace, message)
    })
}

pub fn missing(site: &ScopedId, how: &str) -> Problem {
    let label = machine(|machine| machine.sites.record(site).map(SiteRecord::label));
    let label = label.unwrap_or_else(|| format!("The site {site}"));
    Problem::new(Code::SiteMissing, format!("{label} {how}."))
}

/// Emits a signal of the `RestSite`, if it is loaded.
pub fn emit(site: &ScopedId, signal: &str, arguments: &[Variant]) {
    if let Some(mut site) = find(site) {
        site.emit_signal(signal, arguments);
    }
}

pub fn emit_state(site: &ScopedId) {
    emit(site, "state_restored", vslice![state(site) as i64]);
}

fn enrol_newcomers() {
    let newcomers = register_of(|register| std::mem::take(&mut register.newcomers));
    for site in newcomers.into_iter().filter_map(site_node) {
        _ = enrol(&site);
    }
}

/// Writes the site into the site table as it is now.
fn enrol(site: &Gd<RestSite>) -> Result<ScopedId, Problem> {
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
    let picture = picture(&site.bind(), &actor);
    let picture = picture.inspect_err(|_| machine(|machine| machine.sites.unload(&id)))?;
    machine(|machine| machine.sites.describe(id.clone(), picture));
    Ok(id)
}

fn note_id(node: InstanceId, id: &ScopedId) {
    let old = register_of(|register| register.ids.get(&node).cloned().flatten());
    if old.is_some_and(|old| old != *id) {
        unregister(node);
    }
    register_of(|register| {
        register.ids.insert(node, Some(id.clone()));
        register.nodes.insert(id.clone(), node);
    });
}

/// Fails if its profile is broken.
fn picture(site: &RestSite, actor: &Gd<Node>) -> Result<LoadedSite, Problem> {
    let world = actors::world_of(actor);
    let (path, room) = worlds::address(actor, world.as_ref());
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
        route: world.as_ref().map(worlds::route_to),
    })
}

fn no_stable_id(site: &Gd<RestSite>) -> Problem {
    let remedy = match site.get_parent().as_ref().is_some_and(markers::is_actor) {
        true => {
            "its actor has no lasting ID. Give the StateComponent a stable_id or, if the game spawns \
             the site, call WSRF.assign_id(actor, id) before add_child"
        }
        false => "its parent has no StateComponent. Add one beside the RestSite",
    };
    let message = format!("The rest site {} can't be used: {remedy}.", path_of(site));
    Problem::new(Code::NoStableId, message)
}

fn site_node(id: InstanceId) -> Option<Gd<RestSite>> {
    Gd::try_from_instance_id(id).ok()
}

fn is_present(site: &Gd<RestSite>) -> bool {
    engine::is_present(&site.clone().upcast())
}

fn path_of(site: &Gd<RestSite>) -> String {
    engine::describe(&site.clone().upcast())
}
