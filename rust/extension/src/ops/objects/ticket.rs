//! `WSRFTicket`.

use godot::prelude::*;
use wsrf_core::ops::{Admission, Phase};

use super::{ResultObject, id_text};

/// One request to `WSRF`, from the call to its end.
///
/// Every request returns a ticket at once, and `await ticket.wait()` gives its [WSRFResult].
#[derive(GodotClass)]
#[class(no_init, rename = WSRFTicket)]
pub struct Ticket {
    /// The operation's number, for [method WSRF.continue_transition] and [method WSRF.cancel_operation].
    #[var(no_set)]
    pub id: i64,
    /// `reset`, `discover`, `activate`, `rest`, `respawn`, `travel`, `save`, `load`, `action` or `new_game`.
    #[var(no_set)]
    kind: GString,
    /// The site that it concerns, or empty.
    #[var(no_set)]
    pub site_id: GString,
    /// The local player for whom it was asked.
    #[var(no_set)]
    player_index: i64,
    /// What it is doing now, such as `transition` or `change_world`.
    #[var(no_set)]
    pub phase: GString,
    /// From 0 to 1: how much of another world has loaded. It is 1 once the operation has succeeded.
    #[var(no_set)]
    pub progress: f64,
    /// False if it was refused or there was nothing to do. [member result] is then already set.
    #[var(no_set)]
    pub accepted: bool,
    /// Null until it ends.
    #[var(no_set)]
    pub result: Option<Gd<ResultObject>>,
    has_completed: bool,
    base: Base<RefCounted>,
}

#[godot_api]
impl Ticket {
    /// Emitted exactly once, for a refusal too, and never before the caller could connect.
    #[signal]
    fn completed(result: Gd<ResultObject>);

    /// A signal to await, which gives the [WSRFResult] even long after the end.
    #[func(gd_self)]
    fn wait(this: Gd<Self>) -> Signal {
        const REPEATED: &str = "completed_earlier";
        if !this.bind().has_completed {
            return Signal::from_object_signal(&this, "completed");
        }
        let mut ticket = this.clone().upcast::<Object>();
        if !ticket.has_user_signal(REPEATED) {
            ticket.add_user_signal(REPEATED);
        }
        // The callable keeps the ticket alive for a caller that holds only the signal.
        let result = this.bind().result.to_variant();
        Callable::from_fn("wsrf_wait", move |_| {
            ticket.emit_signal(REPEATED, std::slice::from_ref(&result));
        })
        .call_deferred(&[]);
        Signal::from_object_signal(&this, REPEATED)
    }
}

impl Ticket {
    pub fn open(admission: &Admission, player: i64) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            id: admission.id,
            kind: admission.kind.as_str().into(),
            site_id: id_text(admission.site.as_ref()),
            player_index: player,
            phase: Phase::Validate.as_str().into(),
            progress: 0.0,
            accepted: admission.accepted,
            result: None,
            has_completed: false,
            base,
        })
    }

    /// Emits `completed`. Runs game code.
    pub fn complete(mut this: Gd<Self>) {
        this.bind_mut().has_completed = true;
        let result = this.bind().result.to_variant();
        this.emit_signal("completed", &[result]);
    }
}
