//! Which of a part's fields are reset, persistent or ignored.

use super::{Capture, Reach};
use crate::snapshot::FieldMode;
use crate::snapshot::layout::{Layout, Source};
use crate::snapshot::values::CapturedValue;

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
        let address =
            (!self.paths.is_empty()).then(|| self.snapshot.address(self.placings[index].near));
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

    /// What a persistent value holds is persistent, even if another variable was found to hold it
    /// first. That doesn't go for what such an object only points back at.
    pub(super) fn spread_persistence(&mut self) {
        if !self.snapshot.has_kept() {
            return;
        }
        let mut is_kept = vec![false; self.snapshot.parts.len()];
        let extras = self.snapshot.extras.iter();
        let extras = extras.filter(|extra| extra.mode == FieldMode::Persistent);
        self.keep(
            extras.map(|extra| extra.value.clone()).collect(),
            Some(&mut is_kept),
        );
        for index in 0..is_kept.len() {
            let (parent, is_node) = (
                self.snapshot.parts[index].parent,
                self.snapshot.parts[index].is_node(),
            );
            is_kept[index] = !is_node
                && self.snapshot.parts[index].modes.is_none()
                && (is_kept[index] || is_kept[parent]);
            let part = &mut self.snapshot.parts[index];
            if is_kept[index] {
                part.modes = Some(vec![FieldMode::Persistent; part.layout.fields.len()].into());
                self.placings[index].is_named = true;
            }
            let values = part.layout.value_fields.iter().zip(part.values().iter());
            let values = values.filter(|(at, _)| part.mode(**at) == FieldMode::Persistent);
            let values = values.map(|(_, value)| value.clone()).collect();
            self.keep(values, is_node.then_some(&mut is_kept));
        }
    }

    /// Marks the collections among these values and inside them, and in `objects` the parts.
    fn keep(&mut self, mut values: Vec<CapturedValue>, mut objects: Option<&mut Vec<bool>>) {
        while let Some(value) = values.pop() {
            match (value, &mut objects) {
                (CapturedValue::Part(index), Some(objects)) => objects[index] = true,
                (CapturedValue::Collection(index), _) => {
                    let collection = &mut self.snapshot.parts.collections[index];
                    if !collection.is_engines && !std::mem::replace(&mut collection.is_kept, true) {
                        collection.is_named = true;
                        values.extend_from_slice(&collection.items);
                    }
                }
                _ => {}
            }
        }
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
