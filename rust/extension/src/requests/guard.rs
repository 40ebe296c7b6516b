//! A game's call for an operation gets a ticket that ends, whatever happens.

use godot::prelude::*;
use wsrf_core::ops::{Kind, Problem};

use crate::ops::Ticket;

/// Makes the request, unless this is another thread. A panic on the way gives a refused ticket.
pub fn guard(call: &str, kind: Kind, request: impl FnOnce() -> Gd<Ticket>) -> Gd<Ticket> {
    if engine::is_off_main_thread(call) {
        return Ticket::refused_on_thread(kind);
    }
    let ticket = engine::panics::contain(|| {
        engine::faults::point("validate");
        request()
    });
    ticket.unwrap_or_else(|| super::refuse(kind, None, 0, Problem::internal()))
}
