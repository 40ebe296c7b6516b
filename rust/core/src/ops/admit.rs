//! This module accepts or refuses a request. A refusal changes nothing.

use super::operation::Operation;
use super::plan::{self, Step, Trip};
use super::protocol::Checked;
use super::{
    Cause, Code, Command, Kind, Machine, Notice, Phase, Presence, Problem, Progress, Request,
    SiteRecord, Spot, Task, Work,
};
use crate::site::{ActivationMode, DiscoveryMode, Setup, SiteState, Transition};
use crate::world::{Ledger, ScopedId};

/// An accepted request gives the commands that announce what it has already changed.
type Admitted = Checked<Vec<Command>>;

impl Machine {
    pub(super) fn kind_of(&self, request: &Request) -> Kind {
        match request {
            Request::Reset(..) => Kind::Reset,
            Request::Discover(_) => Kind::Discover,
            Request::Interact(site) if self.sites.state(site) == SiteState::Activated => {
                Kind::Action
            }
            Request::Activate(_) | Request::Interact(_) => Kind::Activate,
            Request::Rest(_) => Kind::Rest,
            Request::Respawn(_) | Request::Death(..) => Kind::Respawn,
            Request::Travel(_) | Request::TravelNearby(_) => Kind::Travel,
            Request::GoTo(_) => Kind::GoTo,
            Request::ForgetWorld(_) => Kind::ForgetWorld,
            Request::Save(_) | Request::SaveAt(_) | Request::Autosave(_) | Request::ReportSave => {
                Kind::Save
            }
            Request::Load | Request::Continue(_) => Kind::Load,
            Request::Open(opening, _) => opening.kind(),
            Request::Action(_) => Kind::Action,
            Request::NewGame => Kind::NewGame,
        }
    }

    /// Checks the request and, if it is accepted, gives `op` its steps.
    pub(super) fn admit(&mut self, request: Request, op: &mut Operation) -> Admitted {
        if request.needs_living_player() {
            self.check_alive(op.player)?;
        }
        match request {
            Request::Discover(site) => return self.admit_discovery(&site, op),
            Request::Activate(site) => return self.admit_activation(&site, op),
            Request::Interact(site) => return self.admit_interaction(&site, op),
            Request::Rest(site) => return self.admit_rest(&site, op),
            Request::Respawn(site) => self.admit_respawn(site, op)?,
            Request::Death(death, seconds) => return self.admit_death(death, seconds, op),
            Request::Travel(site) => self.admit_travel(site, op)?,
            Request::TravelNearby(site) => {
                self.check_free()?;
                let name = self.name(&site)?;
                if !self.is_nearby(&site, op) {
                    return refusal(Code::OtherWorld, format!("{name} is in another world."));
                }
                self.admit_travel(site, op)?;
            }
            Request::GoTo(destination) => self.admit_go_to(destination, op)?,
            Request::ForgetWorld(world) => self.admit_forgetting(world, op),
            Request::Reset(request, actor) => op.then(plan::reset(request, actor)),
            Request::Save(routes) => {
                self.autosave.check_not_held()?;
                op.then(plan::save(routes));
            }
            Request::ReportSave => {
                op.then([Step::Commit, Step::Enter(Phase::Save), Step::Do(Task::Act)]);
            }
            Request::Autosave(routes) => op.then(plan::unasked_save(routes, Work::All)),
            Request::SaveAt(site) => {
                let routes = op.facts.routes;
                if !(self.loaded(&site)?.save.save_enabled && routes.any()) {
                    let name = self.name(&site)?;
                    let message = format!("Saving is off at {name}, or in wsrf/save/mode.");
                    return refusal(Code::NotAllowed, message);
                }
                self.autosave.check_not_held()?;
                op.then(plan::save(routes));
            }
            Request::Open(opening, scene) => {
                self.take_lock_from_death();
                self.check_free()?;
                self.plan_opening(opening, scene, op);
            }
            Request::Load | Request::Continue(_) => {
                self.take_lock_from_death();
                self.check_free()?;
                op.holds_lock = true;
                self.hurry();
                op.then([Step::Enter(Phase::Read), Step::Do(Task::Read)]);
                op.then(plan::transition(Kind::Load, Transition::NextFrame));
                op.then([match request {
                    Request::Continue(first_scene) => Step::Continue(first_scene),
                    _ => Step::Resume,
                }]);
            }
            Request::Action(_) => {
                op.then([
                    Step::Commit,
                    Step::Enter(Phase::Action),
                    Step::Do(Task::Act),
                ]);
            }
            Request::NewGame => self.admit_new_game(op)?,
        }
        Ok(Vec::new())
    }

    pub(super) fn admit_touch(&mut self, site: &ScopedId, op: &mut Operation) -> Admitted {
        let activation = self.loaded(site)?.activation;
        self.check_free()?;
        match self.sites.state(site) {
            SiteState::Activated => {
                let would_change = self.sites.current(op.player) != Some(site)
                    || self.sites.would_move_checkpoint(site, op.player);
                if activation.checkpoint_on_return && would_change {
                    return self.admit_return(site, op);
                }
            }
            _ if activation.activation_mode == ActivationMode::Proximity => {
                return self.admit_activation(site, op);
            }
            _ if activation.discovery_mode == DiscoveryMode::Proximity => {
                op.kind = Kind::Discover;
                return self.admit_discovery(site, op);
            }
            _ => {}
        }
        refusal(Code::AlreadyInState, "")
    }

