//! These queries find a site by whatever names it, and tell what the site table knows of it.

use godot::prelude::*;
use wsrf_core::ops::{Code, Pose, Problem, SiteRecord, SiteState, Spot};
use wsrf_core::world::ScopedId;

use super::RestSite;
use super::register::{find, loaded, path_of, refresh, sync_site};
use crate::actors;
use crate::ops::{SiteInfo, machine};
use crate::players::pose_of;

/// Returns the ID of a `RestSite`, of its actor or in a text, or why requests for it are refused.
pub fn identify(site: &Variant) -> Result<ScopedId, Problem> {
    let unknown = |why: &str| {
        let message = format!("{site} {why}. Pass a RestSite in the tree, its actor or a site ID.");
        Problem::new(Code::UnknownSite, message)
    };
    if let Ok(node) = site.try_to::<Gd<Node>>() {
        let mut family = std::iter::once(node.clone()).chain(engine::children(&node));
        let site = family.find_map(|node| node.try_cast::<RestSite>().ok());
        let site = site.ok_or_else(|| unknown("is no rest site"))?;
        return if site.is_inside_tree() {
            sync_site(&site)
        } else {
            Err(unknown("is not in the tree"))
        };
    }
    let text = site.try_to_relaxed::<GString>().ok();
    let id = text.and_then(|text| ScopedId::parse(&text.to_string()));
    let id = id.ok_or_else(|| unknown("names no site"))?;
    refresh(&id)?;
    if machine(|machine| machine.sites.record(&id).is_some()) {
        Ok(id)
    } else {
        Err(unknown("is neither loaded nor discovered"))
    }
}

pub fn state_of(site: &ScopedId) -> SiteState {
    machine(|machine| machine.sites.state(site))
}

/// Reads anew the values of every loaded site that a save or a list describes.
pub fn refresh_all() {
    for site in loaded() {
        if state_of(&site) != SiteState::Undiscovered {
            _ = refresh(&site);
        }
    }
}

pub fn info(site: &ScopedId) -> Option<Gd<SiteInfo>> {
    let record = machine(|machine| machine.sites.record(site).cloned())?;
    let route = machine(|machine| machine.sites.progress().routes.get(&site.world).cloned());
    Some(SiteInfo::of(site, &record, route.as_ref()))
}

/// Lists every discovered site, by world and name.
pub fn discovered() -> Vec<Gd<SiteInfo>> {
    listed(|_| true).iter().filter_map(info).collect()
}

/// Lists the discovered sites that are travel destinations and not destroyed.
pub fn destinations() -> Vec<Gd<SiteInfo>> {
    let mut sites = listed(|site| site.travel.is_some());
    sites.retain(|id| !actors::is_destroyed(id));
    sites.iter().filter_map(info).collect()
}

fn listed(keep: fn(&SiteRecord) -> bool) -> Vec<ScopedId> {
    refresh_all();
    machine(|machine| {
        let mut sites = machine.sites.progress().sites_by_name();
        sites.retain(|(_, site)| keep(site));
        sites.into_iter().map(|(id, _)| id.clone()).collect()
    })
}

/// Returns the pose of a spot. A site that lacks the point gives its actor's pose.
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
    let pose = marker.as_ref().and_then(pose_of);
    let pose = pose.or_else(|| pose_of(&site.get_parent()?));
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
    emit(site, "state_restored", vslice![state_of(site) as i64]);
}
