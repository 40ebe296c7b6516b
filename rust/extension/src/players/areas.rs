//! This file tracks which players are in which areas. Signals drive it, so a quiet frame is free.

use godot::prelude::*;

use super::state;

/// A visit is one body or area of a player inside a watched area.
#[derive(Clone, Copy)]
pub struct Visit {
    /// The node that watches the area, such as a rest site.
    pub watcher: InstanceId,
    pub player: u32,
    area: InstanceId,
    part: InstanceId,
}

impl Visit {
    /// A restored area forgets who was inside, and sends no signal for that.
    fn goes_on(&self) -> bool {
        let Some((mut area, part)) = engine::node(self.area).zip(engine::node(self.part)) else {
            return false;
        };
        let is_area = part.is_class("Area2D") || part.is_class("Area3D");
        let query = if is_area {
            "overlaps_area"
        } else {
            "overlaps_body"
        };
        area.call(query, vslice![part]).booleanize()
    }
}

/// Lists the visits, the latest first.
pub fn visits() -> Vec<Visit> {
    state(|state| {
        state.visits.retain(Visit::goes_on);
        state.visits.iter().rev().copied().collect()
    })
}

/// A watch holds one node's connections to an `Area2D` or `Area3D`.
pub struct Watch {
    watched: Watched,
    connections: Vec<(&'static str, Callable)>,
}

#[derive(Clone, Copy)]
struct Watched {
    watcher: InstanceId,
    area: InstanceId,
    on_entered: fn(InstanceId, u32),
}

impl Watch {
    /// `on_entered` gets the watcher and the index of each player who enters, or is inside now.
    pub fn begin(watcher: &Gd<Node>, mut area: Gd<Node>, on_entered: fn(InstanceId, u32)) -> Self {
        let watched = Watched {
            watcher: watcher.instance_id(),
            area: area.instance_id(),
            on_entered,
        };
        let mut connections = Vec::new();
        for signal in ["body_entered", "area_entered", "body_exited", "area_exited"] {
            let callable = Callable::from_linked_fn(signal, watcher, move |arguments| {
                match arguments.first().and_then(|part| part.try_to().ok()) {
                    Some(part) if signal.ends_with("entered") => watched.entered(&part),
                    Some(part) => watched.exited(&part),
                    None => {}
                }
            });
            area.connect(signal, &callable);
            connections.push((signal, callable));
        }
        if area.get("monitoring").booleanize() {
            for query in ["get_overlapping_bodies", "get_overlapping_areas"] {
                let inside = area.call(query, &[]).try_to::<AnyArray>();
                for part in inside.iter().flat_map(AnyArray::iter_shared) {
                    if let Ok(part) = part.try_to() {
                        watched.entered(&part);
                    }
                }
            }
        }
        Self {
            watched,
            connections,
        }
    }

    pub fn area(&self) -> InstanceId {
        self.watched.area
    }

    pub fn end(self) {
        let Watched { watcher, area, .. } = self.watched;
        state(|state| state.visits.retain(|visit| visit.watcher != watcher));
        let Some(mut area) = engine::node(area) else {
            return;
        };
        for (signal, callable) in &self.connections {
            if area.is_connected(*signal, callable) {
                area.disconnect(*signal, callable);
            }
        }
    }
}

impl Watched {
    fn entered(self, part: &Gd<Node>) {
        let Some(player) = super::index_of(part) else {
            return;
        };
        let watcher = self.watcher;
        let Some(area) = engine::node(self.area).filter(|_| watcher.lookup_validity()) else {
            return;
        };
        // If the area can see the player itself, the player's sword or sensor does not count.
        let bits = |node: &Gd<Node>, name: &str| node.get(name).try_to::<i64>().unwrap_or(0);
        let is_seen =
            |whole: &Gd<Node>| bits(whole, "collision_layer") & bits(&area, "collision_mask") != 0;
        if super::find(player).is_some_and(|whole| whole != *part && is_seen(&whole)) {
            return;
        }
        let is_same = |visit: &Visit| (visit.watcher, visit.player) == (watcher, player);
        let was_inside = state(|state| state.visits.iter().any(is_same));
        let part = part.instance_id();
        let visit = Visit {
            watcher,
            player,
            area: self.area,
            part,
        };
        state(|state| state.visits.push(visit));
        if !was_inside {
            (self.on_entered)(watcher, player);
        }
    }

    fn exited(self, part: &Gd<Node>) {
        let gone = (self.watcher, part.instance_id());
        let stays = |visit: &Visit| (visit.watcher, visit.part) != gone;
        state(|state| state.visits.retain(stays));
    }
}
