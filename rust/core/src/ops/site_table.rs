//! The site table knows the loaded sites, each site's state, and each player's site and checkpoint.

use std::collections::BTreeMap;

use super::{Amount, Death, DropRecord, Notice, Place, Progress, Route, SiteRecord};
use crate::site::{Setup, SiteState};
use crate::world::{FileRef, Ledger, ScopedId, WorldId};

/// The extension describes a site this way while the site is in the tree.
#[derive(Clone, Debug, Default)]
pub struct LoadedSite {
    /// The site table fills in the record's state and, from `setup`, its transitions.
    pub record: SiteRecord,
    pub setup: Setup,
    /// A site in the game-wide world has no route.
    pub route: Option<Route>,
}

#[derive(Clone, Debug, Default)]
pub struct SiteTable {
    /// The progress is what a save holds. It has a record of each discovered site.
    progress: Progress,
    /// These sites are in the tree, whether or not they have been discovered.
    loaded: BTreeMap<ScopedId, LoadedSite>,
    /// Each player has this current site, by player index.
    current: BTreeMap<u32, ScopedId>,
}

impl SiteTable {
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn state(&self, site: &ScopedId) -> SiteState {
        self.progress
            .sites
            .get(site)
            .map_or(SiteState::Undiscovered, |record| record.state)
    }

    /// Returns `None` for a site that is neither discovered nor loaded.
    pub fn record(&self, site: &ScopedId) -> Option<&SiteRecord> {
        self.progress
            .sites
            .get(site)
            .or_else(|| Some(&self.loaded.get(site)?.record))
    }

    /// Returns `None` while the site is not loaded.
    pub fn setup(&self, site: &ScopedId) -> Option<&Setup> {
        Some(&self.loaded.get(site)?.setup)
    }

    pub fn checkpoint(&self, player: u32) -> Option<&ScopedId> {
        self.progress.players.get(&player)?.checkpoint.as_ref()
    }

    pub fn current(&self, player: u32) -> Option<&ScopedId> {
        self.current.get(&player)
    }

    /// Notes that a site is in the tree, and how it is set up now. The state in `site` is ignored,
    /// since only the table decides a site's state.
    pub fn describe(&mut self, id: ScopedId, mut site: LoadedSite) {
        let Setup {
            respawn, travel, ..
        } = site.setup;
        site.record.state = SiteState::Undiscovered;
        site.record.respawn = respawn
            .is_respawn_point
            .then_some(respawn.respawn_transition);
        site.record.travel = travel
            .is_travel_destination
            .then_some(travel.travel_transition);
        self.loaded.insert(id.clone(), site);
        self.copy_to_progress(&id, self.state(&id));
        self.drop_unused_roll_backs();
    }

    pub fn unload(&mut self, site: &ScopedId) {
        self.loaded.remove(site);
    }

    /// Notes where a player stands, and the route into that world.
    pub fn note_player(&mut self, index: u32, place: Place, route: Route, scene: Option<FileRef>) {
        self.progress.routes.insert(place.world.clone(), route);
        let player = self.progress.players.entry(index).or_default();
        player.place = Some(place);
        player.scene = scene;
    }

    pub fn set_cycle(&mut self, cycle: u64) {
        self.progress.cycle = cycle;
    }

    pub fn add_play_time(&mut self, seconds: f64) {
        self.progress.play_seconds += seconds;
    }

    pub fn death(&self, player: u32) -> Option<&Death> {
        self.progress.players.get(&player)?.death.as_ref()
    }

    pub(super) fn note_death(&mut self, player: u32, death: Death) {
        self.progress.deaths = self.progress.deaths.saturating_add(1);
        self.progress.players.entry(player).or_default().death = Some(death);
    }

    pub(super) fn forget_death(&mut self, player: u32) {
        if let Some(player) = self.progress.players.get_mut(&player) {
            player.death = None;
        }
    }

    /// Replaces a dead player's drop, once for each death. Returns true if the player must lose
    /// the amounts.
    pub fn leave_drop(
        &mut self,
        player: u32,
        amounts: BTreeMap<String, Amount>,
        scene: Option<FileRef>,
    ) -> bool {
        let Some(player) = self.progress.players.get_mut(&player) else {
            return false;
        };
        let Some(death) = player.death.as_mut().filter(|death| !death.has_dropped) else {
            return false;
        };
        death.has_dropped = true;
        let has_any = amounts.values().any(|amount| !amount.is_zero());
        let place = death.ground.clone().filter(|_| has_any);
        player.drop = place.map(|place| DropRecord {
            place,
            amounts,
            scene,
        });
        // A death in a level has no ground if that level was forgotten, and the drop with it. A
        // player that was in no level has nowhere to leave its amounts, and keeps them.
        player.drop.is_some() || (has_any && death.start.is_some())
    }

    /// Returns false if the player's drop is another by now, or is gone.
    pub fn take_drop(&mut self, player: u32, drop: &DropRecord) -> bool {
        let player = self.progress.players.get_mut(&player);
        player.is_some_and(|player| player.drop.take_if(|own| own == drop).is_some())
    }

    /// Takes the answer to [`Command::CaptureRollBack`](super::Command::CaptureRollBack).
    pub fn keep_roll_back(&mut self, site: ScopedId, player: u32, ledger: Ledger) {
        let player = self.progress.players.get_mut(&player);
        if let Some(player) = player.filter(|player| player.checkpoint == Some(site)) {
            player.roll_back = Some(ledger);
        }
    }

