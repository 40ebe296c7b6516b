//! Decides whether a living actor is restored in place, or re-created.

use wsrf_core::world::{DoubtKind, Recreate, Route};

use super::actor::Actor;
use super::config::RestoreMode;
use super::player::must_start_anew;
use crate::snapshot::{Overlay, Snapshot};

pub fn route(actor: &Actor, baseline: &Snapshot, overlay: &Overlay) -> Route {
    let recreate = actor.config().settings.recreate;
    if recreate == Recreate::Always && actor.can_be_replaced() {
        return Route::Recreated(None);
    }
    let is_allowed = || recreate != Recreate::OnlyIfFreed || must_start_anew(actor, baseline);
    match baseline.doubt(overlay) {
        Some(doubt) if actor.can_be_replaced() && is_allowed() => Route::Recreated(Some(doubt)),
        doubt => Route::InPlace(doubt),
    }
}

/// Also says so where WSRF would re-create an actor for its foreign code, but can't.
pub fn must_be_replaced(actor: &Actor, baseline: &Snapshot, overlay: &Overlay) -> bool {
    let config = actor.config();
    if config.settings.recreate == Recreate::OnlyIfFreed {
        return must_start_anew(actor, baseline) && actor.can_be_replaced();
    }
    let route = route(actor, baseline, overlay);
    if let Route::InPlace(Some(doubt)) = &route
        && matches!(doubt.kind, DoubtKind::Foreign(_))
        && config.settings.restore_mode != RestoreMode::Script
    {
        let path = actor.path();
        engine::note_once(
            format!("in place {path}"),
            format!(
                "{path} is a level's root or an autoload, so it is restored in place. But {doubt}. Export that state, or \
                 give it _wsrf_capture and _wsrf_restore. Then set its StateComponent's recreate to Only If Freed."
            ),
        );
    }
    matches!(route, Route::Recreated(_))
}
