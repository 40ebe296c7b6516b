//! `WSRFResult` tells the game how an operation ended.

use godot::prelude::*;
use wsrf_core::ops::{Outcome, Status};

use super::id_text;
use crate::actors::ReportObject;

/// How an operation ended.
///
/// Test [member ok] first, and [member code] to tell one refusal or failure from another.
#[derive(GodotClass)]
#[class(no_init, rename = WSRFResult)]
pub struct ResultObject {
    /// One of the `STATUS_` constants.
    #[var(no_set)]
    status: i64,
    /// True if it succeeded, with or without warnings, or if there was nothing to do.
    #[var(no_set)]
    ok: bool,
    /// A stable name for the cause, such as `no_checkpoint`. It is `ok` after a success.
    #[var(no_set)]
    code: GString,
    /// The kind of operation, as in [member WSRFTicket.kind].
    #[var(no_set)]
    kind: GString,
    /// The phase in which it ended.
    #[var(no_set)]
    phase: GString,
    /// What went wrong and what to do about it, for people. Empty after a success.
    #[var(no_set)]
    message: GString,
    /// What went wrong without stopping it.
    #[var(no_set)]
    warnings: PackedStringArray,
    /// The [member WSRFTicket.id] of its ticket.
    #[var(no_set)]
    operation_id: i64,
    /// The site that it concerned, or empty.
    #[var(no_set)]
    site_id: GString,
    /// The report of its reset, or null if it made none.
    #[var(no_set)]
    reset_report: Option<Gd<ReportObject>>,
}

#[godot_api]
impl ResultObject {
    /// It was done.
    #[constant]
    const STATUS_SUCCEEDED: i64 = Status::Succeeded as i64;
    /// It was done, and [member warnings] says what went wrong on the way.
    #[constant]
    const STATUS_SUCCEEDED_WITH_WARNINGS: i64 = Status::SucceededWithWarnings as i64;
    /// There was nothing to do.
    #[constant]
    const STATUS_ALREADY_IN_STATE: i64 = Status::AlreadyInState as i64;
    /// It was refused because another operation is running. Nothing changed.
    #[constant]
    const STATUS_REJECTED_BUSY: i64 = Status::RejectedBusy as i64;
    /// It was refused for the reason in [member code]. Nothing changed.
    #[constant]
    const STATUS_REJECTED: i64 = Status::Rejected as i64;
    /// It began, and failed in [member phase].
    #[constant]
    const STATUS_FAILED: i64 = Status::Failed as i64;
    /// It waited too long for a hook, a scene or its transition.
    #[constant]
    const STATUS_TIMED_OUT: i64 = Status::TimedOut as i64;
    /// The game cancelled it, or changed the scene itself.
    #[constant]
    const STATUS_CANCELLED: i64 = Status::Cancelled as i64;
}

#[godot_api]
impl IRefCounted for ResultObject {
    fn to_string(&self) -> GString {
        let text = format!("{} {}: {}", self.kind, self.operation_id, self.code);
        if self.message.is_empty() {
            GString::from(&format!("<{text}>"))
        } else {
            GString::from(&format!("<{text} in {}. {}>", self.phase, self.message))
        }
    }
}

impl ResultObject {
    pub fn of(outcome: &Outcome) -> Gd<Self> {
        Gd::from_object(Self {
            status: outcome.status as i64,
            ok: outcome.status.is_ok(),
            code: outcome.code.as_str().into(),
            kind: outcome.kind.as_str().into(),
            phase: outcome.phase.as_str().into(),
            message: GString::from(&outcome.message),
            warnings: outcome.warnings.iter().map(GString::from).collect(),
            operation_id: outcome.id,
            site_id: id_text(outcome.site.as_ref()),
            reset_report: outcome.report.as_ref().map(ReportObject::of),
        })
    }
}
