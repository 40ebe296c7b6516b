//! The register of the rest sites that are in the tree of a running game.

use std::collections::{BTreeMap, VecDeque};

use godot::prelude::*;
use wsrf_core::world::ScopedId;

use super::mistakes::Mistake;
use crate::players::areas::Watch;

#[derive(Default)]
pub struct State {
    pub sites: BTreeMap<InstanceId, Entry>,
    /// The node that has each site ID.
    pub nodes: BTreeMap<ScopedId, InstanceId>,
    /// These sites have entered, perhaps before their actor's component, and were not read yet.
    pub unread: Vec<InstanceId>,
    /// Each touch is a site and the player who entered its area. The pump takes them.
    pub touches: VecDeque<(ScopedId, u32)>,
}

#[derive(Default)]
pub struct Entry {
    pub id: Option<ScopedId>,
    /// Whether the site is in the site table, or on its way there.
    pub is_registered: bool,
    /// Whether its values have changed, and a refresh is deferred.
    pub is_stale: bool,
    /// The `proximity_area` that was last read, and the watch on it if it is an area.
    pub area_path: NodePath,
    pub watch: Option<Watch>,
    pub reported: Vec<Mistake>,
}

impl State {
    /// Returns false if the site was registered already.
    pub fn register(&mut self, node: InstanceId) -> bool {
        let is_new =
            !std::mem::replace(&mut self.sites.entry(node).or_default().is_registered, true);
        if is_new {
            self.unread.push(node);
        }
        is_new
    }

    /// Returns the ID that is left with no node. The site's replacement may have taken it already.
    pub fn unregister(&mut self, node: InstanceId) -> Option<ScopedId> {
        let entry = self.sites.get_mut(&node)?;
        entry.is_registered = false;
        let is_its_own = |id: &ScopedId| self.nodes.get(id) == Some(&node);
        let id = entry.id.take().filter(is_its_own)?;
        self.nodes.remove(&id);
        Some(id)
    }

    pub fn set_id(&mut self, node: InstanceId, id: &ScopedId) {
        let entry = self.sites.entry(node).or_default();
        (entry.id, entry.is_registered) = (Some(id.clone()), true);
        self.nodes.insert(id.clone(), node);
    }
}

engine::shared!(pub fn state() -> State);
