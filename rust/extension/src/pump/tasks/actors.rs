//! These tasks reset actors, restore them from a ledger, and bring players back.

use wsrf_core::ops::{Cause, Kind, Problem, Reply, Work, warnings_of};
use wsrf_core::world::{Ledger, Report, ResetRequest, ScopedId, WorldId, reason};

use crate::actors::{self, Job, RefillDue, Target};
use crate::ops::{machine, wait};
use crate::players::{self, Handle};
use crate::pump::{OperationContext, worlds};
use crate::requests::{self, Payload};
use crate::{deaths, menu, saving};

pub async fn reset(request: &ResetRequest, actor: Option<ScopedId>) -> Reply {
    let target = actor.map_or(Target::Region, Target::Actor);
    Reply::Report(finish(actors::reset(request, target)).await)
}

pub async fn restore(mut ledger: Ledger, cause: Cause, context: &OperationContext) -> Reply {
    if cause != Cause::RollBack {
        players::forget_places();
    }
    match cause {
        Cause::Load => {
            if let Some(file) = context.loaded_file.take() {
                if file.is_backup {
                    menu::present_recovery();
                }
                saving::adopt(file);
            }
        }
        Cause::NewGame => saving::forget(),
        Cause::NextCycle => {
            ledger = actors::capture().next_cycle(&players::actor_ids());
            saving::forget_worlds();
        }
        Cause::RollBack => {}
    }
    expect_refills(context);
    if let Payload::Belong(slot) = context.payload.take() {
        saving::belong_to(&slot);
        requests::follow_active_slot();
    }
    if cause == Cause::RollBack {
        let give_back = deaths::keep_carried();
        let report = finish(actors::restore(ledger)).await;
        give_back();
        return Reply::Report(report);
    }
    Reply::Warnings(warnings_of(&finish(actors::restore(ledger)).await))
}

pub async fn forget(world: &WorldId) -> Reply {
    Reply::Warnings(warnings_of(&finish(actors::forget(world)).await))
}

/// A save whose scene the game has changed does not wait for what goes on in the next one.
pub fn look_for(work: Work, context: &OperationContext) -> Reply {
    let has_left = work == Work::All && context.scene.is_lost();
    if !has_left && actors::in_flight::is_going_on(work) {
        Reply::InFlight(work)
    } else {
        Reply::Done
    }
}

/// Makes sure that the player is there, with all who left the old world together with it.
pub async fn ensure_player(player: u32, context: &OperationContext) -> Result<Reply, Problem> {
    await_party(player, context).await;
    confirm(player, bring_back(player).await)
}

/// Gives the scene that a game begins in its player. New Game+ begins with full health.
pub async fn receive_players(context: &OperationContext) -> Result<Reply, Problem> {
    if !worlds::is_playable(context.player) {
        return Ok(Reply::Done);
    }
    let reply = ensure_player(context.player, context).await?;
    if context.ticket.bind().kind == Kind::NewGamePlus.as_str() {
        players::all().into_keys().for_each(refill);
    }
    Ok(reply)
}

pub async fn revive(player: u32, context: &OperationContext) -> Result<Reply, Problem> {
    let _due = refill_due(player);
    context.refills_due.take();
    await_party(player, context).await;
    let warnings = match players::handle(player) {
        Some(Handle::Player(index)) => {
            reset_player(Target::Player(index), reason::PLAYER_DEATH, false).await
        }
        _ => bring_back(player).await,
    };
    if let Some(node) = players::find(player) {
        actors::note_respawned(node.instance_id());
    }
    confirm(player, warnings)
}

/// Call this before anything may write a dead player's record.
pub fn expect_refills(context: &OperationContext) {
    let kind = context.ticket.bind().kind.clone();
    let dead = if kind == Kind::Respawn.as_str() {
        vec![context.player]
    } else if kind == Kind::Load.as_str() {
        machine(|machine| {
            let players = machine.sites.progress().players.iter();
            let dead = players.filter(|(_, player)| player.death.is_some());
            dead.map(|(&index, _)| index).collect()
        })
    } else {
        Vec::new()
    };
    let due = dead.into_iter().filter_map(refill_due);
    context.refills_due.set(due.collect());
}

fn refill_due(player: u32) -> Option<RefillDue> {
    match players::handle(player)? {
        Handle::Player(index) => Some(RefillDue::of(index)),
        Handle::Actor(_) => None,
    }
}

pub fn refill(player: u32) {
    if let Some(Handle::Player(index)) = players::handle(player) {
        actors::refill(index);
    }
}

/// Re-creates a player that the game freed.
pub async fn bring_back(player: u32) -> Vec<String> {
    let mut warnings = Vec::new();
    // A player that is an ordinary actor may ignore the reason. Force is the second try, since it
    // also resets the persistent properties.
    for forced in [false, true] {
        let target = match players::handle(player).filter(Handle::was_freed) {
            Some(Handle::Player(index)) if !forced => Target::Player(index),
            Some(Handle::Actor(id)) => Target::Actor(id),
            _ => break,
        };
        warnings.extend(reset_player(target, reason::MANUAL, forced).await);
    }
    warnings
}

/// A level may add its players a little late, so WSRF waits before it makes them itself.
async fn await_party(leader: u32, context: &OperationContext) {
    let mut party = context.party.take();
    party.insert(0, leader);
    let is_known = |&player: &u32| players::find(player).is_some() || players::was_freed(player);
    wait::a_few_frames_for(|| party.iter().all(is_known)).await;
    for player in party {
        if !is_known(&player) {
            players::make(player);
            wait::settled().await;
        }
    }
}

async fn reset_player(target: Target, reason: &str, forced: bool) -> Vec<String> {
    let request = ResetRequest::new("", reason, forced);
    warnings_of(&finish(actors::reset(&request, target)).await)
}

fn confirm(player: u32, warnings: Vec<String>) -> Result<Reply, Problem> {
    match players::find(player) {
        Some(_) => Ok(Reply::Warnings(warnings)),
        None => Err(Problem::no_player(player.into())),
    }
}

async fn finish(job: Job) -> Report {
    wait::settled().await;
    job.report()
}
