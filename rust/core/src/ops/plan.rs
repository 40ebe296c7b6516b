//! The steps that operations are made of.
//!
//! Rest, respawn, travel, load and new game each take some of one list, in this order: read,
//! transition, fetch the world, restore, enter the world, prepare, reset, effects, place, save.

use std::collections::BTreeMap;

use super::{
    Cause, Facts, Kind, Notice, Phase, PlayerRecord, Problem, Progress, Route, SaveRoutes, Spot,
    Task, Transition,
};
use crate::site::Setup;
use crate::world::{Ledger, ResetRequest, ScopedId, WorldId, reason};

#[derive(Clone, Debug)]
pub enum Step {
    Enter(Phase),
    Tell(Notice),
    Do(Task),
    Fail(Problem),
    /// From here on it changes the world, and can't be cancelled.
    Commit,
    /// An inner step begins, which has a signal of its own however it ends.
    Open(Kind),
    Close,
    Barrier(Transition),
    /// Waits until what held the lock when this was asked has ended.
    AwaitLock,
    AwaitWrites,
    Unlock,
    CheckSite,
    CheckPlayer,
    /// Fails if an actor failed in the reset.
    CheckReport,
    /// Plans the trip that a save asks for, once it has been read.
    Resume,
    /// Plans the way there, once it is known where the players are after the transition.
    Depart(Trip),
    /// Replaces all that is known with the save that was read.
    Adopt,
    /// Plans what happens there, once the site is loaded and can say how it is set up today.
    Arrive(Trip),
    MakeCurrent {
        checkpoint: bool,
    },
    CaptureRollBack(ScopedId, u32),
    Menu,
}

/// Who goes where.
#[derive(Clone, Debug, Default)]
pub struct Trip {
    /// The first leads: it must exist, and a change of world brings to it all who have no spot.
    pub spots: Vec<(u32, Spot)>,
    /// The world, which may be the one that the players are in.
    pub world: Option<(WorldId, Route)>,
    /// False for a save of a game that had no player.
    pub needs_player: bool,
}

impl Trip {
    pub fn within_world(player: u32, spot: Option<Spot>) -> Self {
        Self {
            spots: spot.map(|spot| (player, spot)).into_iter().collect(),
            world: None,
            needs_player: true,
        }
    }

    pub fn bound_for(self, world: WorldId, progress: &Progress) -> Self {
        let route = progress.routes.get(&world).cloned().unwrap_or_default();
        let world = Some((world, route));
        Self { world, ..self }
    }

    /// Where a save puts its players: each at its own spot, if that is in the first one's world.
    pub fn resuming(progress: &Progress, in_place: bool) -> Self {
        let goal = |player: &PlayerRecord| {
            let place = (player.place.clone()).map(|place| (place.world, Spot::Pose(place.pose)));
            let checkpoint = (player.checkpoint.clone())
                .map(|site| (site.world.clone(), Spot::RespawnPoint(site)));
            match in_place {
                true => place.or(checkpoint),
                false => checkpoint.or(place),
            }
        };
        let goals = (progress.players.iter())
            .filter_map(|(&index, player)| Some((index, player, goal(player)?)));
        let Some((_, leader, (world, _))) = goals.clone().next() else {
            return Self::default();
        };
        let spots = goals
            .filter(|(_, _, goal)| goal.0 == world)
            .map(|(index, _, (_, spot))| (index, spot));
        let trip = Self {
            spots: spots.collect(),
            world: None,
            needs_player: leader.place.is_some(),
        };
        trip.bound_for(world, progress)
    }

    pub fn site(&self) -> Option<&ScopedId> {
        self.spots.first()?.1.site()
    }

    /// From the transition until there is ground. `world` is set only if it must be entered.
    pub fn departure(self, kind: Kind) -> Vec<Step> {
        let mut steps = Vec::new();
        if let Some((world, route)) = self.world.clone() {
            let fetch = Task::FetchWorld(world, route);
            steps.extend([Step::Enter(Phase::ChangeWorld), Step::Do(fetch)]);
        }
        // Before the world is entered, so that its `_ready` sees the autoloads as they were saved.
        if kind == Kind::Load {
            steps.push(Step::Adopt);
        }
        if let Some((world, route)) = self.world.clone() {
            let enter = Task::EnterWorld(world, route);
            steps.extend([
                Step::Commit,
                Step::Enter(Phase::ChangeWorld),
                Step::Do(enter),
            ]);
        }
        if !self.spots.is_empty() {
            steps.push(Step::Enter(Phase::Prepare));
            for (_, spot) in &self.spots {
                if let Some(site) = spot.site() {
                    steps.push(Step::Do(Task::Prepare(site.clone())));
                    steps.push(Step::Do(Task::FindSite(site.clone())));
                }
                steps.push(Step::Do(Task::AwaitGround(spot.clone())));
            }
            steps.push(Step::Arrive(self));
        }
        steps
    }

