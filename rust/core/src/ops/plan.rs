//! This module lists the steps that each operation is made of.
//!
//! Rest, respawn, travel, load and new game each take some of one list, in this order: read,
//! transition, fetch the world, restore, enter the world, prepare, reset, effects, place, save.

use std::collections::BTreeMap;

use super::{
    Cause, Destination, Facts, Kind, Notice, Opening, Phase, PlayerRecord, Problem, Progress,
    Route, SaveRoutes, Spot, Task, Work,
};
use crate::site::{Setup, Transition};
use crate::world::{FileRef, Ledger, ResetRequest, ScopedId, WorldId, reason};

#[derive(Clone, Debug)]
pub enum Step {
    Enter(Phase),
    Tell(Notice),
    Do(Task),
    Fail(Problem),
    /// From this step on, the operation changes the world and can't be cancelled.
    Commit,
    /// An inner step begins, which has a signal of its own however it ends.
    Open(Kind),
    Close,
    Barrier(Transition),
    /// The operation waits until no earlier operation holds the lock.
    AwaitLock,
    AwaitWrites,
    /// The operation waits until no trip is on its way out of the present world.
    AwaitDeparture,
    ForgetSites(WorldId),
    ForgetPlaces(WorldId),
    /// The operation waits a while for this work in flight to end.
    Settle(Work),
    Unlock,
    CheckSite,
    CheckPlayer,
    /// The operation fails if an actor failed in the reset.
    CheckReport,
    /// A load plans the trip to the players' places in the save that it has read.
    Resume,
    /// `continue_game` does the same, but opens the level anew, or else this scene.
    Continue(Option<FileRef>),
    /// The progress and the ledger are replaced with those that the next game begins with.
    ForgetGame(Opening),
    /// An automatic save is left out if saves are held.
    CheckHolds,
    /// The operation plans the way to the destination. This comes after the transition, since the
    /// game may change the level during it.
    Depart(Trip),
    /// A `go_to` plans the way to its destination, after the transition.
    Seek(Destination),
    /// A load replaces the ledger and the progress with those of the save that it has read.
    ApplySave,
    /// The operation plans the arrival. This comes after the site has loaded, since the steps
    /// depend on the site's present set-up.
    Arrive(Trip),
    MakeCurrent {
        checkpoint: bool,
    },
    CaptureRollBack(ScopedId, u32),
    /// A reported death waits until the lock is free, takes it, and plans its transition.
    TakeTurn,
    /// A reported death chooses its destination.
    SetOut,
    /// The operation's dead players live again.
    Revived,
    Menu,
}

/// A trip says which players go where.
#[derive(Clone, Debug, Default)]
pub struct Trip {
    /// The first of these players must exist. After a change of world, each player that has no spot
    /// of its own is placed at the first one's.
    pub spots: Vec<(u32, Spot)>,
    /// The destination is in this world, which may be the one that the players are already in.
    pub world: Option<(WorldId, Route)>,
    /// This is false when loading the save of a game that had no player.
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

    pub fn with_world(self, world: WorldId, progress: &Progress) -> Self {
        let route = progress.routes.get(&world).cloned().unwrap_or_default();
        let world = Some((world, route));
        Self { world, ..self }
    }

    /// Returns the trip that puts the players where a save has them. A player gets its own spot
    /// only if that is in the same world as the first player's.
    pub fn resuming(progress: &Progress, in_place: bool) -> Self {
        let goal = |player: &PlayerRecord| {
            let place = player
                .place
                .clone()
                .map(|place| (place.world, Spot::Pose(place.pose)));
            let checkpoint = player
                .checkpoint
                .clone()
                .map(|site| (site.world.clone(), Spot::RespawnPoint(site)));
            if let Some(death) = &player.death {
                let start = death.start.clone();
                let start = start.map(|start| (start.world, Spot::Pose(start.pose)));
                checkpoint.or(start).or(place)
            } else if in_place {
                place.or(checkpoint)
            } else {
                checkpoint.or(place)
            }
        };
        let goals = progress
            .players
            .iter()
            .filter_map(|(&index, player)| Some((index, player, goal(player)?)));
        let Some((_, first, (world, _))) = goals.clone().next() else {
            return Self::default();
        };
        let spots = goals
            .filter(|(_, _, goal)| goal.0 == world)
            .map(|(index, _, (_, spot))| (index, spot));
        let trip = Self {
            spots: spots.collect(),
            world: None,
            needs_player: first.place.is_some(),
        };
        trip.with_world(world, progress)
    }

