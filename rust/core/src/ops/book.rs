//! The book of sites: which are loaded, how far each has come, and where each player belongs.

use std::collections::BTreeMap;

use super::{Journey, Notice, Place, Route, SiteRecord, SiteState};
use crate::site::Setup;
use crate::world::{FileRef, Ledger, ScopedId, WorldId};

/// A site as the engine describes it while it is in the tree.
#[derive(Clone, Debug, Default)]
pub struct LoadedSite {
    /// The book fills in its state and, from `setup`, its transitions.
    pub record: SiteRecord,
    pub setup: Setup,
    /// `None` in the game-wide world.
    pub route: Option<Route>,
}

#[derive(Clone, Debug, Default)]
pub struct Book {
    journey: Journey,
    loaded: BTreeMap<ScopedId, LoadedSite>,
    current: BTreeMap<u32, ScopedId>,
    /// For each player, the world as it was when this site became the checkpoint.
    marks: BTreeMap<u32, (ScopedId, Ledger)>,
}

impl Book {
    pub fn journey(&self) -> &Journey {
        &self.journey
    }

    pub fn state(&self, site: &ScopedId) -> SiteState {
        (self.journey.sites.get(site)).map_or(SiteState::Undiscovered, |record| record.state)
    }

    /// `None` for a site that is neither discovered nor loaded.
    pub fn record(&self, site: &ScopedId) -> Option<&SiteRecord> {
        (self.journey.sites.get(site)).or_else(|| Some(&self.loaded.get(site)?.record))
    }

    /// `None` while the site is not loaded.
    pub fn setup(&self, site: &ScopedId) -> Option<&Setup> {
        Some(&self.loaded.get(site)?.setup)
    }

    pub fn checkpoint(&self, player: u32) -> Option<&ScopedId> {
        self.journey.players.get(&player)?.checkpoint.as_ref()
    }

    pub fn current(&self, player: u32) -> Option<&ScopedId> {
        self.current.get(&player)
    }

    /// Notes that a site is in the tree, and how it is set up now. Its state is not the engine's to say.
    pub fn describe(&mut self, id: ScopedId, mut site: LoadedSite) {
        let Setup {
            respawn, travel, ..
        } = site.setup;
        site.record.state = SiteState::Undiscovered;
        site.record.respawn = (respawn.is_respawn_point).then_some(respawn.respawn_transition);
        site.record.travel = (travel.is_travel_destination).then_some(travel.travel_transition);
        self.loaded.insert(id.clone(), site);
        self.write_down(&id, self.state(&id));
    }

    pub fn unload(&mut self, site: &ScopedId) {
        self.loaded.remove(site);
    }

    /// Notes where a player stands, and the way back there.
    pub fn note_player(&mut self, index: u32, place: Place, route: Route, scene: Option<FileRef>) {
        self.journey.routes.insert(place.world.clone(), route);
        let player = self.journey.players.entry(index).or_default();
        player.place = Some(place);
        player.scene = scene;
    }

    pub fn add_play_time(&mut self, seconds: f64) {
        self.journey.play_seconds += seconds;
    }

    /// The answer to [`Command::Mark`](super::Command::Mark).
    pub fn mark(&mut self, site: ScopedId, player: u32, ledger: Ledger) {
        self.marks.insert(player, (site, ledger));
    }

    pub(super) fn marked(&self, site: &ScopedId, player: u32) -> Option<&Ledger> {
        let (marked, ledger) = self.marks.get(&player)?;
        (marked == site).then_some(ledger)
    }

    /// Takes a loaded site forward to `goal`, one state at a time, and never back.
    pub(super) fn advance(&mut self, site: &ScopedId, goal: SiteState) -> Vec<Notice> {
        let from = self.state(site);
        self.write_down(site, goal.max(from));
        [SiteState::Discovered, SiteState::Activated]
            .into_iter()
            .filter(|state| from < *state && *state <= goal)
            .map(|state| Notice::Advanced(site.clone(), state))
            .collect()
    }

    /// The one place that sets a player's current site and checkpoint. True if either changed.
    pub(super) fn make_current(&mut self, site: &ScopedId, player: u32, checkpoint: bool) -> bool {
        let mut changed = self.current.insert(player, site.clone()).as_ref() != Some(site);
        if checkpoint && self.would_move_checkpoint(site, player) {
            self.journey.players.entry(player).or_default().checkpoint = Some(site.clone());
            self.marks.remove(&player);
            changed = true;
        }
        changed
    }

    pub(super) fn would_move_checkpoint(&self, site: &ScopedId, player: u32) -> bool {
        self.checkpoint(player) != Some(site)
            && (self.record(site)).is_some_and(|record| record.respawn.is_some())
    }

    /// Replaces all that is known. The world of `ledger` is the one that a respawn rolls back to.
    pub(super) fn replace(&mut self, journey: Journey, ledger: &Ledger) -> Vec<Notice> {
        self.journey = journey;
        for site in self.loaded.keys().cloned().collect::<Vec<_>>() {
            self.write_down(&site, self.state(&site));
        }
        let checkpoints = (self.journey.players.iter())
            .filter_map(|(&index, player)| Some((index, player.checkpoint.clone()?)));
        let before = std::mem::replace(&mut self.current, checkpoints.collect());
        self.marks = (self.current.iter())
            .map(|(&player, site)| (player, (site.clone(), ledger.clone())))
            .collect();
        (self.current.iter())
            .filter(|(player, site)| before.get(player) != Some(site))
            .map(|(&player, site)| Notice::BecameCurrent(site.clone(), player))
            .collect()
    }

    pub(super) fn rename_world(&mut self, old: &WorldId, new: &WorldId) {
        (self.journey).rename_worlds(&BTreeMap::from([(old.clone(), new.clone())]));
        for site in self.current.values_mut().filter(|site| site.world == *old) {
            site.world = new.clone();
        }
    }

    /// Copies a loaded site's description into the journey, once it has been discovered.
    fn write_down(&mut self, id: &ScopedId, state: SiteState) {
        let Some(site) = (self.loaded.get(id)).filter(|_| state > SiteState::Undiscovered) else {
            return;
        };
        let record = site.record.clone();
        (self.journey.sites).insert(id.clone(), SiteRecord { state, ..record });
        if let Some(route) = &site.route {
            self.journey.routes.insert(id.world.clone(), route.clone());
        }
    }
}