    pub(super) fn roll_back(&self, site: &ScopedId, player: u32) -> Option<&Ledger> {
        let player = self.progress.players.get(&player)?;
        player
            .roll_back
            .as_ref()
            .filter(|_| player.checkpoint.as_ref() == Some(site))
    }

    /// Drops each roll back whose checkpoint is loaded and has `roll_back_on_respawn` off, to keep
    /// saves small. The set-up of a checkpoint that is not loaded is unknown, so its roll back
    /// stays.
    fn drop_unused_roll_backs(&mut self) {
        for player in self.progress.players.values_mut() {
            let site = player
                .checkpoint
                .as_ref()
                .and_then(|site| self.loaded.get(site));
            if site.is_some_and(|site| !site.setup.respawn.roll_back_on_respawn) {
                player.roll_back = None;
            }
        }
    }

    /// Takes a loaded site forward to `goal`, one state at a time, and never back.
    pub(super) fn advance(&mut self, site: &ScopedId, goal: SiteState) -> Vec<Notice> {
        let from = self.state(site);
        self.copy_to_progress(site, goal.max(from));
        [SiteState::Discovered, SiteState::Activated]
            .into_iter()
            .filter(|state| from < *state && *state <= goal)
            .map(|state| Notice::Advanced(site.clone(), state))
            .collect()
    }

    /// Sets a player's current site and, if asked, its checkpoint. Returns true if either changed.
    pub(super) fn make_current(&mut self, site: &ScopedId, player: u32, checkpoint: bool) -> bool {
        let mut changed = self.current.insert(player, site.clone()).as_ref() != Some(site);
        if checkpoint && self.would_move_checkpoint(site, player) {
            let player = self.progress.players.entry(player).or_default();
            (player.checkpoint, player.roll_back) = (Some(site.clone()), None);
            changed = true;
        }
        changed
    }

    pub(super) fn would_move_checkpoint(&self, site: &ScopedId, player: u32) -> bool {
        self.checkpoint(player) != Some(site)
            && self
                .record(site)
                .is_some_and(|record| record.respawn.is_some())
    }

    /// Replaces the progress. A player that has a checkpoint but no roll back gets `ledger` as one.
    pub(super) fn replace(&mut self, progress: Progress, ledger: &Ledger) -> Vec<Notice> {
        self.progress = progress;
        for site in self.loaded.keys().cloned().collect::<Vec<_>>() {
            self.copy_to_progress(&site, self.state(&site));
        }
        let checkpoints = self
            .progress
            .players
            .iter()
            .filter_map(|(&index, player)| Some((index, player.checkpoint.clone()?)));
        let before = std::mem::replace(&mut self.current, checkpoints.collect());
        for player in self.progress.players.values_mut() {
            if player.checkpoint.is_some() && player.roll_back.is_none() {
                player.roll_back = Some(ledger.clone());
            }
        }
        self.drop_unused_roll_backs();
        self.current
            .iter()
            .filter(|(player, site)| before.get(player) != Some(site))
            .map(|(&player, site)| Notice::BecameCurrent(site.clone(), player))
            .collect()
    }

    /// Makes the world's sites undiscovered, and no player's checkpoint or current site.
    pub(super) fn forget_sites(&mut self, world: &WorldId) {
        self.progress.sites.retain(|site, _| site.world != *world);
        self.current.retain(|_, site| site.world != *world);
        for player in self.progress.players.values_mut() {
            let checkpoint = player.checkpoint.take_if(|site| site.world == *world);
            player.roll_back.take_if(|_| checkpoint.is_some());
        }
    }

    /// Drops all else that the progress has of the world: places, its route, its part of a roll back.
    pub(super) fn forget_places(&mut self, world: &WorldId) {
        for player in self.progress.players.values_mut() {
            player.place.take_if(|place| place.world == *world);
            player.drop.take_if(|drop| drop.place.world == *world);
            if let Some(death) = &mut player.death {
                death.ground.take_if(|place| place.world == *world);
            }
            if let Some(ledger) = &mut player.roll_back {
                ledger.worlds.remove(world);
            }
        }
        // The game may have lit one of its sites again since it asked.
        if self.progress.sites.keys().all(|site| site.world != *world) {
            self.progress.routes.remove(world);
        }
    }

    pub(super) fn rename_world(&mut self, old: &WorldId, new: &WorldId) {
        self.progress
            .rename_worlds(&BTreeMap::from([(old.clone(), new.clone())]));
        for site in self.current.values_mut().filter(|site| site.world == *old) {
            site.world = new.clone();
        }
    }

    /// Copies a loaded site's description into the progress, unless the site is undiscovered.
    fn copy_to_progress(&mut self, id: &ScopedId, state: SiteState) {
        let Some(site) = self
            .loaded
            .get(id)
            .filter(|_| state > SiteState::Undiscovered)
        else {
            return;
        };
        let record = site.record.clone();
        self.progress
            .sites
            .insert(id.clone(), SiteRecord { state, ..record });
        if let Some(route) = &site.route {
            self.progress.routes.insert(id.world.clone(), route.clone());
        }
    }
}
