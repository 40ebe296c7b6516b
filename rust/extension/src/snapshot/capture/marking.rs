//! Which of a part's slots are reset, kept or ignored.

use godot::prelude::*;

use super::{Capture, Reach};
use crate::snapshot::classes::Kind;
use crate::snapshot::layout::{Layout, Source};
use crate::snapshot::{Mark, Part};

impl Capture<'_> {
    /// Marks a part's slots, and gives those that a path names.
    pub(super) fn mark(&mut self, index: usize, layout: &Layout) -> Vec<usize> {
        let is_node = self.snapshot.parts[index].is_node();
        let (takes_any, takes_computed) = match self.reach {
            Reach::Actor {
                automatic, ready, ..
            } => (automatic || !is_node, ready),
            Reach::Blueprint => (true, false),
        };
        if takes_any && takes_computed && self.paths.is_empty() {
            return Vec::new();
        }
        let address = (!self.paths.is_empty()).then(|| self.snapshot.address(index));
        let mut named = Vec::new();
        for (at, slot) in layout.slots.iter().enumerate() {
            let is_taken =
                takes_any && (takes_computed || !matches!(slot.source, Source::Computed));
            let mut mark = if is_taken { Mark::Reset } else { Mark::Ignored };
            if let Some(address) = &address {
                let name = format!("{address}:{}", slot.label);
                for path in self.paths.iter_mut().filter(|path| path.covers(&name)) {
                    path.matched = true;
                    mark = path.mark;
                    named.push(at);
                }
            }
            if mark != Mark::Reset {
                self.snapshot.parts[index].set_mark(at, mark);
            }
        }
        named
    }

    /// What the engine drives is right as it is.
    pub(super) fn leave_out_driven(&mut self) {
        for index in 0..self.snapshot.parts.len() {
            let part = &self.snapshot.parts[index];
            let is_laid_out = index > 0
                && part.is_node()
                && self.snapshot.parts[part.parent].layout.kind == Kind::Container;
            if part.layout.kind == Kind::Enabler
                && let Some(target) = enabled_by(part).and_then(|id| self.snapshot.index_of(id))
            {
                self.ignore(target, |label| label == "process_mode");
            }
            if is_laid_out {
                self.ignore(index, |label| {
                    label.starts_with("offset_") || label.starts_with("anchor_")
                });
            }
        }
    }

    fn ignore(&mut self, index: usize, is_driven: fn(&str) -> bool) {
        let part = &mut self.snapshot.parts[index];
        for (at, _) in part
            .layout
            .clone()
            .slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| is_driven(&slot.label))
        {
            part.set_mark(at, Mark::Ignored);
        }
    }
}

fn enabled_by(enabler: &Part) -> Option<InstanceId> {
    let enabler = enabler.node()?;
    let path = enabler.get("enable_node_path").try_to::<NodePath>().ok()?;
    Some(enabler.get_node_or_null(&path)?.instance_id())
}
