//! Telling the game, and the report, that an actor was written to.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use engine::{name, shared};
use godot::prelude::*;
use wsrf_core::world::{Failure, Report, ResetRequest};

use super::actor::Actor;
use super::classes::RequestObject;
use super::consumption;
use super::recording::Trouble;

/// A reset or restore that has begun. Its report is whole once [`super::is_settled`].
pub struct Job(Rc<RefCell<Report>>);

#[derive(Default)]
struct Reporting {
    /// The job that is under way.
    job: Weak<RefCell<Report>>,
    request: Option<(ResetRequest, Variant)>,
}

shared!(fn reporting() -> Reporting);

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
    actor.emit(&name!("actor_reset_started"), &[object_for(request)]);
}

/// Call after anything was written to an actor.
pub fn finish(actor: &Actor, trouble: Trouble, reset: Option<&ResetRequest>) {
    trouble
        .failures
        .into_iter()
        .for_each(|failure| fail(actor, failure));
    trouble
        .warnings
        .into_iter()
        .for_each(|warning| warn(format!("{}: {warning}.", actor.path())));
    consumption::run_after_restore(actor);
    actor.emit(&name!("state_restored"), &[]);
    if let Some(request) = reset {
        actor.emit(&name!("actor_reset_completed"), &[object_for(request)]);
    }
}

fn object_for(request: &ResetRequest) -> Variant {
    reporting(|reporting| match &reporting.request {
        Some((known, object)) if known == request => object.clone(),
        _ => reporting
            .request
            .insert((request.clone(), RequestObject::of(request).to_variant()))
            .1
            .clone(),
    })
}
