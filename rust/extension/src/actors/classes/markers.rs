//! `WSRFWorld` and `WSRFRegion`.

use engine::ffi;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::actors::{registry, worlds};
use crate::project::markers::{self, MarkerKind};

/// Makes its parent a world: one level, with its own actors and records.
///
/// The current scene is a world without it. A level that a main scene swaps in needs one.
#[derive(GodotClass)]
#[class(init, tool, base = Node, rename = WSRFWorld)]
pub struct WorldMarker {
    /// The name under which saves know this level. When empty, they know it by its scene file.
    /// Changing it later takes an entry in `wsrf/worlds/redirects`.
    #[export]
    world_id: GString,
    /// What the travel list and save slots call this level. When empty, the name of its root.
    #[export]
    display_name: GString,
    base: Base<Node>,
}

#[godot_api]
impl INode for WorldMarker {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED | NodeNotification::UNPARENTED => {
                markers::follow(MarkerKind::World, &self.to_gd().upcast(), what);
            }
            NodeNotification::ENTER_TREE if engine::is_playing() => {
                let level = self.base().get_parent();
                let _reentry = self.base_mut();
                if let Some(level) = level {
                    worlds::entered(level.instance_id());
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_misplaced = self
            .base()
            .get_parent()
            .is_none_or(|parent| self.base().get_owner() != Some(parent));
        let warning = "A WSRFWorld makes its parent a level. Put it directly under the root of the level's scene, so that travel can load it.";
        is_misplaced
            .then(|| GString::from(warning))
            .into_iter()
            .collect()
    }
}

/// Gives region tags to the actors under it or, when it has no children, to those under its parent.
///
/// The nearest one counts, and an actor's own [member StateComponent.regions] come before any.
#[derive(GodotClass)]
#[class(init, tool, base = Node, rename = WSRFRegion)]
pub struct RegionMarker {
    /// Tags such as `Castle.Crypt`. Resetting `Castle` covers that one too.
    #[export]
    #[var(set)]
    regions: PackedStringArray,
    /// A childless region applies to its parent's actors. This keeps one whose children were freed
    /// from doing so.
    had_children: bool,
    base: Base<Node>,
}

#[godot_api]
impl RegionMarker {
    #[func]
    fn set_regions(&mut self, regions: PackedStringArray) {
        let is_inside_tree = self.base().is_inside_tree();
        if is_inside_tree && engine::is_off_main_thread("WSRFRegion.set_regions") {
            return;
        }
        self.regions = regions;
        if is_inside_tree {
            self.base_mut().update_configuration_warnings();
            self.update_actors();
        }
    }
}

impl RegionMarker {
    fn update_actors(&mut self) {
        let Some(parent) = self.base().get_parent().filter(|_| engine::is_playing()) else {
            return;
        };
        let _reentry = self.base_mut();
        for node in engine::branch(&parent) {
            if let Some(actor) = registry::of_node(node.instance_id()) {
                actor.reconfigure(actor.config().settings.clone(), inherited_regions(&node));
            }
        }
    }
}

#[godot_api]
impl INode for RegionMarker {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED | NodeNotification::UNPARENTED => {
                markers::follow(MarkerKind::Region, &self.to_gd().upcast(), what);
            }
            NodeNotification::CHILD_ORDER_CHANGED => self.had_children = engine::is_playing(),
            // The region is added to a level that is running already.
            NodeNotification::ENTER_TREE
                if self
                    .base()
                    .get_parent()
                    .is_some_and(|parent| parent.is_node_ready()) =>
            {
                self.update_actors();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = "Add a tag to Regions, such as Castle.Crypt.";
        self.regions
            .is_empty()
            .then(|| GString::from(warning))
            .into_iter()
            .collect()
    }
}

/// The tags of the nearest `WSRFRegion`. This works in the editor and outside the tree.
pub fn inherited_regions(node: &Gd<Node>) -> PackedStringArray {
    let mut below = None;
    for above in ffi::lineage(node.instance_id()) {
        let markers = markers::all(MarkerKind::Region, above);
        let markers: Vec<Gd<RegionMarker>> = markers
            .into_iter()
            .filter_map(|id| Gd::try_from_instance_id(id).ok())
            .collect();
        let enclosing = markers
            .iter()
            .filter(|marker| Some(marker.instance_id()) == below);
        let childless = markers
            .iter()
            .filter(|marker| marker.get_child_count() == 0 && !marker.bind().had_children);
        let found = enclosing
            .chain(childless)
            .map(|marker| marker.bind().regions.clone())
            .find(|tags| !tags.is_empty());
        if let Some(tags) = found {
            return tags;
        }
        below = Some(above);
    }
    PackedStringArray::new()
}
