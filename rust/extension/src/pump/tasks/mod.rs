//! Each of the machine's tasks is a future. The pump polls it, or drops it to abandon it.

mod actors;
mod placing;
pub mod saves;

use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::ops::{Code, Problem, Reply, Task};

use super::{OperationContext, worlds};
use crate::ops::{bridge, wait};
use crate::requests::Payload;
use crate::{deaths, menu, players, requests};

pub use actors::expect_refills;

pub async fn perform(task: Task, context: Rc<OperationContext>) -> Result<Reply, Problem> {
    match task {
        Task::ReadFacts => return Ok(Reply::Facts(requests::facts(None, context.player))),
        Task::Read => return saves::read(&context).await,
        Task::LookFor(work) => return Ok(actors::look_for(work, &context)),
        Task::Reset(request, actor) => return Ok(actors::reset(&request, actor).await),
        Task::Restore(ledger, cause) => return Ok(actors::restore(ledger, cause, &context).await),
        Task::EnsurePlayer(player) => return actors::ensure_player(player, &context).await,
        Task::Revive(player) => return actors::revive(player, &context).await,
        Task::Forget(world) => return Ok(actors::forget(&world).await),
        Task::FindSpawnPoint(world, name) => {
            if worlds::wants_player(&name, context.player) {
                actors::ensure_player(context.player, &context).await?;
            }
            return worlds::find_spawn_point(world, &name, &context.rooms).await;
        }
        Task::ReviveIfThere(player) => {
            if players::find(player).is_some() || players::was_freed(player) {
                return actors::revive(player, &context).await;
            }
        }
        Task::LeaveDrop(player) => deaths::leave_drop(player),
        Task::ClearDropped(player) => deaths::clear_dropped(player),
        Task::AwaitLevel => worlds::await_level(&context).await,
        Task::Write(routes) => return saves::write(routes, &context).await,
        Task::LeaveFor(route) => worlds::leave_for(&route, &context),
        Task::LeaveForScene(scene) => worlds::leave_for_scene(scene, &context),
        Task::OpenScene(scene) => {
            worlds::open_scene(&scene, &context).await?;
            return actors::receive_players(&context).await;
        }
        Task::Act => {
            if let Payload::Work(work) = context.payload.take() {
                return work.await;
            }
        }
        Task::FadeOut => {
            let answer = wait::Answer::of(menu::fade_out());
            wait::until(|| answer.take()).await;
        }
        Task::Refill(player) => actors::refill(player),
        Task::FetchWorld(world, route) => worlds::fetch(&world, &route, &context).await?,
        Task::EnterWorld(world, route) => {
            actors::expect_refills(&context);
            // A player that lives outside the level must be there when the new level looks for it.
            actors::bring_back(context.player).await;
            worlds::enter(&world, &route, &context).await?;
        }
        Task::Prepare(site) => worlds::prepare(&site, &context.rooms).await?,
        Task::FindSite(site) => worlds::find_site(&site, &context.rooms).await?,
        Task::AwaitGround(spot) => worlds::await_ground(&spot, &context.rooms).await?,
        Task::Place { spots, others } => {
            placing::place_all(spots, others, context.collision_off.take()).await?;
        }
        Task::Capture(progress) => saves::capture(progress, &context),
        Task::OpenMenu(site, player) => _ = menu::open(&site, player),
        Task::Effects => {
            let ticket = [context.ticket.to_variant()];
            bridge::run("_apply_rest_effects", &ticket, Code::EffectsFailed).await?;
        }
        Task::HandleFailure => {
            let result = [context.ticket.bind().result.to_variant()];
            bridge::run("_handle_travel_failure", &result, Code::HookFailed).await?;
        }
    }
    Ok(Reply::Done)
}
