//! Which players are in which sites' areas. Signals drive it, so a quiet frame costs nothing.

use godot::prelude::*;

use super::RestSite;
use crate::ops;

/// One body or area of a player's, inside a site's area.
#[derive(Clone, Copy, PartialEq)]
pub struct Visit {
    pub site: InstanceId,
    pub player: u32,
    part: InstanceId,
}

engine::shared!(fn visits() -> Vec<Visit>);

/// The latest first.
pub fn visitors() -> Vec<Visit> {
    visits(|visits| visits.iter().rev().copied().collect())
}

/// A site's connections to its `proximity_area`.
pub(super) struct Watch {
    site: InstanceId,
    path: NodePath,
    area: Option<InstanceId>,
    connections: Vec<(&'static str, Callable)>,
}

impl Watch {
    /// Watches the area that the site names now. `old` goes on if that is still the same.
    pub fn follow(site: &Gd<RestSite>, old: Option<Self>) -> Option<Self> {
        let path = site.bind().proximity_area.clone();
        let area = site.bind().node_at(&path);
        let area = area.filter(|area| area.is_class("Area3D") || area.is_class("Area2D"));
        let mut watch = Self {
            site: site.instance_id(),
            path,
            area: area.as_ref().map(Gd::instance_id),
            connections: Vec::new(),
        };
        match old {
            Some(old) if (&old.path, old.area) == (&watch.path, watch.area) => return Some(old),
            Some(old) => old.end(),
            None => {}
        }
        match area {
            Some(area) => watch.connect(site, area),
            None if watch.path.is_empty() => return None,
            None => engine::error(format!(
                "{}: `proximity_area` is {}, which is no Area2D or Area3D. Point it at one.",
                engine::describe(&site.clone().upcast()),
                watch.path
            )),
        }
        Some(watch)
    }

    pub fn end(self) {
        visits(|visits| visits.retain(|visit| visit.site != self.site));
        let Some(mut area) = self.area.and_then(engine::node) else {
            return;
        };
        for (signal, callable) in &self.connections {
            if area.is_connected(*signal, callable) {
                area.disconnect(*signal, callable);
            }
        }
    }

    fn connect(&mut self, site: &Gd<RestSite>, mut area: Gd<Node>) {
        let (site_id, area_id) = (self.site, area.instance_id());
        for signal in ["body_entered", "area_entered", "body_exited", "area_exited"] {
            let callable = Callable::from_linked_fn(signal, site, move |arguments| {
                let part = arguments.first().and_then(|part| part.try_to().ok());
                match part {
                    Some(part) if signal.ends_with("entered") => entered(site_id, area_id, &part),
                    Some(part) => exited(site_id, &part),
                    None => {}
                }
            });
            area.connect(signal, &callable);
            self.connections.push((signal, callable));
        }
        if area.get("monitoring").booleanize() {
            for query in ["get_overlapping_bodies", "get_overlapping_areas"] {
                let inside = area.call(query, &[]).try_to::<AnyArray>();
                for part in inside.iter().flat_map(AnyArray::iter_shared) {
                    if let Ok(part) = part.try_to() {
                        entered(site_id, area_id, &part);
                    }
                }
            }
        }
    }
}

fn entered(site: InstanceId, area: InstanceId, part: &Gd<Node>) {
    let Some(player) = ops::players::index_of(part) else {
        return;
    };
    let (Ok(site_node), Some(area)) = (Gd::try_from_instance_id(site), engine::node(area)) else {
        return;
    };
    // Where the area can see the player itself, a sword or a wide sensor does not stand in for it.
    let bits = |node: &Gd<Node>, name: &str| node.get(name).try_to::<i64>().unwrap_or(0);
    let is_seen =
        |whole: &Gd<Node>| bits(whole, "collision_layer") & bits(&area, "collision_mask") != 0;
    if ops::players::find(player).is_some_and(|whole| whole != *part && is_seen(&whole)) {
        return;
    }
    let part = part.instance_id();
    let is_arrival = visits(|visits| {
        let was_inside = visits
            .iter()
            .any(|visit| (visit.site, visit.player) == (site, player));
        visits.push(Visit { site, player, part });
        !was_inside
    });
    if is_arrival {
        ops::sites::touch(&site_node, player);
    }
}

fn exited(site: InstanceId, part: &Gd<Node>) {
    let gone = (site, part.instance_id());
    visits(|visits| visits.retain(|visit| (visit.site, visit.part) != gone));
}
