//! This folder turns a game's call into a request to the machine, and its answer into a ticket.

pub mod autosave;
mod deaths;
mod facts;
mod games;
mod guard;
mod state;
mod submission;
mod worlds;

use godot::prelude::*;
use wsrf_core::ops::{Admission, Code, Facts, Kind, OpId, Problem, Reply, Request, SaveRoutes};
use wsrf_core::world::{ResetRequest, ScopedId};

use crate::ops::{self, Ticket, machine};
use crate::{actors, players, saving, sites};

pub use deaths::report_death;
pub use facts::{facts, progress};
pub use games::{continue_game, end_game, new_game_plus, start_game};
pub use guard::guard;
use state::state;
pub use submission::{Payload, SceneWatch, Submission, Work};
pub use worlds::{forget_world, go_to};

pub fn discover(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Discover, site, player, Request::Discover)
}

pub fn activate(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Activate, site, player, Request::Activate)
}

pub fn interact(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Activate, site, player, Request::Interact)
}

pub fn rest(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Rest, site, player, Request::Rest)
}

/// Asks for a site's Save action, which goes where automatic saves go.
pub fn save_at(site: &Variant, player: i64) -> Gd<Ticket> {
    at_site(Kind::Save, site, player, Request::SaveAt)
}

pub fn at_site(
    kind: Kind,
    site: &Variant,
    player: i64,
    request: impl FnOnce(ScopedId) -> Request,
) -> Gd<Ticket> {
    match sites::identify(site) {
        Ok(site) => for_player(kind, request(site), player),
        Err(problem) => refuse(kind, None, player, problem),
    }
}

pub fn respawn(player: i64) -> Gd<Ticket> {
    let index = u32::try_from(player).ok();
    let checkpoint =
        index.and_then(|index| machine(|machine| machine.sites.checkpoint(index).cloned()));
    match checkpoint.as_ref().map(sites::refresh) {
        Some(Err(problem)) => refuse(Kind::Respawn, checkpoint, player, problem),
        _ => for_player(Kind::Respawn, Request::Respawn(None), player),
    }
}

fn for_player(kind: Kind, request: Request, player: i64) -> Gd<Ticket> {
    match u32::try_from(player) {
        Ok(index) => {
            let facts = facts(request.site(), index);
            submit(request, index, facts, Payload::None)
        }
        Err(_) => refuse(
            kind,
            request.site().cloned(),
            player,
            Problem::no_player(player),
        ),
    }
}

/// Asks for an operation of kind `action`, in which the pump runs `work`.
pub fn act(
    site: ScopedId,
    player: i64,
    work: impl FnOnce() -> Result<Vec<String>, Problem> + 'static,
) -> Gd<Ticket> {
    let Ok(index) = u32::try_from(player) else {
        return refuse(Kind::Action, Some(site), player, Problem::no_player(player));
    };
    let work = Payload::Work(Box::pin(async { work().map(Reply::Warnings) }));
    submit(Request::Action(site), index, Facts::default(), work)
}

pub fn touch(site: ScopedId, player: u32) {
    if sites::refresh(&site).is_ok() {
        let facts = facts(Some(&site), player);
        if let Some(admission) = machine(|machine| machine.touch(site, player, facts)) {
            open(&admission, player.into(), Payload::None);
        }
        ops::wake();
    }
}

pub fn reset_region(request: ResetRequest) -> Gd<Ticket> {
    if request.region.is_empty() {
        let message =
            "reset_region needs a region. Give it a tag such as Castle, or * for every actor.";
        return refuse(Kind::Reset, None, 0, Problem::new(Code::NoRegion, message));
    }
    plain(Request::Reset(request, None), Payload::None)
}

