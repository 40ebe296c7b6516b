//! `WSRFResetRequest` and `WSRFResetReport`.

use godot::prelude::*;
use wsrf_core::world::{Failure, Report, ResetRequest};

/// Why a reset happens, and where.
#[derive(GodotClass)]
#[class(no_init, rename = WSRFResetRequest)]
pub struct RequestObject {
    /// The reason tag, such as [member WSRF.REASON_REST].
    #[var(no_set)]
    reason: GString,
    /// The region tag, or an empty string for the reset of one actor.
    #[var(no_set)]
    region: GString,
    /// Whether persistent and consumed actors are reset too, whatever their reasons.
    #[var(no_set)]
    forced: bool,
}

impl RequestObject {
    pub fn of(request: &ResetRequest) -> Gd<Self> {
        Gd::from_object(Self {
            reason: request.reason.as_str().into(),
            region: request.region.as_str().into(),
            forced: request.forced,
        })
    }
}

/// What a reset did to the actors that were loaded.
#[derive(GodotClass)]
#[class(no_init, rename = WSRFResetReport)]
pub struct ReportObject {
    /// What was asked.
    #[var(no_set)]
    request: Option<Gd<RequestObject>>,
    /// How many actors were restored in place.
    #[var(no_set)]
    restored: u32,
    /// How many actors were made anew.
    #[var(no_set)]
    recreated: u32,
    /// How many spawned actors were removed.
    #[var(no_set)]
    removed: u32,
    /// How many actors of the region did not respond: persistent, consumed, or not to this reason.
    #[var(no_set)]
    skipped: u32,
    /// One dictionary for each actor that failed, with its `scoped_id`, `path` and `message`.
    #[var(no_set)]
    failures: Array<VarDictionary>,
}

impl ReportObject {
    pub fn of(report: &Report) -> Gd<Self> {
        let describe = |failure: &Failure| {
            vdict! { "scoped_id" => failure.id.to_string(), "path" => &*failure.path, "message" => &*failure.message }
        };
        Gd::from_object(Self {
            request: Some(RequestObject::of(&report.request)),
            restored: report.restored,
            recreated: report.recreated,
            removed: report.removed,
            skipped: report.skipped,
            failures: report.failures.iter().map(describe).collect(),
        })
    }
}
