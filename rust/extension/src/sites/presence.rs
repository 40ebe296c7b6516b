//! A site in a running game registers itself, follows changes to its values, and leaves.

use std::mem;

use godot::prelude::*;
use wsrf_core::ops::Code;

use super::mistakes::Mistake;
use super::state::{Entry, state};
use super::{RestSite, register};
use crate::players::areas::Watch;

pub fn enter(id: InstanceId) {
    state(|state| _ = state.sites.entry(id).or_default());
    let site = register::site_node(id);
    // Code that builds a site in the tree may add its StateComponent on the next line.
    if site.is_some_and(|site| site.bind().id().is_some()) {
        refresh(id);
    } else {
        changed(id);
    }
}

pub fn leave(id: InstanceId) {
    register::unregister(id);
    if let Some(watch) = state(|state| state.sites.remove(&id)).and_then(|entry| entry.watch) {
        watch.end();
    }
}

/// Takes in the site's new values once, later in the frame.
pub fn changed(id: InstanceId) {
    let mark = |site: &mut Entry| mem::replace(&mut site.is_stale, true);
    if state(|state| state.sites.get_mut(&id).map(mark)) == Some(false) {
        Callable::from_fn("wsrf_site_changed", move |_| refresh(id)).call_deferred(&[]);
    }
}

/// Call this when a profile has changed.
pub fn refresh_all() {
    let ids: Vec<InstanceId> = state(|state| state.sites.keys().copied().collect());
    for id in ids {
        changed(id);
    }
}

fn refresh(id: InstanceId) {
    let Some(site) = register::site_node(id) else {
        return;
    };
    let Some((already_reported, old_path, old_watch)) = state(|state| {
        let entry = state.sites.get_mut(&id)?;
        entry.is_stale = false;
        Some((
            mem::take(&mut entry.reported),
            entry.area_path.clone(),
            entry.watch.take(),
        ))
    }) else {
        return;
    };
    let node = site.clone().upcast::<Node>();
    // A rest with no region is refused, and reports it then. A respawn or a travel is never
    // refused for that, so the mistake is reported here.
    let needs_region =
        matches!(site.bind().setup(), Ok(setup) if setup.respawn.resets() || setup.travel.resets());
    let mut reported = site.bind().mistakes();
    reported.retain(|mistake| needs_region || mistake.code != Code::NoRegion.as_str());
    let is_news = |mistake: &&Mistake| !already_reported.contains(mistake);
    for Mistake { message, .. } in reported.iter().filter(is_news) {
        engine::error(format!("{}: {message}", engine::describe(&node)));
    }
    if let Some(mut profile) = site.bind().linked_profile() {
        profile.bind_mut().is_followed = true;
    }
    register::register(&site);
    let path = site.bind().proximity_area.clone();
    let watch = watch_area(&site, &path, path != old_path, old_watch);
    state(|state| {
        if let Some(entry) = state.sites.get_mut(&id) {
            (entry.area_path, entry.watch, entry.reported) = (path, watch, reported);
        }
    });
}

/// Watches the area that the site names now. The `old` watch goes on if nothing has changed.
fn watch_area(
    site: &Gd<RestSite>,
    path: &NodePath,
    is_new_path: bool,
    old: Option<Watch>,
) -> Option<Watch> {
    let area = site.bind().node_at(path);
    let area = area.filter(|area| area.is_class("Area3D") || area.is_class("Area2D"));
    if !is_new_path && old.as_ref().map(Watch::area) == area.as_ref().map(Gd::instance_id) {
        return old;
    }
    if let Some(old) = old {
        old.end();
    }
    if area.is_none() && !path.is_empty() {
        engine::error(format!(
            "{}: `proximity_area` is {path}, which is no Area2D or Area3D. Point it at one.",
            register::path_of(site)
        ));
    }
    Some(Watch::begin(&site.clone().upcast(), area?, register::touch))
}
