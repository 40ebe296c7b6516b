//! A record is a difference from a baseline, but a value that is rolled at the start has another
//! baseline each time. So a record holds such a value even if play has not changed it.

mod analysis;
mod origins;

use std::borrow::Cow;

use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::script::Origin;

pub use analysis::{Analyses, OUTLINES, outline};

use super::{Difference, Extra, FieldMode, Part, Snapshot, values};
use origins::Origins;
pub(super) use origins::is_variable;

/// This label holds some entries of a hook's dictionary. The others are the baseline's.
pub(super) const HOOK_ENTRIES: &str = "@script_entries";

/// Gives the value that the scene files set for a node's property.
pub type InFile = fn(&Gd<Node>, &str) -> Option<Variant>;

/// Which rolled values a record takes. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Rolled {
    Nothing,
    /// The `persistent_properties`.
    Kept,
    /// A hook's data too.
    Hooks,
    All,
    /// Also the variables that other scenes have set before the baseline was taken.
    OfAutoload,
}

impl Snapshot {
    /// Adds the rolled values to `differences`. Gives the objects that came with them, which the next
    /// baseline may not have, and which a record must therefore copy.
    pub fn add_rolled(
        &self,
        differences: &mut Vec<Difference>,
        mut wanted: Rolled,
        in_file: InFile,
    ) -> FxHashSet<InstanceId> {
        let has_hooks = wanted == Rolled::Hooks && !self.extras.is_empty();
        let has_kept = || wanted > Rolled::Nothing && self.has_kept();
        if wanted < Rolled::All && !has_hooks && !has_kept() {
            return FxHashSet::default();
        }
        let origins = Origins::of(self, in_file);
        let mut holders = FxHashSet::default();
        for extra in &self.extras {
            if !is_wanted(extra, wanted, &origins) {
                continue;
            }
            self.add_extra(extra, &origins, differences);
            holders.insert((extra.part, &*extra.label));
            // A hook's data may just point at the objects that hold what was rolled.
            if extra.path.is_none() && wanted == Rolled::Hooks {
                wanted = Rolled::All;
            }
        }
        let sources: FxHashSet<_> = self.connections.iter().map(|it| it.source.id()).collect();
        let (mut copied, mut rolled) = (FxHashSet::default(), Vec::new());
        // These differences give way to a copy or a rolled value. With no label, it is all at the address.
        let mut replaced = FxHashSet::default();
        for (index, part) in self.parts.iter().enumerate() {
            let step = (!part.is_node()).then(|| part.step.to_string());
            let holder = step.as_deref().and_then(|step| step.split('#').next());
            let is_held = holder.is_some_and(|label| holders.contains(&(part.parent, label)));
            let stays = is_held && holder == step.as_deref() && must_stay(part, &sources);
            if (is_held && !stays)
                || (!part.is_node() && copied.contains(&self.parts[part.parent].id))
            {
                replaced.insert((self.address(index), None));
                copied.insert(part.id);
                continue;
            }
            if part.has_no_values() || (part.is_node() && index > 0 && self.is_lost(index)) {
                continue;
            }
            let fields = if stays {
                (0..part.layout.fields.len()).collect()
            } else {
                self.wanted_fields(index, wanted, &origins)
            };
            for at in fields
                .into_iter()
                .filter(|at| part.mode(*at) != FieldMode::Ignored)
            {
                let field = &part.layout.fields[at];
                let (address, Some(value)) = (self.address(index), part.present_value(at)) else {
                    continue;
                };
                // The changed cells would be laid over another roll's.
                let labels = [Some(field.label.clone()), field.cells.map(|it| it.label())];
                replaced.extend(
                    labels
                        .into_iter()
                        .flatten()
                        .map(|it| (address.clone(), Some(it))),
                );
                rolled.push(Difference {
                    address,
                    label: field.label.clone(),
                    value,
                    kept: part.mode(at) == FieldMode::Persistent,
                });
                holders.insert((index, &field.label));
            }
        }
        if !replaced.is_empty() {
            differences.retain(|it| {
                let labels = [None, Some(it.label.clone())];
                !labels
                    .into_iter()
                    .any(|label| replaced.contains(&(it.address.clone(), label)))
            });
        }
        differences.append(&mut rolled);
        copied
    }

