//! The machine's tasks. Each is a future that the pump polls, and drops in order to abandon it.

mod actors;
mod saves;

use std::rc::Rc;

use godot::prelude::*;
use wsrf_core::ops::{Code, Problem, Reply, Task};

use super::pump::{Errand, wait};
use super::{bridge, players, requests, worlds};
use crate::menu;

pub async fn perform(task: Task, errand: Rc<Errand>) -> Result<Reply, Problem> {
    match task {
        Task::ReadFacts => return Ok(Reply::Facts(requests::facts(None, errand.player))),
        Task::Read => return saves::read(&errand).await,
        Task::Reset(request, actor) => return Ok(actors::reset(&request, actor).await),
        Task::Restore(ledger, cause) => return Ok(actors::restore(ledger, cause, &errand).await),
        Task::EnsurePlayer(player) => return actors::ensure_player(player, &errand).await,
        Task::Revive(player) => return actors::revive(player, &errand).await,
        Task::Write(routes) => return saves::write(routes, &errand).await,
        Task::Act => {
            if let Some(work) = errand.work.take() {
                return work().map(Reply::Warnings);
            }
        }
        Task::FadeOut => {
            let answer = wait::Answer::of(menu::fade_out());
            wait::until(|| answer.take()).await;
        }
        Task::FetchWorld(world, route) => worlds::fetch(&world, &route, &errand).await?,
        Task::EnterWorld(world, route) => {
            // A player that lives outside the level must be there when the new level looks for it.
            actors::bring_back(errand.player).await;
            worlds::enter(&world, &route, &errand).await?;
        }
        Task::Prepare(site) => worlds::prepare(&site, &errand.ground).await?,
        Task::FindSite(site) => worlds::find_site(&site, &errand.ground).await?,
        Task::AwaitGround(spot) => worlds::await_ground(&spot, &errand.ground).await?,
        Task::Place { spots, others } => {
            players::place_all(spots, others, errand.ghosts.take()).await?
        }
        Task::Capture(progress) => saves::capture(progress, &errand),
        Task::OpenMenu(site, player) => _ = menu::open(&site, player),
        Task::Effects => {
            let ticket = [errand.ticket.to_variant()];
            bridge::run("_apply_rest_effects", &ticket, Code::EffectsFailed).await?;
        }
        Task::HandleFailure => {
            let result = [errand.ticket.bind().result.to_variant()];
            bridge::run("_handle_travel_failure", &result, Code::HookFailed).await?;
        }
    }
    Ok(Reply::Done)
}