    fn admit_discovery(&mut self, site: &ScopedId, op: &mut Operation) -> Admitted {
        self.check_not_yet(site, SiteState::Discovered, "discovered")?;
        self.loaded(site)?;
        op.committed = true;
        let notices = self.sites.advance(site, SiteState::Discovered);
        Ok(notices.into_iter().map(Command::announce).collect())
    }

    fn admit_activation(&mut self, site: &ScopedId, op: &mut Operation) -> Admitted {
        self.check_not_yet(site, SiteState::Activated, "activated")?;
        let setup = self.loaded(site)?.clone();
        self.check_free()?;
        if setup.activation.rest_on_first_activation {
            self.check_no_reset()?;
            op.holds_lock = true;
            op.then([Step::Open(Kind::Rest)]);
            match self.check_rest(site, op) {
                Ok(()) => op.then(self.rest_steps(site, &setup, op, true)),
                Err(problem) => op.then([Step::Enter(Phase::Validate), Step::Fail(problem)]),
            }
            op.then([Step::Close, Step::Unlock]);
        } else {
            op.committed = true;
            op.then(plan::automatic_save(
                &setup,
                setup.save.save_on_activation,
                &op.facts,
            ));
        }
        if setup.activation.open_menu_after_activation {
            op.then([Step::Menu]);
        }
        Ok(self.activate(site, op.player))
    }

    fn admit_interaction(&mut self, site: &ScopedId, op: &mut Operation) -> Admitted {
        let activation = self.loaded(site)?.activation;
        if self.sites.state(site) == SiteState::Activated {
            self.check_free()?;
            op.then([Step::Menu]);
            return if activation.checkpoint_on_return {
                self.admit_return(site, op)
            } else {
                Ok(Vec::new())
            };
        }
        if activation.activation_mode != ActivationMode::Interaction {
            let name = self.name(site)?;
            let message = format!("{name} is not activated, and interacting does not activate it.");
            return refusal(Code::NotActivated, message);
        }
        self.admit_activation(site, op)
    }

    /// Handles a player who touches or uses an activated site that has `checkpoint_on_return`.
    fn admit_return(&mut self, site: &ScopedId, op: &mut Operation) -> Admitted {
        let setup = self.loaded(site)?;
        let saves =
            setup.save.save_on_activation && self.sites.would_move_checkpoint(site, op.player);
        op.committed = true;
        op.then(plan::automatic_save(setup, saves, &op.facts));
        Ok(self.make_current(site, op.player, true))
    }

    fn admit_rest(&mut self, site: &ScopedId, op: &mut Operation) -> Admitted {
        let setup = self.loaded(site)?;
        self.check_rest(site, op)?;
        self.check_free()?;
        self.check_no_reset()?;
        op.holds_lock = true;
        let activates = self.sites.state(site) != SiteState::Activated;
        op.then(self.rest_steps(site, setup, op, activates));
        Ok(self.activate(site, op.player))
    }

    fn rest_steps(&self, site: &ScopedId, setup: &Setup, op: &Operation, first: bool) -> Vec<Step> {
        let region = self.sites.record(site).map_or("", |record| &record.region);
        let saves = setup.save.save_on_rest || (first && setup.save.save_on_activation);
        let mut steps = plan::rest(site, region, setup, op.player);
        steps.extend(plan::automatic_save(setup, saves, &op.facts));
        steps
    }

    fn admit_respawn(&mut self, site: Option<ScopedId>, op: &mut Operation) -> Checked {
        self.note_refused_respawn(op.player);
        self.check_free()?;
        op.site = site.or_else(|| self.sites.checkpoint(op.player).cloned());
        let transition = match &op.site {
            Some(site) => self.check_destination(site, "a respawn point", |site| site.respawn)?,
            None if op.facts.start.is_some() => Transition::NextFrame,
            None => {
                let message = format!(
                    "Player {} has no checkpoint yet. Activate a rest site first, or switch on \
                     wsrf/respawn/start_is_checkpoint.",
                    op.player
                );
                return refusal(Code::NoCheckpoint, message);
            }
        };
        op.check_player(Presence::Gone)?;
        let trip = match (op.site.clone(), op.facts.start) {
            (Some(site), _) => self.trip_to(site, Spot::RespawnPoint, op)?,
            (None, start) => Trip::within_world(op.player, start.map(Spot::Pose)),
        };
        op.holds_lock = true;
        op.then(plan::transition(Kind::Respawn, transition));
        op.then([Step::Depart(trip)]);
        Ok(())
    }

