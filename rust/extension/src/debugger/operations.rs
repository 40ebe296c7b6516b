//! The tab lists every operation, with its phases and their times.

use std::collections::BTreeSet;

use godot::classes::Time;
use godot::prelude::*;
use wsrf_core::ops::{Kind, OpId, Outcome, Phase, Update};
use wsrf_core::world::{Report, ScopedId};

use super::state::{State, state};
use crate::ops::trace::{self, Event};
use crate::sites;

#[derive(Clone)]
pub struct Operation {
    kind: Kind,
    site: Option<ScopedId>,
    /// Each phase has the time at which it began.
    phases: Vec<(Phase, u64)>,
    end: Option<(Outcome, u64)>,
}

impl State {
    /// Returns the operation that the event has changed.
    fn apply(&mut self, event: Event, time: u64) -> Option<OpId> {
        match event {
            Event::Request(admission) => {
                let operation = Operation {
                    kind: admission.kind,
                    site: admission.site,
                    phases: vec![(Phase::Validate, time)],
                    end: None,
                };
                self.running.insert(admission.id, operation);
                Some(admission.id)
            }
            Event::Update(Update::Phase(id, phase)) => {
                let phases = &mut self.running.get_mut(&id)?.phases;
                if phases.last().map(|(last, _)| *last) != Some(phase) {
                    phases.push((phase, time));
                }
                Some(id)
            }
            Event::Update(Update::Result(outcome)) => {
                if let Some(report) = &outcome.report {
                    let failures = report.failures.iter().cloned();
                    self.failures = failures
                        .map(|failure| (failure.id, failure.message))
                        .collect();
                }
                let id = outcome.id;
                let operation = self.running.get_mut(&id)?;
                operation.site.clone_from(&outcome.site);
                operation.end = Some((*outcome, time));
                Some(id)
            }
        }
    }
}

/// Describes the operations that have moved on since the last call.
pub fn take_news() -> Vec<VarDictionary> {
    let apply = |(event, time)| state(|state| state.apply(event, time));
    let changed: BTreeSet<_> = trace::take().into_iter().filter_map(apply).collect();
    let find = |id| {
        Some(describe(
            id,
            &state(|state| state.running.get(&id).cloned())?,
        ))
    };
    let news = changed.into_iter().filter_map(find).collect();
    state(|state| state.running.retain(|_, operation| operation.end.is_none()));
    news
}

fn describe(id: OpId, operation: &Operation) -> VarDictionary {
    let outcome = operation.end.as_ref().map(|(outcome, _)| outcome);
    let ended = operation.end.as_ref().map_or_else(now, |(_, at)| *at);
    let began = operation.phases.first().map_or(ended, |(_, at)| *at);
    let ends = operation.phases.iter().skip(1).map(|(_, at)| *at);
    let phases: VarArray = std::iter::zip(&operation.phases, ends.chain([ended]))
        .map(|((phase, from), to)| varray![phase.as_str(), milliseconds(to - from)].to_variant())
        .collect();
    let site = operation.site.as_ref().and_then(sites::info);
    let notes = outcome.map(notes).unwrap_or_default();
    let notes: PackedStringArray = notes.iter().map(GString::from).collect();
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
    message
        .into_iter()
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
