//! Besides the ledger, a save holds the discovered sites, the players' places and the worlds'
//! routes.

use std::collections::BTreeMap;

use super::{Death, DropRecord};
use crate::site::{SiteState, Transition};
use crate::world::{FileRef, Ledger, Parameters, ScopedId, WorldId};

/// The progress is all that a save holds about sites and players.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// Every discovered or activated site has a record here, whether or not it is loaded.
    pub sites: BTreeMap<ScopedId, SiteRecord>,
    /// The key is the player's index.
    pub players: BTreeMap<u32, PlayerRecord>,
    /// Every world that holds one of those sites or players has a route.
    pub routes: BTreeMap<WorldId, Route>,
    /// The scenes that keys name by UID. Their paths find them again if they lose it.
    pub scenes: Vec<FileRef>,
    /// This counts how often New Game+ has begun.
    pub cycle: u64,
    pub play_seconds: f64,
    /// This counts the reported deaths of all players.
    pub deaths: u64,
}

/// A site's record holds all that must be known of the site while it is not loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SiteRecord {
    pub state: SiteState,
    pub display_name: String,
    pub region: String,
    pub thumbnail: String,
    /// The site's actor stands here. An actor that is neither 2D nor 3D has no pose.
    pub pose: Option<Pose>,
    /// This is the actor's node path from the world's root. It leads through any stream cell or
    /// placeholder.
    pub path: String,
    /// If the site lies in a room that is loaded into the world later, this is the room's scene.
    pub room: Option<FileRef>,
    /// A respawn at the site uses this transition. It is `None` if the site is no respawn point.
    pub respawn: Option<Transition>,
    /// A travel to the site uses this transition. It is `None` if the site is no travel
    /// destination.
    pub travel: Option<Transition>,
}

impl SiteRecord {
    /// Returns the words by which a message names the site.
    pub fn label(&self) -> String {
        format!("The site \"{}\" ({})", self.display_name, self.path)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerRecord {
    pub checkpoint: Option<ScopedId>,
    pub place: Option<Place>,
    /// WSRF makes the player from this scene in a level that has no player.
    pub scene: Option<FileRef>,
    /// This is the ledger as it was when the checkpoint was set. It is only kept if a respawn there
    /// may roll back.
    pub roll_back: Option<Ledger>,
    pub death: Option<Death>,
    pub drop: Option<DropRecord>,
}

impl PlayerRecord {
    /// Lists every place that the record holds.
    fn places(&mut self) -> impl Iterator<Item = &mut Place> {
        let deaths = self.death.iter_mut();
        let of_death = deaths.flat_map(|death| death.ground.iter_mut().chain(&mut death.start));
        let of_drop = self.drop.iter_mut().map(|drop| &mut drop.place);
        self.place.iter_mut().chain(of_death).chain(of_drop)
    }
}

/// A place says where a player stood.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub world: WorldId,
    pub pose: Pose,
}

/// A pose is a global transform: the basis column by column, then the origin.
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

/// A route says how to enter a world from anywhere, even from a title screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// Menus show this name for the world.
    pub name: String,
    /// A world that was built by code has no scene.
    pub scene: Option<FileRef>,
    /// A level that is itself the current scene has no host.
    pub host: Option<Host>,
    /// A generated world is made from these.
    pub parameters: Option<Parameters>,
}

impl Route {
    /// Returns the file of the main scene that holds the level, if one does.
    pub fn main_scene(&self) -> Option<&FileRef> {
        self.host.as_ref()?.scene.as_ref()
    }
}

/// A host is the main scene that holds a level.
#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    /// This is `None` if the level lies outside the current scene, such as under an autoload.
    pub scene: Option<FileRef>,
    /// This is the path of the level's parent from the main scene or, with none, from the tree's
    /// root.
    pub parent: String,
}

impl Progress {
    /// Returns the first player's checkpoint, which a slot screen shows.
    pub fn summary_site(&self) -> Option<&SiteRecord> {
        self.sites
            .get(self.players.values().next()?.checkpoint.as_ref()?)
    }

    /// Returns the world of the first player's checkpoint or, with none, the world where it stands.
    pub fn summary_world(&self) -> Option<&Route> {
        let player = self.players.values().next()?;
        let checkpoint = player.checkpoint.as_ref().map(|site| &site.world);
        self.routes
            .get(checkpoint.or(player.place.as_ref().map(|place| &place.world))?)
    }

    /// Returns the sites in the order of a travel list: by world, then by name.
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

    /// Gives each site the ID that `rename` has for it. Of two that become one, the further state stays.
    pub fn rename_sites(&mut self, mut rename: impl FnMut(&ScopedId) -> ScopedId) {
        for (id, site) in std::mem::take(&mut self.sites) {
            let id = rename(&id);
            if self
                .sites
                .get(&id)
                .is_none_or(|other| other.state < site.state)
            {
                self.sites.insert(id, site);
            }
        }
        for player in self.players.values_mut() {
            player.checkpoint = player.checkpoint.as_ref().map(&mut rename);
        }
    }

    /// Replaces each old world ID in `renamed` with its new one.
    pub fn rename_worlds(&mut self, renamed: &BTreeMap<WorldId, WorldId>) {
        let rename = |world: &mut WorldId| {
            if let Some(new) = renamed.get(world) {
                *world = new.clone();
            }
        };
        self.rename_sites(|site| {
            let mut site = site.clone();
            rename(&mut site.world);
            site
        });
        for player in self.players.values_mut() {
            for place in player.places() {
                rename(&mut place.world);
            }
            if let Some(ledger) = &mut player.roll_back {
                ledger.rename_worlds(renamed);
            }
        }
        for (old, route) in std::mem::take(&mut self.routes) {
            match renamed.get(&old) {
                // If two worlds become one, the route that was saved under the new ID wins.
                Some(new) => _ = self.routes.entry(new.clone()).or_insert(route),
                None => _ = self.routes.insert(old, route),
            }
        }
    }
}
