//! An update may have moved or renamed the game's levels and scenes. This file fits an older save to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use wsrf_core::ops::{Problem, Redirects};
use wsrf_core::save::Save;
use wsrf_core::world::{FileRef, ScopedId, WorldId, split_world_id};

use crate::actors;
use crate::project::files;
use crate::project::resources::find;

pub fn bring_up_to_date(save: &mut Save) -> Result<(), Problem> {
    let (ledger, progress) = (&mut save.ledger, &mut save.progress);
    let routes = progress.routes.iter().map(|(id, route)| (id, &route.scene));
    let memories = ledger.worlds.iter().map(|(id, memory)| (id, &memory.scene));
    let redirects = crate::project::redirects();
    let mut renamed = BTreeMap::new();
    for (id, scene) in routes.chain(memories) {
        let (level, digest) = split_world_id(id);
        let level = world_id(&level.into(), scene.as_ref(), &redirects)?;
        let current = redirects.resolve(&format!("{level}{digest}").into())?;
        if current != *id {
            renamed.insert(id.clone(), current);
        }
    }
    ledger.rename_worlds(&renamed);
    progress.rename_worlds(&renamed);
    // A world that is named after its file must name that file, to be known after the next update.
    for id in renamed.values() {
        let Some(scene) = find(split_world_id(id).0).map(|path| files::file_ref(&path)) else {
            continue;
        };
        if let Some(route) = progress.routes.get_mut(id) {
            route.scene = Some(scene.clone());
        }
        if let Some(memory) = ledger.worlds.get_mut(id) {
            Arc::make_mut(memory).scene = Some(scene);
        }
    }
    for site in progress.sites.values_mut() {
        site.thumbnail = thumbnail(&site.thumbnail);
    }
    rename_scenes(save);
    Ok(())
}

/// Gives each scene in a key the name that it has today, since it may have gained or lost a UID.
fn rename_scenes(save: &mut Save) {
    files::note_named_scenes(std::mem::take(&mut save.progress.scenes));
    let mut names = BTreeMap::new();
    let mut rename = |id: &ScopedId| {
        let mut has_lost_uid = false;
        let id = id.with_scenes(|name| {
            let present = names.entry(name.to_owned());
            let present = present.or_insert_with(|| files::present_name(name));
            has_lost_uid |= present.is_none() && name.starts_with("uid://");
            present.clone().unwrap_or_else(|| name.to_owned())
        });
        if has_lost_uid {
            actors::note_lost_uid(&id);
        }
        id
    };
    save.progress.rename_sites(&mut rename);
    let players = save.progress.players.values_mut();
    let roll_backs = players.filter_map(|player| player.roll_back.as_mut());
    for ledger in roll_backs.chain([&mut save.ledger]) {
        ledger.rename_actors(&mut rename);
    }
}

/// Menus load this path, so one that leads out of the game is dropped.
pub fn thumbnail(path: &str) -> String {
    find(path).map(|_| path.to_owned()).unwrap_or_default()
}

/// Finds a world by UID, then by path, then through the redirects, which may use any of its names.
fn world_id(
    saved: &WorldId,
    scene: Option<&FileRef>,
    redirects: &Redirects,
) -> Result<WorldId, Problem> {
    let scene = scene.filter(|scene| **saved == scene.uid || **saved == scene.path);
    let found = scene.and_then(files::locate);
    let current = found
        .as_ref()
        .map_or(saved.clone(), |path| files::stable_name(path).into());
    let former = scene
        .into_iter()
        .flat_map(|scene| [&scene.uid, &scene.path]);
    let others = found.iter().chain(former).filter(|name| !name.is_empty());
    for name in std::iter::once(current.clone()).chain(others.map(|name| name.as_str().into())) {
        let target = redirects.resolve(&name)?;
        if target != name {
            return Ok(find(&target).map_or(target, |path| files::stable_name(&path).into()));
        }
    }
    Ok(current)
}
