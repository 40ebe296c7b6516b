//! Every operation, with its phases and their times.

use std::collections::BTreeMap;

use engine::shared;
use godot::classes::Time;
use godot::prelude::*;
use wsrf_core::ops::{Admission, Kind, OpId, Outcome, Phase};
use wsrf_core::world::{Report, ScopedId};

use super::is_attached;
use crate::ops::sites;

#[derive(Clone)]
struct Operation {
    kind: Kind,
    site: Option<ScopedId>,
    /// Each with the time at which it began.
    phases: Vec<(Phase, u64)>,
    end: Option<(Outcome, u64)>,
    is_news: bool,
}

#[derive(Default)]
struct Log {
    running: BTreeMap<OpId, Operation>,
    /// Those of the last reset.
    failures: BTreeMap<ScopedId, String>,
}

shared!(fn log() -> Log);

pub fn note_request(admission: &Admission) {
    if is_attached() {
        let operation = Operation {
            kind: admission.kind,
            site: admission.site.clone(),
            phases: vec![(Phase::Validate, now())],
            end: None,
            is_news: true,
        };
        log(|log| log.running.insert(admission.id, operation));
    }
}

pub fn note_phase(id: OpId, phase: Phase) {
    amend(id, |operation| {
        if operation.phases.last().map(|(last, _)| *last) != Some(phase) {
            operation.phases.push((phase, now()));
        }
    });
}

pub fn note_outcome(outcome: &Outcome) {
    amend(outcome.id, |operation| {
        operation.site = outcome.site.clone();
        operation.end = Some((outcome.clone(), now()));
    });
    if let Some(report) = outcome.report.as_ref().filter(|_| is_attached()) {
        let failures = (report.failures.iter())
            .map(|failure| (failure.id.clone(), failure.message.clone()))
            .collect();
        log(|log| log.failures = failures);
    }
}

fn amend(id: OpId, change: impl FnOnce(&mut Operation)) {
    if is_attached() {
        log(|log| {
            if let Some(operation) = log.running.get_mut(&id) {
                change(operation);
                operation.is_news = true;
            }
        });
    }
}

pub fn failure_of(actor: &ScopedId) -> Option<String> {
    log(|log| log.failures.get(actor).cloned())
}

/// The operations that have moved on since the last call.
pub fn take_news() -> Vec<VarDictionary> {
    let mut news = Vec::new();
    log(|log| {
        log.running.retain(|id, operation| {
            if std::mem::take(&mut operation.is_news) {
                news.push((*id, operation.clone()));
            }
            operation.end.is_none()
        });
    });
    (news.iter().map(|(id, operation)| describe(*id, operation))).collect()
}

fn describe(id: OpId, operation: &Operation) -> VarDictionary {
    let outcome = operation.end.as_ref().map(|(outcome, _)| outcome);
    let ended = operation.end.as_ref().map_or_else(now, |(_, at)| *at);
    let began = operation.phases.first().map_or(ended, |(_, at)| *at);
    let ends = (operation.phases.iter().skip(1).map(|(_, at)| *at)).chain([ended]);
    let phases: VarArray = (operation.phases.iter().zip(ends))
        .map(|((phase, from), to)| varray![phase.as_str(), milliseconds(to - from)].to_variant())
        .collect();
    let site = operation.site.as_ref().and_then(sites::info);
    let notes: PackedStringArray = outcome
        .into_iter()
        .flat_map(notes)
        .map(|note| GString::from(&note))
        .collect();
    vdict! {
        "id" => id,
        "kind" => operation.kind.as_str(),
        "site" => &site.map(|site| site.bind().display_name.clone()).unwrap_or_default(),
        "began" => milliseconds(began),
        "took" => milliseconds(ended - began),
        "phases" => &phases,
        "code" => outcome.map_or("", |outcome| outcome.code.as_str()),
        "ok" => outcome.is_none_or(|outcome| outcome.status.is_ok()),
        "notes" => &notes,
    }
}

fn notes(outcome: &Outcome) -> Vec<String> {
    let message = Some(outcome.message.clone()).filter(|message| !message.is_empty());
    (message.into_iter())
        .chain(outcome.report.as_ref().map(summary))
        .chain(outcome.warnings.iter().cloned())
        .collect()
}

fn summary(report: &Report) -> String {
    format!(
        "{} restored, {} re-created, {} removed, {} skipped, {} failed",
        report.restored,
        report.recreated,
        report.removed,
        report.skipped,
        report.failures.len()
    )
}

fn now() -> u64 {
    Time::singleton().get_ticks_usec()
}

fn milliseconds(microseconds: u64) -> f64 {
    microseconds as f64 / 1000.0
}