    pub fn placement(&self, kind: Kind) -> Vec<Step> {
        let leader = self.spots.first().cloned();
        let mut steps = vec![Step::Commit, Step::Enter(Phase::Place)];
        // A respawn has mustered its player already, in order to revive it.
        if self.needs_player && kind != Kind::Respawn {
            steps.extend((leader.iter()).map(|(player, _)| Step::Do(Task::EnsurePlayer(*player))));
        }
        let brings_all = self.world.is_some() || kind == Kind::Load;
        steps.push(Step::Do(Task::Place {
            spots: BTreeMap::from_iter(self.spots.clone()),
            others: leader.filter(|_| brings_all).map(|(_, spot)| spot),
        }));
        steps
    }
}

/// The barrier, and a fresh look at the world after it.
pub fn transition(kind: Kind, transition: Transition) -> Vec<Step> {
    let mut steps = vec![Step::Enter(Phase::Transition)];
    if kind != Kind::Load {
        steps.push(Step::Tell(Notice::Started(kind)));
    }
    if transition != Transition::Immediate {
        steps.extend([Step::Do(Task::FadeOut), Step::Barrier(transition)]);
    }
    steps.push(Step::Do(Task::ReadFacts));
    steps
}

pub fn rest(site: &ScopedId, region: &str, setup: &Setup, player: u32) -> Vec<Step> {
    let mut steps = transition(Kind::Rest, setup.rest.rest_transition);
    steps.extend([Step::CheckSite, Step::CheckPlayer, Step::Commit]);
    if setup.rest.reset_on_rest {
        steps.extend(inner_reset(region, reason::REST));
        steps.extend((setup.rest.abort_on_reset_failure).then_some(Step::CheckReport));
    }
    steps.extend([
        Step::Enter(Phase::Effects),
        Step::Tell(Notice::EffectsDue),
        Step::Do(Task::Effects),
        Step::Tell(Notice::Rested(site.clone())),
    ]);
    if setup.respawn.is_respawn_point && setup.respawn.roll_back_on_respawn {
        steps.push(Step::CaptureRollBack(site.clone(), player));
    }
    steps
}

/// What a death does to the world. The player comes back before the region's actors look for it.
pub fn death(player: u32, region: Option<&str>, roll_back: Option<Ledger>) -> Vec<Step> {
    let mut steps = vec![Step::Commit, Step::Enter(Phase::Reset)];
    let region = region.filter(|_| roll_back.is_none());
    steps.extend(roll_back.map(|ledger| Step::Do(Task::Restore(ledger, Cause::RollBack))));
    steps.push(Step::Do(Task::Revive(player)));
    if let Some(region) = region {
        steps.extend(inner_reset(region, reason::PLAYER_DEATH));
    }
    steps
}

pub fn restore(ledger: Ledger, cause: Cause) -> Vec<Step> {
    let task = Task::Restore(ledger, cause);
    vec![Step::Commit, Step::Enter(Phase::Restore), Step::Do(task)]
}

pub fn reset(request: ResetRequest, actor: Option<ScopedId>) -> Vec<Step> {
    vec![
        Step::Commit,
        Step::Enter(Phase::Reset),
        Step::Tell(Notice::ResetStarted(request.clone())),
        Step::Do(Task::Reset(request, actor)),
    ]
}

fn inner_reset(region: &str, reason: &str) -> Vec<Step> {
    inner(
        Kind::Reset,
        reset(ResetRequest::new(region, reason, false), None),
    )
}

/// A save that takes no lock.
pub fn lone_save(routes: SaveRoutes) -> Vec<Step> {
    vec![
        Step::AwaitLock,
        Step::Commit,
        Step::Enter(Phase::Capture),
        Step::Do(Task::Capture(None)),
        Step::Enter(Phase::Save),
        Step::Do(Task::Write(routes)),
    ]
}

/// Needs the site's `save_enabled`, its own trigger, and somewhere to go.
pub fn automatic_save(setup: &Setup, trigger: bool, facts: &Facts) -> Vec<Step> {
    match setup.save.save_enabled && trigger && facts.routes.any() {
        true => inner(Kind::Save, lone_save(facts.routes)),
        false => Vec::new(),
    }
}

fn inner(kind: Kind, mut steps: Vec<Step>) -> Vec<Step> {
    steps.insert(0, Step::Open(kind));
    steps.push(Step::Close);
    steps
}
