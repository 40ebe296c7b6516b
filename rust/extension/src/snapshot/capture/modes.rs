//! Which of a part's fields are reset, persistent or ignored.

use super::{Capture, Reach};
use crate::snapshot::FieldMode;
use crate::snapshot::layout::{Layout, Source};

impl Capture<'_> {
    /// Sets the mode of each of a part's fields, and lists the fields that a path names.
    pub(super) fn assign_modes(&mut self, index: usize, layout: &Layout) -> Vec<usize> {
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
        for (at, field) in layout.fields.iter().enumerate() {
            let is_taken =
                takes_any && (takes_computed || !matches!(field.source, Source::Computed));
            let mut mode = if is_taken {
                FieldMode::Reset
            } else {
                FieldMode::Ignored
            };
            if let Some(address) = &address {
                let name = format!("{address}:{}", field.label);
                for path in self.paths.iter_mut().filter(|path| path.covers(&name)) {
                    path.matched = true;
                    mode = path.mode;
                    named.push(at);
                }
            }
            if mode != FieldMode::Reset {
                self.snapshot.parts[index].set_mode(at, mode);
            }
        }
        named
    }

    /// A node's hooks are persistent if its branch is. They also serve a branch that is ignored.
    pub(super) fn mode_of_hooks(&self, index: usize) -> FieldMode {
        let address = self.snapshot.address(index);
        match self.paths.iter().rfind(|path| path.covers_branch(&address)) {
            Some(path) if path.mode == FieldMode::Persistent => FieldMode::Persistent,
            _ => FieldMode::Reset,
        }
    }
}
