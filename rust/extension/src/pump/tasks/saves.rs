//! The tasks that capture, write and read a save.

use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use engine::shared;
use godot::prelude::*;
use wsrf_core::ops::{Code, Problem, Progress, Reply, SaveRoutes};

use crate::actors;
use crate::ops::pump::{self, Errand, wait};
use crate::ops::{self, bridge};
use crate::saving::{self, Pending, Snapshot};

const HOOK: &str = "_save_project";

shared! {
    /// The saves that want the bridge's hook. Each has it to itself, so that they keep their order.
    fn queue() -> VecDeque<Weak<()>>
}

pub fn capture(progress: Option<Progress>, errand: &Errand) {
    let progress = progress.unwrap_or_else(ops::progress);
    errand
        .snapshot
        .set(Some(saving::snapshot(actors::capture(), progress)));
}

/// One route's failure does not keep the save from the other.
pub async fn write(routes: SaveRoutes, errand: &Errand) -> Result<Reply, Problem> {
    let Some(snapshot) = errand.snapshot.take() else {
        return Ok(Reply::Done);
    };
    let slot = errand.slot.borrow().clone();
    let file = (routes.file).then(|| Ok(saving::write(&saving::slot(&slot)?, &snapshot)));
    let handed_over = match routes.project {
        true => hand_over(&snapshot, &slot).await,
        false => Ok(()),
    };
    if let Some(pending) = file {
        finish(pending?).await?;
    }
    handed_over.map(|()| Reply::Done)
}

async fn hand_over(snapshot: &Snapshot, slot: &str) -> Result<(), Problem> {
    if !bridge::has(HOOK) {
        let message = format!(
            "wsrf/save/mode asks for a project save, but the bridge has no {HOOK}(data, slot). \
             Add that method, or set the mode to Quick."
        );
        return Err(Problem::new(Code::SaveFailed, message));
    }
    let arguments = [saving::to_data(snapshot)?.to_variant(), slot.to_variant()];
    let turn = Rc::new(());
    queue(|queue| queue.push_back(Rc::downgrade(&turn)));
    wait::until(|| (is_first(&turn) || pump::is_finishing()).then_some(())).await;
    bridge::run(HOOK, &arguments, Code::SaveFailed).await
}

fn is_first(turn: &Rc<()>) -> bool {
    queue(|queue| {
        queue.retain(|waiting| waiting.strong_count() > 0);
        queue
            .front()
            .is_some_and(|first| first.as_ptr() == Rc::as_ptr(turn))
    })
}

pub async fn read(errand: &Errand) -> Result<Reply, Problem> {
    let loaded = match errand.given.take() {
        Some(loaded) => loaded,
        None => {
            let slot = saving::slot(&errand.slot.borrow())?;
            finish(saving::read(&slot)).await?
        }
    };
    errand.receipt.set(Some(loaded.receipt));
    Ok(Reply::Loaded {
        ledger: loaded.ledger,
        progress: loaded.progress,
        warnings: loaded.warnings,
    })
}

async fn finish<T>(mut pending: Pending<T>) -> Result<T, Problem> {
    let polled = wait::until(|| match pump::is_finishing() {
        true => Some(None),
        false => pending.poll().map(Some),
    });
    polled.await.unwrap_or_else(|| pending.wait())
}
