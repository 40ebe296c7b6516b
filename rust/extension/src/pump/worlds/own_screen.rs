//! The bridge's `_change_world` may show a loading screen of the game's own. The fade lies above
//! all of the game, so it makes way for as long as that screen is there.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::Control;
use godot::prelude::*;
use wsrf_core::world::WorldId;

use crate::actors::{self, current_scene};
use crate::project::markers::{self, MarkerKind};
use crate::{menu, players};

/// It looks for a loading screen for as long as it lives.
pub struct OwnScreen {
    search: Rc<Search>,
    on_signal: Callable,
}

struct Search {
    world: WorldId,
    scene_path: String,
    old_scene: Option<InstanceId>,
    old_level: Option<InstanceId>,
    /// These covered the screen before the hook began, as the root of a HUD does.
    old_covers: BTreeSet<InstanceId>,
    is_found: Cell<bool>,
}

impl OwnScreen {
    pub fn watch(world: &WorldId, scene_path: &str) -> Self {
        let old_level = actors::current_world().map(|world| world.root);
        let search = Rc::new(Search {
            world: world.clone(),
            scene_path: scene_path.to_owned(),
            old_scene: current_scene().map(|scene| scene.instance_id()),
            old_level,
            old_covers: covers(old_level),
            is_found: Cell::new(false),
        });
        let own = search.clone();
        let on_signal = Callable::from_fn("wsrf_own_screen", move |_| own.show(own.finds_screen()));
        for signal in signals() {
            signal.connect(&on_signal);
        }
        Self { search, on_signal }
    }
}

impl Drop for OwnScreen {
    fn drop(&mut self) {
        for signal in signals() {
            signal.disconnect(&self.on_signal);
        }
        self.search.show(false);
    }
}

/// A scene changes late in its frame, and that frame must already be drawn right.
fn signals() -> Vec<Signal> {
    let Some((tree, root)) = engine::tree().zip(engine::root()) else {
        return Vec::new();
    };
    vec![
        Signal::from_object_signal(&tree, "process_frame"),
        Signal::from_object_signal(&root, "child_entered_tree"),
        Signal::from_object_signal(&tree, "scene_changed"),
    ]
}

impl Search {
    /// A loading screen is a scene on the way to the level, or a control that has come to cover the
    /// screen. Once the level is in, the fade must hide the players until they are placed.
    fn finds_screen(&self) -> bool {
        let is_level = |world: actors::World| {
            let has_its_scene = world.scene.is_some_and(|it| it.path == self.scene_path);
            Some(world.root) != self.old_level && (has_its_scene || world.id == self.world)
        };
        if actors::present_worlds().any(is_level) {
            return false;
        }
        match current_scene().filter(|scene| Some(scene.instance_id()) != self.old_scene) {
            // A scene that holds a player is the main scene, into which the level will come.
            Some(scene) => !players::all().values().any(|it| scene.is_ancestor_of(it)),
            None => !covers(self.old_level).is_subset(&self.old_covers),
        }
    }

    fn show(&self, is_found: bool) {
        if self.is_found.replace(is_found) != is_found {
            menu::set_fade_visible(!is_found);
        }
    }
}

/// Lists the controls outside the levels that have faded in, and fill their viewport.
fn covers(old_level: Option<InstanceId>) -> BTreeSet<InstanceId> {
    let presenter = menu::presenter_node();
    let mut covers = BTreeSet::new();
    let mut nodes = Vec::from_iter(engine::root());
    while let Some(node) = nodes.pop() {
        let id = node.instance_id();
        if Some(id) == old_level || markers::first(MarkerKind::World, id).is_some() {
            continue;
        }
        if let Ok(control) = node.clone().try_cast::<Control>() {
            if !control.is_visible_in_tree() || control.get_modulate().a < 1.0 {
                continue;
            }
            let rect = control.get_global_rect();
            covers.extend(rect.encloses(control.get_viewport_rect()).then_some(id));
        }
        if Some(&node) != presenter.as_ref() {
            nodes.extend(engine::children(&node));
        }
    }
    covers
}