    fn admit_travel(&mut self, site: ScopedId, op: &mut Operation) -> Checked {
        self.check_free()?;
        let transition =
            self.check_destination(&site, "a travel destination", |site| site.travel)?;
        if op.facts.site_destroyed {
            let message = format!(
                "{} was destroyed, so it is no destination.",
                self.name(&site)?
            );
            return refusal(Code::SiteMissing, message);
        }
        op.check_player(Presence::Here)?;
        let trip = self.trip_to(site, Spot::ArrivalPoint, op)?;
        op.holds_lock = true;
        op.then(plan::transition(Kind::Travel, transition));
        op.then([Step::CheckPlayer, Step::Depart(trip)]);
        Ok(())
    }

    fn admit_new_game(&mut self, op: &mut Operation) -> Checked {
        self.take_lock_from_death();
        self.check_free()?;
        op.holds_lock = true;
        op.committed = true;
        op.then(plan::restore(Ledger::default(), Cause::NewGame));
        op.then([Step::Tell(Notice::StatesReplaced), Step::AwaitWrites]);
        self.hurry();
        self.keep_progress_for_saves();
        self.touches.clear();
        self.sites.replace(Progress::default(), &Ledger::default());
        Ok(())
    }

    /// Discovers and activates the site, and makes it the player's current site. A site that is
    /// already activated only becomes current.
    fn activate(&mut self, site: &ScopedId, player: u32) -> Vec<Command> {
        let notices = self.sites.advance(site, SiteState::Activated);
        let is_first = !notices.is_empty();
        let mut commands: Vec<_> = notices.into_iter().map(Command::announce).collect();
        commands.extend(self.make_current(site, player, true));
        if is_first {
            commands.push(Command::announce(Notice::Presentation(
                site.clone(),
                player,
            )));
        }
        commands
    }

    /// Plans the trip to a site. If the site's world has a redirect, the site gets the new world
    /// ID.
    pub(super) fn trip_to(
        &mut self,
        mut site: ScopedId,
        spot: fn(ScopedId) -> Spot,
        op: &mut Operation,
    ) -> Checked<Trip> {
        if !self.is_nearby(&site, op) {
            let today = op.facts.redirects.resolve(&site.world)?;
            if today != site.world {
                self.sites.rename_world(&site.world, &today);
                site.world = today;
                op.site = Some(site.clone());
            }
        }
        let world = site.world.clone();
        Ok(
            Trip::within_world(op.player, Some(spot(site)))
                .with_world(world, self.sites.progress()),
        )
    }

    fn is_nearby(&self, site: &ScopedId, op: &Operation) -> bool {
        self.sites.setup(site).is_some() || op.is_in(&site.world)
    }

    pub(super) fn check_destination(
        &self,
        site: &ScopedId,
        role: &str,
        transition: fn(&SiteRecord) -> Option<Transition>,
    ) -> Checked<Transition> {
        let name = self.name(site)?;
        if self.sites.state(site) != SiteState::Activated {
            return refusal(Code::NotActivated, format!("{name} is not activated yet."));
        }
        self.sites
            .record(site)
            .and_then(transition)
            .ok_or_else(|| Problem::new(Code::NotAllowed, format!("{name} is not {role}.")))
    }

    fn check_rest(&self, site: &ScopedId, op: &Operation) -> Checked {
        let name = self.name(site)?;
        op.check_player(Presence::Here)?;
        if self
            .sites
            .record(site)
            .is_some_and(|record| record.region.trim().is_empty())
        {
            let message = format!("{name} has no region to reset. Set its `region`, to * for all.");
            return refusal(Code::NoRegion, message);
        }
        if !self.loaded(site)?.rest.can_rest {
            return refusal(Code::NotAllowed, format!("{name} has `can_rest` off."));
        }
        Ok(())
    }

    fn check_not_yet(&self, site: &ScopedId, state: SiteState, word: &str) -> Checked {
        if self.sites.state(site) < state {
            return Ok(());
        }
        let message = format!("{} is already {word}.", self.name(site)?);
        refusal(Code::AlreadyInState, message)
    }

    pub(super) fn check_free(&self) -> Checked {
        match self.lock_holder() {
            Some((id, kind)) => {
                let message = format!("Operation {id} ({}) is still running.", kind.as_str());
                refusal(Code::Busy, message)
            }
            None => Ok(()),
        }
    }

    fn check_no_reset(&self) -> Checked {
        if self.is_resetting() {
            refusal(Code::Busy, "A reset is waiting or running.")
        } else {
            Ok(())
        }
    }

    pub(super) fn loaded(&self, site: &ScopedId) -> Checked<&Setup> {
        let name = self.name(site)?;
        let missing = || Problem::new(Code::SiteMissing, format!("{name} is not loaded."));
        self.sites.setup(site).ok_or_else(missing)
    }

    /// Returns the words by which a message names the site.
    fn name(&self, site: &ScopedId) -> Checked<String> {
        match self.sites.record(site) {
            Some(record) => Ok(record.label()),
            None => refusal(
                Code::UnknownSite,
                format!("No site with the ID \"{site}\" is loaded or was ever discovered."),
            ),
        }
    }
}

fn refusal<T>(code: Code, message: impl Into<String>) -> Checked<T> {
    Err(Problem::new(code, message))
}
