//! `WSRFSiteInfo` describes a site to the game.

use godot::prelude::*;
use wsrf_core::ops::{Pose, Route, SiteRecord, SiteState};
use wsrf_core::world::ScopedId;

use super::id_text;
use crate::project::files;

/// What is known of a rest site, whether it is loaded or not.
#[derive(GodotClass)]
#[class(no_init, tool, rename = WSRFSiteInfo)]
pub struct SiteInfo {
    /// The site's ID, which every call that takes a site accepts.
    #[var(no_set)]
    pub id: GString,
    /// The ID of its world.
    #[var(no_set)]
    pub world_id: GString,
    /// What a menu calls its world.
    #[var(no_set)]
    pub world_name: GString,
    /// The scene that holds it: its room if that is loaded into the world later, or else its level.
    #[var(no_set)]
    pub scene_path: GString,
    /// Its name for players.
    #[var(no_set)]
    pub display_name: GString,
    /// What resting here resets.
    #[var(no_set)]
    pub region: GString,
    /// One of the `STATE_` constants.
    #[var(no_set)]
    pub state: i64,
    /// True until it is activated: nobody can travel to it yet.
    #[var(no_set)]
    pub locked: bool,
    /// The path of its picture, or empty.
    #[var(no_set)]
    pub thumbnail: GString,
    /// Where it stands in its world: a `Vector2` or a `Vector3`, or null if it is neither 2D nor 3D.
    #[var(no_set)]
    pub position: Variant,
}

#[godot_api]
impl SiteInfo {
    /// No player has found it.
    #[constant]
    const STATE_UNDISCOVERED: i64 = SiteState::Undiscovered as i64;
    /// Found, but not activated.
    #[constant]
    const STATE_DISCOVERED: i64 = SiteState::Discovered as i64;
    /// Activated: players can respawn at it and travel to it.
    #[constant]
    const STATE_ACTIVATED: i64 = SiteState::Activated as i64;
}

impl SiteInfo {
    pub fn of(id: &ScopedId, site: &SiteRecord, route: Option<&Route>) -> Gd<Self> {
        let scene = site.room.as_ref().or_else(|| route?.scene.as_ref());
        let scene_path = scene.map(|file| files::locate(file).unwrap_or_else(|| file.path.clone()));
        Gd::from_object(Self {
            id: id_text(Some(id)),
            world_id: GString::from(&*id.world),
            world_name: route.map_or_else(GString::new, |route| GString::from(&route.name)),
            scene_path: GString::from(&scene_path.unwrap_or_default()),
            display_name: GString::from(&site.display_name),
            region: GString::from(&site.region),
            state: site.state as i64,
            locked: site.state != SiteState::Activated,
            thumbnail: GString::from(&site.thumbnail),
            position: match site.pose {
                Some(Pose::Flat([.., x, y])) => Vector2::new(x, y).to_variant(),
                Some(Pose::Spatial([.., x, y, z])) => Vector3::new(x, y, z).to_variant(),
                None => Variant::nil(),
            },
        })
    }
}
