//! `WSRFTicket` lets the game follow one request.

use std::time::{Duration, Instant};

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wsrf_core::ops::{Admission, Code, Kind, Outcome, Phase, Status, Update};

use super::{ResultObject, id_text};

/// `wait` gives this signal in place of `completed` once that has been emitted.
const REPEATED: &str = "completed_earlier";

/// One request to `WSRF`, from the call to its end.
///
/// Every request returns a ticket at once, and `await ticket.wait()` gives its [WSRFResult].
#[derive(GodotClass)]
#[class(no_init, rename = WSRFTicket)]
pub struct Ticket {
    /// The operation's number, for [method WSRF.continue_transition] and [method WSRF.cancel_operation].
    #[var(no_set)]
    id: i64,
    /// `reset`, `discover`, `activate`, `rest`, `respawn`, `travel`, `go_to`, `forget_world`,
    /// `save`, `load`, `action`, `new_game`, `start_game`, `end_game` or `new_game_plus`.
    #[var(no_set)]
    pub kind: GString,
    /// The site that it concerns, or empty.
    #[var(no_set)]
    site_id: GString,
    /// The local player for whom it was asked.
    #[var(no_set)]
    player_index: i64,
    /// What it is doing now, such as `transition` or `change_world`.
    #[var(no_set)]
    pub phase: GString,
    /// From 0 to 1: how much of another world has loaded. It is 1 once the operation has succeeded.
    #[var(no_set)]
    progress: f64,
    /// False if it was refused or there was nothing to do. [member result] is then already set.
    #[var(no_set)]
    pub accepted: bool,
    /// Null until it ends.
    #[var(no_set)]
    pub result: Option<Gd<ResultObject>>,
    pub outcome: Option<Outcome>,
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
        if !this.bind().has_completed {
            return Signal::from_object_signal(&this, "completed");
        }
        if !this.has_user_signal(REPEATED) {
            this.clone().add_user_signal(REPEATED);
        }
        if godot::init::is_main_thread() {
            Self::emit_later(&this, REPEATED);
        } else {
            Self::repeat_for_thread(&this);
        }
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
            outcome: None,
            has_completed: false,
            base,
        })
    }

    /// Makes a ticket that is refused already, without the machine, which a thread can't reach.
    pub fn refused_on_thread(kind: Kind) -> Gd<Self> {
        let (id, site, accepted) = (0, None, false);
        let mut ticket = Self::open(
            &Admission {
                id,
                kind,
                site,
                accepted,
            },
            0,
        );
        ticket.bind_mut().update(Update::Result(Box::new(Outcome {
            id,
            kind,
            status: Status::Rejected,
            code: Code::NotAllowed,
            phase: Phase::Validate,
            message: "WSRF works only on the main thread. Use call_deferred.".to_owned(),
            warnings: Vec::new(),
            site: None,
            report: None,
        })));
        ticket.bind_mut().has_completed = true;
        Self::emit_later(&ticket, "completed");
        ticket
    }

    pub fn update(&mut self, update: Update) {
        match update {
            Update::Phase(_, phase) => self.phase = phase.as_str().into(),
            Update::Result(outcome) => {
                if outcome.status.is_ok() {
                    self.show_progress(1.0);
                }
                self.site_id = id_text(outcome.site.as_ref());
                self.result = Some(ResultObject::of(&outcome));
                self.outcome = Some(*outcome);
            }
        }
    }

    pub fn show_progress(&mut self, progress: f64) {
        self.progress = self.progress.max(progress);
    }

    /// Emits `completed`, which runs game code.
    pub fn complete(mut this: Gd<Self>) {
        this.bind_mut().has_completed = true;
        let result = this.bind().result.to_variant();
        this.emit_signal("completed", &[result]);
    }

    /// The call's last argument keeps the ticket alive for a caller that holds only the signal.
    fn emit_later(this: &Gd<Self>, signal: &str) {
        let result = this.bind().result.clone();
        let emit = this.callable("emit_signal").unbind(1);
        emit.call_deferred(vslice![signal, result, *this]);
    }

    /// A deferred call can overtake the thread that made it, so the signal waits for a listener.
    #[cfg_attr(not(feature = "threads"), expect(unused))]
    fn repeat_for_thread(this: &Gd<Self>) {
        let deadline = Instant::now() + Duration::from_secs(1);
        let repeat = move |arguments: &[&Variant]| {
            if let Some(ticket) = arguments.first().and_then(|ticket| ticket.try_to().ok()) {
                Self::repeat_once_awaited(ticket, deadline);
            }
        };
        #[cfg(feature = "threads")]
        Callable::from_sync_fn("wsrf_wait", repeat).call_deferred(vslice![*this]);
    }

    fn repeat_once_awaited(this: Gd<Self>, deadline: Instant) {
        if this.has_connections(REPEATED) || Instant::now() > deadline {
            Self::emit_later(&this, REPEATED);
        } else if let Some(mut tree) = engine::tree() {
            let again = move |_: &[&Variant]| Self::repeat_once_awaited(this.clone(), deadline);
            let again = Callable::from_fn("wsrf_wait", again);
            tree.connect_flags("process_frame", &again, ConnectFlags::ONE_SHOT);
        }
    }
}
