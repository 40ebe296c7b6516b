//! Tells the game, and the report, that an actor was written to.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use engine::name;
use godot::prelude::*;
use wsrf_core::world::{Failure, Report, ResetRequest};

use super::actor::Actor;
use super::classes::RequestObject;
use super::recording::RestoreProblems;
use super::state::state;
use super::{conditions, expressions};

/// A reset or restore that has begun. Its report is whole once [`super::is_settled`].
pub struct Job(Rc<RefCell<Report>>);

#[derive(Default)]
pub struct Reporting {
    /// The job that is under way.
    job: Weak<RefCell<Report>>,
    /// The last request that a signal carried, so that all actors of a reset share one object.
    request: Option<(ResetRequest, Variant)>,
}

fn reporting<R>(borrow: impl FnOnce(&mut Reporting) -> R) -> R {
    state(|state| borrow(&mut state.reporting))
}

impl Job {
    pub(super) fn begin(request: &ResetRequest) -> Job {
        let report = Rc::new(RefCell::new(Report::new(request.clone())));
        reporting(|reporting| reporting.job = Rc::downgrade(&report));
        Job(report)
    }

    pub fn report(&self) -> Report {
        self.0.borrow().clone()
    }
}

pub fn end_job() {
    reporting(|reporting| reporting.job = Weak::new());
}

/// Changes the report of the job that is under way. False if there is none.
pub fn report(change: impl FnOnce(&mut Report)) -> bool {
    reporting(|reporting| reporting.job.upgrade())
        .map(|report| change(&mut report.borrow_mut()))
        .is_some()
}

pub fn fail(actor: &Actor, message: String) {
    let (id, path) = (actor.id.clone(), actor.path());
    engine::error(format!("{path} could not be restored: {message}."));
    report(|report| report.failures.push(Failure { id, path, message }));
}

/// A load's warnings go to its result; those of a returning level have only the log.
pub fn warn(message: String) {
    if !report(|report| report.warnings.push(message.clone())) {
        engine::warn(message);
    }
}

pub fn started(actor: &Actor, request: &ResetRequest) {
    actor.emit(&name!("actor_reset_started"), || [object_for(request)]);
}

/// Call this after anything was written to an actor.
pub fn finish(actor: &Actor, problems: RestoreProblems, reset: Option<&ResetRequest>) {
    for failure in problems.failures {
        fail(actor, failure);
    }
    for warning in problems.warnings {
        warn(format!("{}: {warning}.", actor.path()));
    }
    super::player::refill::refill_if_due(actor);
    conditions::note_restored(actor);
    expressions::run_after_restore(actor);
    actor.emit(&name!("state_restored"), || []);
    if let Some(request) = reset {
        actor.emit(&name!("actor_reset_completed"), || [object_for(request)]);
    }
}

fn object_for(request: &ResetRequest) -> Variant {
    let last =
        reporting(|reporting| reporting.request.take()).filter(|(known, _)| known == request);
    let last = last.unwrap_or_else(|| (request.clone(), RequestObject::of(request).to_variant()));
    let object = last.1.clone();
    reporting(|reporting| reporting.request = Some(last));
    object
}
