//! Restoring in place is quicker than re-creating, but is right only where it is known to be exact.

use godot::prelude::*;
use wsrf_core::world::{Doubt, DoubtKind};

use super::connections::Scope;
use super::{FieldMode, Overlay, Part, Snapshot};

impl Snapshot {
    /// Gives a reason why a restore in place might leave a trace of what happened since.
    pub fn doubt(&self, overlay: &Overlay) -> Option<Doubt> {
        let about = |index: usize, kind| Doubt {
            address: self.address(index),
            kind,
        };
        let of_a_part = |find: &dyn Fn(&Part) -> Option<DoubtKind>| {
            let mut parts = self.parts.iter().enumerate();
            parts.find_map(|(index, part)| Some(about(index, find(part)?)))
        };
        let mut scopes = self.connections.iter().map(|connection| connection.scope);
        let has_started = !self.tweens.is_empty() || scopes.any(|it| it == Scope::Transient);
        of_a_part(&unseen_in_code)
            .or_else(|| has_started.then(|| about(0, DoubtKind::StartedWork)))
            .or_else(|| {
                self.has_lost_nodes(overlay)
                    .then(|| about(0, DoubtKind::LostNodes))
            })
            .or_else(|| of_a_part(&|part| self.hidden_state(part)))
            .or_else(|| self.has_handed_on.then(|| about(0, DoubtKind::HandedOn)))
            .or_else(|| {
                let (address, _) = self.changed_in_doubt()?;
                Some(Doubt {
                    address,
                    kind: DoubtKind::SharedData,
                })
            })
    }

    fn hidden_state(&self, part: &Part) -> Option<DoubtKind> {
        let mut hooks = part.layout.hooks.needs_rebuild.iter();
        let found = hooks.find(|(_, applies)| {
            let applies = |object: Gd<Object>| applies(&object, part, &self.parts);
            part.object().is_some_and(applies)
        });
        found.map(|(what, _)| DoubtKind::EngineState(what))
    }
}

fn unseen_in_code(part: &Part) -> Option<DoubtKind> {
    match &part.layout.foreign {
        _ if part.in_ignored_branch() => None,
        // What the game keeps through resets is no reason to make the actor anew.
        Some(code) if part.is_node() || part.general_mode() == FieldMode::Reset => {
            Some(DoubtKind::Foreign(code.clone()))
        }
        _ => part
            .layout
            .may_have_pending_work
            .then_some(DoubtKind::Awaits),
    }
}
