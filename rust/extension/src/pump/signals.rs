//! Emits what the machine has to tell.

use engine::announce;
use godot::prelude::*;
use wsrf_core::ops::{Kind, Notice, Outcome, SiteState};
use wsrf_core::world::ScopedId;

use super::Errand;
use crate::actors::{ReportObject, RequestObject};
use crate::menu;
use crate::ops::objects::id_text;
use crate::ops::{ResultObject, Ticket, is_busy, sites};

pub fn tell(notice: Notice, errand: Option<&Errand>) {
    let ticket = [errand.map(|errand| errand.ticket.clone()).to_variant()];
    match notice {
        Notice::Accepted(kind) => {
            if !super::is_finishing() {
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
            sites::find(&site).inspect(|site| menu::present_activation(site, player));
        }
        Notice::Started(kind) => announce(&format!("{}_started", kind.as_str()), &ticket),
        Notice::ResetStarted(request) => {
            announce("reset_started", vslice![RequestObject::of(&request)]);
        }
        Notice::EffectsDue => announce("rest_effects_requested", &ticket),
        Notice::Rested(site) => sites::emit(&site, "rested", &[]),
        Notice::StatesReplaced => sites::loaded().iter().for_each(sites::emit_state),
        Notice::StepEnded(outcome) => completed(&outcome, &ResultObject::of(&outcome).to_variant()),
    }
}

pub fn end(errand: &Errand) {
    let (accepted, result) = {
        let ticket = errand.ticket.bind();
        (ticket.accepted, ticket.result.to_variant())
    };
    if let Some(outcome) = errand.outcome.take() {
        if outcome.is_mistake() {
            let (kind, code) = (outcome.kind.as_str(), outcome.code.as_str());
            engine::error(format!("{kind} ended with {code}. {}", outcome.message));
        }
        if accepted {
            // Another operation may have begun behind the fade.
            if !is_busy() {
                menu::fade_in();
            }
            menu::refresh_soon();
            completed(&outcome, &result);
            announce("operation_completed", &[result]);
        }
    }
    Ticket::complete(errand.ticket.clone());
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
    // A site that is lit in the same breath shows only that message.
    if sites::state(site) == SiteState::Discovered {
        sites::find(site).inspect(menu::present_discovery);
    }
}

/// The signal of the kind itself, where it has one.
fn completed(outcome: &Outcome, result: &Variant) {
    match (outcome.kind, &outcome.report) {
        (Kind::Reset, Some(report)) => {
            announce("reset_completed", vslice![ReportObject::of(report)])
        }
        (Kind::Rest | Kind::Respawn | Kind::Travel | Kind::Save | Kind::Load, _) => {
            let signal = format!("{}_completed", outcome.kind.as_str());
            announce(&signal, std::slice::from_ref(result));
        }
        _ => {}
    }
}
