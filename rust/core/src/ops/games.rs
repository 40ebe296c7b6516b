//! These operations start, continue and end a game, or begin its next cycle.
//!
//! Each loads a scene, lets go of the old level, replaces all that is remembered, and only then
//! opens the scene. So a missing scene changes nothing, and the new level's `_ready` sees the new
//! game.

use super::operation::Operation;
use super::plan::{self, Step, Trip};
use super::{
    Cause, Code, Kind, Machine, Notice, Phase, PlayerRecord, Problem, Progress, Route, SaveRoutes,
    Task, Work,
};
use crate::site::Transition;
use crate::world::{FileRef, Ledger};

/// An opening says what becomes of the game before a scene is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// Everything is forgotten.
    Start,
    /// The worlds are forgotten, and the cycle goes up by one.
    NextCycle { keep_sites: bool },
    /// The game is saved to these destinations, and then forgotten.
    End(SaveRoutes),
}

impl Opening {
    pub fn kind(self) -> Kind {
        match self {
            Self::Start => Kind::StartGame,
            Self::NextCycle { .. } => Kind::NewGamePlus,
            Self::End(_) => Kind::EndGame,
        }
    }
}

impl Machine {
    /// Tells whether the game is half loaded or half forgotten, or is about to be replaced by a load.
    pub fn is_between_games(&self) -> bool {
        let mut holders = self.operations.values().filter(|op| op.holds_lock);
        holders.any(|op| matches!(op.kind, Kind::Load | Kind::NewGame) || op.has_left_game)
    }

    pub(super) fn plan_opening(&mut self, opening: Opening, scene: FileRef, op: &mut Operation) {
        op.holds_lock = true;
        self.hurry();
        // The save comes before the fade, so that it is made even if the game quits on the next line.
        if let Opening::End(routes) = opening
            && routes.any()
        {
            let save = plan::unasked_save(routes, Work::Deaths);
            op.then(plan::inner(Kind::Save, save));
        }
        op.then(plan::transition(op.kind, Transition::NextFrame));
        op.then(open(scene, Step::ForgetGame(opening)));
    }

    /// Takes the step [`Step::ForgetGame`].
    pub(super) fn forget_game(&mut self, opening: Opening, op: &mut Operation) {
        let (progress, cause) = match opening {
            Opening::NextCycle { keep_sites } => {
                let progress = self.sites.progress().next_cycle(keep_sites);
                (progress, Cause::NextCycle)
            }
            Opening::Start | Opening::End(_) => (Progress::default(), Cause::NewGame),
        };
        self.touches.clear();
        self.sites.replace(progress, &Ledger::default());
        if matches!(opening, Opening::End(_)) {
            // These would put the forgotten game in place of the one that was just saved.
            let problem = Problem::new(Code::Cancelled, "The game has ended.");
            self.drop_saves_behind(op.id, &problem);
        }
        let mut steps = plan::restore(Ledger::default(), cause);
        steps.push(Step::Tell(Notice::StatesReplaced));
        op.prepend(steps);
    }
}

impl Operation {
    /// Takes the step [`Step::Continue`].
    pub(super) fn plan_continuation(&mut self, first_scene: Option<FileRef>) {
        let Some((_, progress)) = &self.loaded else {
            return;
        };
        let trip = Trip::resuming(progress, self.facts.resume_in_place);
        self.site = trip.site().cloned();
        let route = trip.world.as_ref().map(|(_, route)| route.clone());
        let steps = match (route, first_scene) {
            (Some(route), _) if route.scene.is_some() => {
                let mut steps = trip.departure(Kind::Load);
                let is_applied = |step: &Step| matches!(step, Step::ApplySave);
                let at = steps.iter().position(is_applied).unwrap_or_default();
                steps.splice(at..at, [Step::Commit, Step::Do(Task::LeaveFor(route))]);
                steps
            }
            (None, Some(scene)) => open(scene, Step::ApplySave),
            // A level that has no file can't be opened anew.
            _ => vec![Step::Resume],
        };
        self.prepend(steps);
    }

    /// An `end_game` that is interrupted still makes its save, and fails only then. Returns false
    /// for any other operation, and once that save has ended.
    pub(super) fn fail_after_last_save(&mut self, problem: &Problem) -> bool {
        let close = self
            .steps
            .iter()
            .position(|step| matches!(step, Step::Close));
        let Some(close) = close.filter(|_| self.kind == Kind::EndGame) else {
            return false;
        };
        self.steps.truncate(close + 1);
        self.then([Step::Fail(problem.clone())]);
        true
    }
}

/// Returns the steps that open a scene. The step `replace` puts the new game in place.
fn open(scene: FileRef, replace: Step) -> Vec<Step> {
    let route = Route {
        scene: Some(scene.clone()),
        ..Route::default()
    };
    vec![
        Step::Enter(Phase::ChangeWorld),
        Step::Do(Task::FetchWorld(scene.path.as_str().into(), route)),
        Step::Commit,
        Step::Do(Task::LeaveForScene(scene.clone())),
        replace,
        Step::Enter(Phase::ChangeWorld),
        Step::Do(Task::OpenScene(scene)),
    ]
}

impl Progress {
    /// Returns what New Game+ begins with. No checkpoint is kept, since it would lie far ahead.
    fn next_cycle(&self, keep_sites: bool) -> Self {
        let players = self.players.iter().map(|(&index, player)| {
            let player = PlayerRecord {
                scene: player.scene.clone(),
                ..PlayerRecord::default()
            };
            (index, player)
        });
        let mut next = Self {
            players: players.collect(),
            play_seconds: self.play_seconds,
            deaths: self.deaths,
            cycle: self.cycle.saturating_add(1),
            ..Self::default()
        };
        if keep_sites {
            next.sites.clone_from(&self.sites);
            next.routes.clone_from(&self.routes);
        }
        next
    }
}
