//! What a save holds besides the ledger: the sites found, the players' places, the ways back.

use std::collections::BTreeMap;

use crate::world::{FileRef, Ledger, ScopedId, WorldId};

/// How far the players have come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// Every discovered or activated site, loaded or not.
    pub sites: BTreeMap<ScopedId, SiteRecord>,
    /// By player index.
    pub players: BTreeMap<u32, PlayerRecord>,
    /// Every world that holds one of those sites or players.
    pub routes: BTreeMap<WorldId, Route>,
    pub play_seconds: f64,
}

/// The numbers are those of `RestSite.STATE_*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SiteState {
    #[default]
    Undiscovered = 0,
    Discovered = 1,
    Activated = 2,
}

/// How long an operation waits for the game's fade. The numbers are those of `RestSite.TRANSITION_*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transition {
    Immediate = 0,
    #[default]
    NextFrame = 1,
    Manual = 2,
}

/// All that must be known of a site while it is not loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SiteRecord {
    pub state: SiteState,
    pub display_name: String,
    pub region: String,
    pub thumbnail: String,
    /// Where its actor stands. `None` for an actor that is neither 2D nor 3D.
    pub pose: Option<Pose>,
    /// Its actor's node path from the world's root, which leads through any cell or placeholder.
    pub path: String,
    /// The scene that holds it, where that is a room loaded into the world later.
    pub room: Option<FileRef>,
    /// The transition of a respawn here. `None` if it is no respawn point.
    pub respawn: Option<Transition>,
    /// The transition of a travel to here. `None` if it is no travel destination.
    pub travel: Option<Transition>,
}

impl SiteRecord {
    /// How a message names the site.
    pub fn label(&self) -> String {
        format!("The site \"{}\" ({})", self.display_name, self.path)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerRecord {
    pub checkpoint: Option<ScopedId>,
    pub place: Option<Place>,
    /// The player's own scene, for a level that has none.
    pub scene: Option<FileRef>,
    /// The world as it was when the checkpoint became that, if a respawn there may roll back.
    pub roll_back: Option<Ledger>,
}

/// Where a player stood.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub world: WorldId,
    pub pose: Pose,
}

/// A global transform: the basis column by column, then the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pose {
    Flat([f32; 6]),
    Spatial([f32; 12]),
}

impl Pose {
    pub fn is_finite(&self) -> bool {
        let numbers = match self {
            Self::Flat(numbers) => &numbers[..],
            Self::Spatial(numbers) => &numbers[..],
        };
        numbers.iter().all(|number| number.is_finite())
    }
}

/// How to get into a world from anywhere, a title screen included.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// What a menu calls the world.
    pub name: String,
    /// `None` for a world that was built by code.
    pub scene: Option<FileRef>,
    /// `None` where the level is the current scene itself.
    pub host: Option<Host>,
}

impl Route {
    /// The file of the main scene that holds the level, if one does.
    pub fn main_scene(&self) -> Option<&FileRef> {
        self.host.as_ref()?.scene.as_ref()
    }
}

/// The main scene that holds a level.
#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    /// `None` where the level hangs outside the current scene, as under an autoload.
    pub scene: Option<FileRef>,
    /// The path of the level's parent: from the main scene, or else from the tree's root.
    pub parent: String,
}

impl Progress {
    /// The first player's checkpoint, which a slot screen shows.
    pub fn headline_site(&self) -> Option<&SiteRecord> {
        self.sites
            .get(self.players.values().next()?.checkpoint.as_ref()?)
    }

    /// The world of that checkpoint or, with none, the world where the first player stands.
    pub fn headline_world(&self) -> Option<&Route> {
        let player = self.players.values().next()?;
        let checkpoint = player.checkpoint.as_ref().map(|site| &site.world);
        (self.routes).get(checkpoint.or(player.place.as_ref().map(|place| &place.world))?)
    }

    /// In the order of a travel list: by world, then by name.
    pub fn sites_by_name(&self) -> Vec<(&ScopedId, &SiteRecord)> {
        let mut sites: Vec<_> = self.sites.iter().collect();
        sites.sort_by_cached_key(|(id, site)| {
            let world = self
                .routes
                .get(&id.world)
                .map(|route| route.name.to_lowercase());
            (world, &id.world, site.display_name.to_lowercase())
        });
        sites
    }

    /// Gives each world the ID that it has today.
    pub fn rename_worlds(&mut self, renamed: &BTreeMap<WorldId, WorldId>) {
        let rename = |world: &mut WorldId| {
            if let Some(new) = renamed.get(world) {
                *world = new.clone();
            }
        };
        for (mut id, site) in std::mem::take(&mut self.sites) {
            rename(&mut id.world);
            if (self.sites.get(&id)).is_none_or(|other| other.state < site.state) {
                self.sites.insert(id, site);
            }
        }
        for player in self.players.values_mut() {
            let checkpoint = player.checkpoint.iter_mut().map(|site| &mut site.world);
            let place = player.place.iter_mut().map(|place| &mut place.world);
            checkpoint.chain(place).for_each(rename);
            if let Some(ledger) = &mut player.roll_back {
                ledger.rename_worlds(renamed);
            }
        }
        for (old, route) in std::mem::take(&mut self.routes) {
            match renamed.get(&old) {
                // Where two worlds become one, the route written under today's ID is the right one.
                Some(new) => _ = self.routes.entry(new.clone()).or_insert(route),
                None => _ = self.routes.insert(old, route),
            }
        }
    }
}