    /// Gives a snapshot that has no address for these objects.
    pub fn without(&self, objects: &FxHashSet<InstanceId>) -> Cow<'_, Self> {
        let mut snapshot = Cow::Borrowed(self);
        for index in objects.iter().filter_map(|id| self.index_of(*id)) {
            // The search for an ID ends at its first part, which for this one is the actor.
            snapshot.to_mut().parts[index].id = self.parts[0].id;
        }
        snapshot
    }

    fn wanted_fields(&self, index: usize, wanted: Rolled, origins: &Origins) -> Vec<usize> {
        let part = &self.parts[index];
        let is_kept = |at: &usize| part.mode(*at) == FieldMode::Persistent;
        let mut fields = origins.rolled_fields(index);
        fields.retain(|at| wanted >= Rolled::All || is_kept(at));
        if part.modes.is_some() || wanted == Rolled::OfAutoload {
            // The game has asked for these by name, so they are recorded unless they are the designer's.
            fields.extend((0..part.layout.fields.len()).filter(|at| {
                let is_saved =
                    wanted == Rolled::OfAutoload && is_variable(&part.layout.fields[*at]);
                (is_kept(at) && origins.is_from_outside(index, *at))
                    || ((is_kept(at) || is_saved) && origins.is_unexplained(index, *at))
            }));
        }
        fields
    }

    fn add_extra(&self, extra: &Extra, origins: &Origins, differences: &mut Vec<Difference>) {
        let address = self.address(extra.part);
        let is_it = |it: &Difference| it.address == address && it.label == extra.label;
        let value = match differences.iter().position(is_it) {
            Some(at) => differences.remove(at).value,
            None => extra.get(&self.parts),
        };
        let (label, value) = match self.unauthored_entries(extra, &value, origins) {
            Some(entries) => (HOOK_ENTRIES, entries),
            None => (&*extra.label, value),
        };
        differences.push(Difference {
            address,
            label: label.to_owned(),
            value,
            kept: extra.mode == FieldMode::Persistent,
        });
    }

    /// Takes the entries that are still the designer's out of a hook's dictionary, if there are any.
    fn unauthored_entries(
        &self,
        extra: &Extra,
        data: &Variant,
        origins: &Origins,
    ) -> Option<Variant> {
        let class = origins.classes[extra.part].filter(|_| extra.path.is_none())?;
        let before = extra
            .value
            .to_variant(&self.parts)
            .try_to::<AnyDictionary>()
            .ok()?;
        let now = data.try_to::<AnyDictionary>().ok()?;
        let entries = data.call("duplicate", &[]);
        let mut has_authored = false;
        for (key, value) in before.iter_shared() {
            let is_unchanged = values::equal(&now.get(&key)?, &value);
            if is_unchanged
                && origins
                    .analysis
                    .rolls
                    .is_authored_entry(class, &key.to_string())
            {
                entries.call("erase", &[key]);
                has_authored = true;
            }
        }
        has_authored.then_some(entries)
    }
}

/// Whether a rolled object is written in place, since a copy would lack its connections or the
/// other holders of a generator. `sources` are the objects whose signals are connected.
fn must_stay(part: &Part, sources: &FxHashSet<InstanceId>) -> bool {
    part.layout.class == "RandomNumberGenerator" || sources.contains(&part.id)
}

fn is_wanted(extra: &Extra, wanted: Rolled, origins: &Origins) -> bool {
    let analysis = &origins.analysis;
    match (&extra.path, origins.classes[extra.part]) {
        (Some(target), _) => {
            let is_rolled = |name: &str| analysis.rolled_labels.iter().any(|label| label == name);
            (wanted >= Rolled::All || extra.mode == FieldMode::Persistent)
                && target.property.to_string().split(':').any(is_rolled)
        }
        (None, Some(class)) => {
            (wanted >= Rolled::Hooks || extra.mode == FieldMode::Persistent)
                && analysis.rolls.of_hook(class) > Origin::Authored
        }
        (None, None) => false,
    }
}
