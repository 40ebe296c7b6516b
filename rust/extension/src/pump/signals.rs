//! This file turns the machine's notices into signals.

use engine::announce;
use godot::prelude::*;
use wsrf_core::ops::{Kind, Notice, Outcome, SiteState};
use wsrf_core::world::ScopedId;

use crate::actors::{ReportObject, RequestObject};
use crate::ops::{self, ResultObject, Ticket, id_text};
use crate::{deaths, menu, sites};

pub fn emit(notice: Notice, ticket: Option<Gd<Ticket>>) {
    let ticket = [ticket.to_variant()];
    match notice {
        Notice::Accepted(kind) => {
            if !ops::is_quitting() {
                menu::make_way_for(kind);
            }
            announce("operation_started", &ticket);
        }
        Notice::Advanced(site, state) => advanced(&site, state),
        Notice::BecameCurrent(site, player) => {
            let arguments = vslice![id_text(Some(&site)), player];
            announce("site_became_current", arguments);
        }
        Notice::Presentation(site, player) => {
            if let Some(site) = sites::find(&site) {
                menu::present_activation(&site, player);
            }
        }
        Notice::Started(Kind::GoTo) => announce("travel_started", &ticket),
        Notice::Died(player) => announce("player_died", vslice![player]),
        Notice::Warning(message) => engine::note_once(message.clone(), message),
        Notice::Started(kind) => announce(&format!("{}_started", kind.as_str()), &ticket),
        Notice::ResetStarted(request) => {
            announce("reset_started", vslice![RequestObject::of(&request)]);
        }
        Notice::EffectsDue => announce("rest_effects_requested", &ticket),
        Notice::Unlocked => menu::fade_in(),
        Notice::Rested(site) => sites::emit(&site, "rested", &[]),
        Notice::StatesReplaced => {
            for site in sites::loaded() {
                sites::emit_state(&site);
            }
        }
        Notice::StepEnded(outcome) => completed(&outcome, &ResultObject::of(&outcome).to_variant()),
    }
}

pub fn print_failure(ticket: &Gd<Ticket>) {
    let outcome = ticket.bind().outcome.clone();
    if let Some(outcome) = outcome.filter(Outcome::is_printed) {
        let (kind, code) = (outcome.kind.as_str(), outcome.code.as_str());
        engine::error(format!("{kind} ended with {code}. {}", outcome.message));
    }
}

pub fn end(mut ticket: Gd<Ticket>) {
    let outcome = ticket.bind_mut().outcome.take();
    let (accepted, result) = (ticket.bind().accepted, ticket.bind().result.to_variant());
    if let Some(outcome) = outcome.filter(|_| accepted) {
        // Whoever awaits the ticket must go on, even after a panic here.
        engine::panics::contain(|| show_end(&outcome));
        engine::panics::contain(deaths::show_drops);
        engine::panics::contain(|| completed(&outcome, &result));
        announce("operation_completed", &[result]);
    }
    Ticket::complete(ticket);
}

fn show_end(outcome: &Outcome) {
    // Another operation may have begun while the screen was faded out.
    if !ops::is_busy() {
        menu::fade_in();
    }
    menu::refresh_soon();
    if outcome.is_failed_save() && !ops::is_quitting() {
        menu::present_failed_save(&outcome.message);
    }
    engine::faults::point("end");
}

fn advanced(site: &ScopedId, state: SiteState) {
    let id = id_text(Some(site));
    announce(
        "site_state_changed",
        vslice![id, state as i64 - 1, state as i64],
    );
    let event = match state {
        SiteState::Activated => "activated",
        _ => "discovered",
    };
    announce(&format!("site_{event}"), vslice![id]);
    sites::emit(site, event, &[]);
    // A site that the same operation also lights shows only its activation message.
    if sites::state_of(site) == SiteState::Discovered
        && let Some(site) = sites::find(site)
    {
        menu::present_discovery(&site);
    }
}

/// Emits the signal for this kind of operation, such as `rest_completed`, if it has one.
fn completed(outcome: &Outcome, result: &Variant) {
    match (outcome.kind, &outcome.report) {
        (Kind::Reset, Some(report)) => {
            announce("reset_completed", vslice![ReportObject::of(report)]);
        }
        (Kind::Rest | Kind::Respawn | Kind::Travel | Kind::Save | Kind::Load, _) => {
            let signal = format!("{}_completed", outcome.kind.as_str());
            announce(&signal, std::slice::from_ref(result));
        }
        (Kind::GoTo, _) => announce("travel_completed", std::slice::from_ref(result)),
        _ => {}
    }
}
