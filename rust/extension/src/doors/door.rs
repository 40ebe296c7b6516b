//! `WSRFDoor` takes a player who touches its area to another place.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wsrf_core::site::Query;

use super::Mistake;
use crate::players::triggers::{self, Offer, Response, Trigger};
use crate::project::resources;
use crate::{menu, players, requests};

/// Makes its parent, an [Area2D] or [Area3D], a way to another level or to another place in this one.
///
/// A player who touches the area goes there as by [method WSRF.go_to]. One who arrives inside the area
/// is not sent on until it has left the area and come back. The area's collision mask must cover the
/// player's layer.
#[derive(GodotClass)]
#[class(init, tool, base = Node, rename = WSRFDoor)]
pub struct Door {
    /// The level behind the door. When empty, the door leads within its own level.
    #[export(file = "*.tscn,*.scn")]
    scene_path: GString,
    /// The `spawn_id` of the [WSRFSpawnPoint] at which the player arrives. When empty, the player
    /// stands where that level has it.
    #[export]
    spawn_point: GString,
    /// The door shows a prompt, and waits for the interact input.
    #[export]
    needs_interaction: bool,
    /// What the prompt calls the place behind the door. It is translated.
    #[export]
    display_name: GString,
    /// A tag query that must hold, such as `Key.Crypt and not Boss.Fight`. When empty, all may pass.
    #[export]
    required_tags: GString,
    /// For a level that generates itself: see [method WSRF.go_to_generated].
    #[export]
    parameters: VarDictionary,
    base: Base<Node>,
}

#[godot_api]
impl Door {
    /// A player tried the door, but [member required_tags] does not hold.
    #[signal]
    fn refused(player: Gd<Node>);
}

#[godot_api]
impl INode for Door {
    fn on_notification(&mut self, what: NodeNotification) {
        if triggers::concerns(what) {
            triggers::follow(&self.base_mut(), what);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::warnings(self.mistakes())
    }
}

#[godot_dyn]
impl Trigger for Door {
    fn response(&self, _player: u32) -> Option<Response> {
        Some(Response {
            offer: self.needs_interaction.then(|| Offer {
                verb: "Enter".into(),
                title: self.display_name.clone(),
            }),
            waits_for_lock: true,
            acts_on_arrival: false,
            act: go_through,
        })
    }
}

impl Door {
    pub(super) fn mistakes(&self) -> Vec<Mistake> {
        let of_area = triggers::mistakes(&self.base()).into_iter();
        let of_area = of_area.map(|message| ("blind_door", message.to_owned()));
        let of_tags = self.query().err().map(|why| ("bad_tag_query", why));
        of_area.chain(self.link_mistake()).chain(of_tags).collect()
    }

    fn link_mistake(&self) -> Option<Mistake> {
        let scene = self.scene_path.to_string();
        if scene.is_empty() && self.spawn_point.is_empty() && self.parameters.is_empty() {
            let message =
                "The door leads nowhere. Set its `scene_path`, its `spawn_point` or both.";
            return Some(("unlinked_door", message.to_owned()));
        }
        // Any other name may be one that the game's scene manager knows.
        (scene.contains("://") && resources::find(&scene).is_none()).then(|| {
            let message =
                format!("The door leads to {scene}, which is gone. Set its `scene_path`.");
            ("missing_scene", message)
        })
    }

    fn query(&self) -> Result<Option<Query>, String> {
        let text = self.required_tags.to_string();
        Query::parse(&text).map_err(|error| {
            format!("The door's `required_tags` is \"{text}\": {error}. Nobody can pass until it is mended.")
        })
    }
}

/// This runs game code.
fn go_through(id: InstanceId, player: u32) {
    let find = || Gd::<Door>::try_from_instance_id(id).ok();
    let Some(door) = find() else { return };
    let path = engine::describe(&door.clone().upcast());
    let report = |why| engine::error(format!("{path}: {why}"));
    let (query, link_mistake) = (door.bind().query(), door.bind().link_mistake());
    if let Some((_, why)) = link_mistake {
        return report(why);
    }
    let may_pass = match query {
        Ok(query) => query.is_none_or(|query| menu::holds(&query, player.into())),
        Err(why) => {
            report(why);
            false
        }
    };
    let player_node = players::find(player);
    // The bridge has been asked, and may have freed the door.
    let Some(mut door) = find() else { return };
    if !may_pass {
        door.emit_signal("refused", vslice![player_node]);
        return;
    }
    let (scene, spawn_point, parameters) = {
        let door = door.bind();
        let parameters = door.parameters.clone().upcast_any_dictionary();
        (
            door.scene_path.clone(),
            door.spawn_point.clone(),
            parameters,
        )
    };
    let parameters = Some(&parameters).filter(|parameters| !parameters.is_empty());
    requests::go_to(&scene, parameters, &spawn_point, player.into());
}
