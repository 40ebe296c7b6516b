//! These tasks capture, write and read a save.

use std::rc::{Rc, Weak};

use godot::prelude::*;
use wsrf_core::ops::{Code, Problem, Progress, Reply, SaveRoutes};

use crate::ops::{self, bridge, wait};
use crate::pump::{OperationContext, state};
use crate::requests::Payload;
use crate::saving::{self, Pending, SaveData, screenshot};
use crate::{actors, deaths, menu, requests};

const HOOK: &str = "_save_project";

pub fn capture(progress: Option<Progress>, context: &OperationContext) {
    let save_data = capture_for(&context.slot, progress);
    context.save_data.set(Some(save_data));
}

pub fn capture_for(slot: &str, progress: Option<Progress>) -> SaveData {
    let progress = progress.unwrap_or_else(|| {
        // A player whose health has just run out must be saved with its death.
        actors::test_players();
        deaths::report_conditions();
        requests::progress()
    });
    saving::note_saved(slot);
    saving::capture(actors::capture(), progress)
}

pub async fn write(routes: SaveRoutes, context: &OperationContext) -> Result<Reply, Problem> {
    match context.save_data.take() {
        Some(save_data) => write_to(context.slot.clone(), routes, save_data).await,
        None => Ok(Reply::Done),
    }
}

/// Writes to the file, to the bridge, or to both. If one of them fails, the other still gets it.
pub async fn write_to(
    slot: String,
    routes: SaveRoutes,
    save_data: SaveData,
) -> Result<Reply, Problem> {
    let file = routes.file.then(|| {
        let screenshot = screenshot::take(menu::presenter_node());
        Ok(saving::write(&saving::slot(&slot)?, &save_data, screenshot))
    });
    let handed_over = if routes.project {
        hand_over(&save_data, &slot).await
    } else {
        Ok(())
    };
    let mut warnings = Vec::new();
    if let Some((pending, storing)) = file.transpose()? {
        finish(pending).await?;
        // The browser goes on storing after the game has quit.
        let unless_quitting = || ops::is_quitting().then(|| Ok(Vec::new()));
        warnings = wait::until(|| storing.poll().or_else(unless_quitting)).await?;
    }
    handed_over.map(|()| Reply::Warnings(warnings))
}

async fn hand_over(save_data: &SaveData, slot: &str) -> Result<(), Problem> {
    if !bridge::has(HOOK) {
        let message = format!(
            "wsrf/save/mode asks for a project save, but the bridge has no {HOOK}(data, slot). \
             Add that method, or set the mode to Quick."
        );
        return Err(Problem::new(Code::SaveFailed, message));
    }
    let arguments = [saving::to_data(save_data)?.to_variant(), slot.to_variant()];
    let turn = Rc::new(());
    state(|state| state.project_saves.push_back(Rc::downgrade(&turn)));
    wait::until(|| (is_first(&turn) || ops::is_quitting()).then_some(())).await;
    saving::browser::store_project_save(bridge::run(HOOK, &arguments, Code::SaveFailed)).await
}

fn is_first(turn: &Rc<()>) -> bool {
    state(|state| {
        let queue = &mut state.project_saves;
        queue.retain(|waiting| waiting.strong_count() > 0);
        queue.front().map(Weak::as_ptr) == Some(Rc::as_ptr(turn))
    })
}

pub async fn read(context: &OperationContext) -> Result<Reply, Problem> {
    let loaded = match context.payload.take() {
        Payload::Data(loaded) => *loaded,
        Payload::Continue(slot) => {
            let loaded = finish(saving::read(slot)).await?;
            let slot = loaded.loaded_file.slot();
            context
                .payload
                .set(slot.map_or(Payload::None, Payload::Belong));
            loaded
        }
        _ => {
            let slot = saving::slot(&context.slot)?;
            finish(saving::read(Some(slot))).await?
        }
    };
    context.loaded_file.set(Some(loaded.loaded_file));
    Ok(Reply::Loaded {
        ledger: loaded.ledger,
        progress: loaded.progress,
        warnings: loaded.warnings,
    })
}

async fn finish<T>(mut pending: Pending<T>) -> Result<T, Problem> {
    let polled = wait::until(|| {
        if ops::is_quitting() {
            Some(None)
        } else {
            pending.poll().map(Some)
        }
    });
    polled.await.unwrap_or_else(|| pending.wait())
}