    pub fn site(&self) -> Option<&ScopedId> {
        self.spots.first()?.1.site()
    }

    /// Returns the steps from the end of the transition until the destination is loaded. By now,
    /// `world` is set only if that world must be entered.
    pub fn departure(self, kind: Kind) -> Vec<Step> {
        let mut steps = Vec::new();
        if let Some((world, route)) = self.world.clone() {
            let fetch = Task::FetchWorld(world, route);
            steps.extend([Step::Enter(Phase::ChangeWorld), Step::Do(fetch)]);
        }
        // The save is applied before the world is entered, so that the level's `_ready` sees the
        // autoloads as they were saved.
        if kind == Kind::Load {
            steps.push(Step::ApplySave);
        } else if self.world.is_some() {
            steps.push(Step::Settle(Work::Deaths));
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
        let first = self.spots.first().cloned();
        let mut steps = vec![Step::Commit, Step::Enter(Phase::Place)];
        // A respawn has already made sure that its player exists, when it revived the player.
        if self.needs_player && kind != Kind::Respawn {
            steps.extend(
                first
                    .iter()
                    .map(|(player, _)| Step::Do(Task::EnsurePlayer(*player))),
            );
        }
        let brings_all = self.world.is_some() || kind == Kind::Load;
        steps.push(Step::Do(Task::Place {
            spots: BTreeMap::from_iter(self.spots.clone()),
            others: first.filter(|_| brings_all).map(|(_, spot)| spot),
        }));
        steps.push(Step::Revived);
        steps
    }
}

/// Returns the steps of a transition. The facts are read again after it, since game code has run.
pub fn transition(kind: Kind, transition: Transition) -> Vec<Step> {
    let mut steps = vec![Step::Enter(Phase::Transition)];
    if kind != Kind::Load && !kind.is_opening() {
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
        steps.extend(
            setup
                .rest
                .abort_on_reset_failure
                .then_some(Step::CheckReport),
        );
    }
    steps.extend([
        Step::Enter(Phase::Effects),
        Step::Do(Task::Refill(player)),
        Step::Tell(Notice::EffectsDue),
        Step::Do(Task::Effects),
        Step::Tell(Notice::Rested(site.clone())),
    ]);
    if setup.respawn.is_respawn_point && setup.respawn.roll_back_on_respawn {
        steps.push(Step::CaptureRollBack(site.clone(), player));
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

pub fn inner_reset(region: &str, reason: &str) -> Vec<Step> {
    inner(
        Kind::Reset,
        reset(ResetRequest::new(region, reason, false), None),
    )
}

/// Returns the steps of a save. A save waits for the lock, but does not take it.
pub fn save(routes: SaveRoutes) -> Vec<Step> {
    vec![
        Step::AwaitLock,
        Step::Commit,
        Step::Enter(Phase::Capture),
        Step::Settle(Work::All),
        Step::Do(Task::Capture(None)),
        Step::Enter(Phase::Save),
        Step::Do(Task::Write(routes)),
    ]
}

/// Returns the steps of a save that the player has not asked for, which waits for `work`. A hold
/// may begin during that wait.
pub fn unasked_save(routes: SaveRoutes, work: Work) -> Vec<Step> {
    let steps = save(routes).into_iter().flat_map(|step| match step {
        Step::AwaitLock => vec![step, Step::CheckHolds],
        Step::Settle(_) => vec![Step::Settle(work), Step::CheckHolds],
        _ => vec![step],
    });
    steps.collect()
}

/// Returns the steps of an automatic save. There are none unless the site has `save_enabled`, the
/// trigger is on, and the save mode sends saves somewhere.
pub fn automatic_save(setup: &Setup, trigger: bool, facts: &Facts) -> Vec<Step> {
    if setup.save.save_enabled && trigger && facts.routes.any() {
        inner(Kind::Save, unasked_save(facts.routes, Work::All))
    } else {
        Vec::new()
    }
}

pub fn inner(kind: Kind, mut steps: Vec<Step>) -> Vec<Step> {
    steps.insert(0, Step::Open(kind));
    steps.push(Step::Close);
    steps
}
