//! A site's life in a running game: it registers, follows changes to its values, and leaves.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::ops::Code;

use super::RestSite;
use super::mistakes::Mistake;
use super::proximity::Watch;
use crate::ops;

#[derive(Default)]
struct Presence {
    watch: Option<Watch>,
    reported: Vec<Mistake>,
    is_stale: bool,
}

engine::shared!(fn present() -> FxHashMap<InstanceId, Presence>);

pub fn enter(id: InstanceId) {
    present(|sites| sites.insert(id, Presence::default()));
    let site = Gd::<RestSite>::try_from_instance_id(id);
    // Code that builds a site in the tree may add its StateComponent on the next line.
    match site.is_ok_and(|site| site.bind().id().is_some()) {
        true => refresh(id),
        false => changed(id),
    }
}

pub fn leave(id: InstanceId) {
    if let Some(watch) = present(|sites| sites.remove(&id)?.watch) {
        watch.end();
    }
    ops::sites::unregister(id);
}

/// Takes in the site's new values once, later in the frame.
pub fn changed(id: InstanceId) {
    let mark = |site: &mut Presence| std::mem::replace(&mut site.is_stale, true);
    if present(|sites| sites.get_mut(&id).map(mark)) == Some(false) {
        Callable::from_fn("wsrf_site_changed", move |_| refresh(id)).call_deferred(&[]);
    }
}

/// A profile has changed.
pub fn refresh_all() {
    let ids: Vec<InstanceId> = present(|sites| sites.keys().copied().collect());
    ids.into_iter().for_each(changed);
}

fn refresh(id: InstanceId) {
    let Ok(site) = Gd::<RestSite>::try_from_instance_id(id) else {
        return;
    };
    let Some(old) = present(|sites| sites.get_mut(&id).map(std::mem::take)) else {
        return;
    };
    let node = site.clone().upcast::<Node>();
    // A rest with no region is refused, and says so then. A respawn can't be refused for that.
    let needs_region = (site.bind().setup()).is_ok_and(|setup| setup.respawn.resets());
    let mut reported = site.bind().mistakes();
    reported.retain(|mistake| needs_region || mistake.code != Code::NoRegion.as_str());
    let is_news = |mistake: &&Mistake| !old.reported.contains(mistake);
    for Mistake { message, .. } in reported.iter().filter(is_news) {
        engine::error(format!("{}: {message}", engine::describe(&node)));
    }
    if let Some(mut profile) = site.bind().linked_profile() {
        profile.bind_mut().is_followed = true;
    }
    ops::sites::register(&site);
    let watch = Watch::follow(&site, old.watch);
    present(|sites| {
        if let Some(presence) = sites.get_mut(&id) {
            (presence.watch, presence.reported) = (watch, reported);
        }
    });
}