pub fn reset_actor(actor: &Variant, request: ResetRequest) -> Gd<Ticket> {
    let id = match actor.try_to::<Gd<Node>>() {
        Ok(node) => actors::identity(&node).map(|identity| identity.id),
        Err(_) => ScopedId::parse(&actor.to_string()).filter(actors::is_known),
    };
    match id {
        Some(id) => plain(Request::Reset(request, Some(id)), Payload::None),
        None => {
            let message = format!(
                "{actor} is no actor. Pass a node in the tree that has a StateComponent child or, \
                 for one that is freed or not loaded, its scoped ID."
            );
            refuse(
                Kind::Reset,
                None,
                0,
                Problem::new(Code::UnknownActor, message),
            )
        }
    }
}

pub fn new_game() -> Gd<Ticket> {
    autosave::flush();
    plain(Request::NewGame, Payload::None)
}

pub fn quick_save(slot: &str) -> Gd<Ticket> {
    match saving::slot(slot) {
        Ok(_) if slot.is_empty() => save(Request::Save(SaveRoutes::FILE), Payload::None),
        Ok(slot) => save(Request::Save(SaveRoutes::FILE), Payload::Slot(slot)),
        Err(problem) => refuse(Kind::Save, None, 0, problem),
    }
}

fn save(request: Request, payload: Payload) -> Gd<Ticket> {
    // The caller's next line may take the level, and the players with it, out of the tree.
    players::note_places();
    plain(request, payload)
}

pub fn quick_load(slot: &str) -> Gd<Ticket> {
    autosave::flush();
    // Look for the file only if nothing else decides. A busy machine refuses first, and a save that
    // is still to be written may be the one to load.
    let can_tell = machine(|machine| !machine.is_busy() && !machine.will_save());
    let slot = saving::slot(slot).and_then(|slot| {
        if can_tell {
            saving::require_save(&slot).map(|()| slot)
        } else {
            Ok(slot)
        }
    });
    match slot {
        Ok(slot) => plain(Request::Load, Payload::Slot(slot)),
        Err(problem) => refuse(Kind::Load, None, 0, problem),
    }
}

pub fn apply_save_data(data: &Variant) -> Gd<Ticket> {
    autosave::flush();
    match saving::from_data(data) {
        Ok(loaded) => plain(Request::Load, Payload::Data(Box::new(loaded))),
        Err(problem) => refuse(Kind::Load, None, 0, problem),
    }
}

/// Returns a ticket that is refused already. It still emits `completed` later in the frame.
pub fn refuse(kind: Kind, site: Option<ScopedId>, player: i64, problem: Problem) -> Gd<Ticket> {
    let admission = machine(|machine| machine.refuse(kind, site, problem));
    open(&admission, player, Payload::None)
}

/// Submits a request that depends on no player, site or setting.
fn plain(request: Request, payload: Payload) -> Gd<Ticket> {
    submit(request, 0, Facts::default(), payload)
}

fn submit(request: Request, player: u32, facts: Facts, payload: Payload) -> Gd<Ticket> {
    let admission = machine(|machine| machine.request(request, player, facts));
    open(&admission, player.into(), payload)
}

fn open(admission: &Admission, player: i64, payload: Payload) -> Gd<Ticket> {
    let ticket = ops::open_ticket(admission, player);
    let submission = Submission {
        ticket: ticket.clone(),
        player: u32::try_from(player).unwrap_or_default(),
        slot: match &payload {
            Payload::Slot(slot) => slot.name().to_owned(),
            _ => saving::active_slot(),
        },
        payload,
        scene: SceneWatch::default(),
    };
    submission.scene.watch();
    state(|state| state.submissions.insert(admission.id, submission));
    ticket
}

/// Call this when a game has come with a slot of its own. The saves that wait will capture that
/// game, so they must not go to the slot of the one before.
pub fn follow_active_slot() {
    let active = saving::active_slot();
    state(|state| {
        for submission in state.submissions.values_mut() {
            if matches!(submission.payload, Payload::None) {
                submission.slot.clone_from(&active);
            }
        }
    });
}

pub fn take_submission(id: OpId) -> Option<Submission> {
    state(|state| state.submissions.remove(&id))
}
