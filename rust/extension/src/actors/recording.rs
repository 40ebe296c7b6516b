//! Takes an actor's record, and writes a record or a baseline to an actor.

use std::rc::Rc;

use engine::ffi;
use godot::prelude::InstanceId;
use wsrf_core::world::{Changes, Memory, PolicyEdits, Record, WorldId};

use super::actor::Actor;
use super::player::{equipment, refill};
use super::references::ReferenceScope;
use super::state::state;
use super::whereabouts::{self, Parent};
use super::{conditions, consumption, in_flight, moved, ownership, rebuild, riders, spawned};
use crate::snapshot::tweens::Tweens;
use crate::snapshot::{
    Difference, Extent, Overlay, Restore, Rolled, Shared, Snapshot, Unresolved, move_under,
};

/// What went wrong while an actor was written to.
#[derive(Default)]
pub struct RestoreProblems {
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
}

impl Actor {
    /// Its record as it is now. One that `is_ending` gets no changes that a reset would undo.
    pub fn record(&self, is_ending: bool) -> Record {
        engine::faults::point("record_actor");
        conditions::test(self);
        let policy = self.config().policy.clone();
        let mut record = state(|state| state.core.begin_record(self.key()));
        record.baseline = self.extra(|extras| Some(extras.recaptured.as_ref()?.1.clone()));
        let Some(first) = self.first_baseline() else {
            return record;
        };
        let wants_changes = !is_ending && policy.remembers(record.consumed) == Memory::Everything;
        if policy.spawned && wants_changes {
            spawned::describe(self, &first, &mut record);
        } else if policy.spawned
            && self
                .extra(|extras| extras.laid_out.as_ref().map(|_| ()))
                .is_some()
        {
            spawned::describe_taken(self, &mut record);
        } else if wants_changes || first.has_kept() {
            let mut differences = self.differences(&first);
            let wanted = self.wanted_rolls(wants_changes, !differences.is_empty());
            let copied = first.add_rolled(&mut differences, wanted, rebuild::value_in_file);
            let first = first.without(&copied);
            let scope = self.reference_scope(&first);
            record.kept = scope.encode(differences.iter().filter(|difference| difference.kept));
            if wants_changes {
                ownership::note_doubted_data(self, &first);
                record.changes = self.changes(&first, &differences);
                record.spawn = self.is_moved().then(|| moved::describe(self)).flatten();
            }
        }
        if !is_ending {
            in_flight::conclude(self, &mut record);
        }
        record
    }

    /// An untouched actor may be rolled anew, and so costs no record.
    fn wanted_rolls(&self, wants_changes: bool, differs: bool) -> Rolled {
        let is_autoload = || {
            self.id.world == WorldId::default()
                && self.node().is_some_and(|node| engine::is_autoload(&node))
        };
        if self.player.is_some() && !wants_changes {
            // A player's `persistent_properties` are all in its record anyway.
            Rolled::Nothing
        } else if !wants_changes {
            Rolled::Kept
        } else if is_autoload() {
            Rolled::OfAutoload
        } else if differs || self.data().had_changes || self.is_consumed() {
            Rolled::All
        } else {
            Rolled::Hooks
        }
    }

    pub fn reference_scope<'a>(&'a self, own: &'a Snapshot) -> ReferenceScope<'a> {
        ReferenceScope {
            own,
            world: &self.id.world,
        }
    }

    pub fn differences(&self, baseline: &Snapshot) -> Vec<Difference> {
        let mut differences = baseline.differences(self.player.is_some());
        if self.player.is_none() && !self.is_under_its_parent() {
            let parent = ffi::get_parent(self.node).and_then(engine::node);
            differences.extend(parent.as_ref().map(Difference::moved_under));
        }
        differences
    }

    pub fn changes(&self, first: &Snapshot, differences: &[Difference]) -> Changes {
        let mut changes = self
            .reference_scope(first)
            .encode(differences.iter().filter(|difference| !difference.kept));
        let unresolved = self
            .extra(|extras| Some(extras.unresolved.clone()))
            .unwrap_or_default();
        add_unresolved(&mut changes, first, unresolved);
        changes
    }

    pub fn snapshot(&self, shared: &Shared) -> Option<Snapshot> {
        Some(Snapshot::capture(
            &self.node()?,
            self.config().reach(true),
            shared,
        ))
    }

    /// Takes a snapshot of this actor alone, where arriving actors share the work.
    pub fn snapshot_now(&self) -> Option<Rc<Snapshot>> {
        let mut snapshot = self.snapshot(&Shared::default())?;
        Tweens::of(snapshot.node_ids()).note_in(&mut snapshot);
        Some(Rc::new(snapshot))
    }

    /// Whether a record of it can hold any value.
    pub fn remembers_values(&self) -> bool {
        self.config().policy.remembers(true) == Memory::Everything
            || self.first_baseline().is_some_and(|first| first.has_kept())
    }

    /// Makes the actor what a record says.
    pub fn apply_record(
        &self,
        record: &Record,
        mut extent: Extent,
        tweens: &mut Tweens,
    ) -> RestoreProblems {
        self.apply_policy_edits(&record.edits);
        self.data().had_changes = !record.changes.is_empty();
        consumption::restore_tag(self, record);
        if let Some(values) = record
            .spawn
            .as_ref()
            .and_then(|spawn| spawn.laid_out.as_ref())
        {
            self.extras_mut()
                .laid_out
                .get_or_insert_with(|| values.clone());
        }
        let mut problems = RestoreProblems::default();
        let _outdated = self.extra(|extras| extras.recaptured.take());
        if let Some(changes) = &record.baseline {
            self.write(&[changes], extent, tweens, &mut problems);
            let recaptured = self
                .snapshot_now()
                .map(|snapshot| (snapshot, changes.clone()));
            self.extras_mut().recaptured = recaptured;
            extent = Extent::Everything;
        } else if extent == Extent::Overlay && !record.changes.is_empty() {
            extent = Extent::Changes;
        }
        self.write(
            &[&record.changes, &record.kept],
            extent,
            tweens,
            &mut problems,
        );
        self.move_as_recorded(record);
        state(|state| state.core.note_restored(self.key(), record));
        problems
    }

    /// Finds the parent of a spawned or moved actor also in another world, and after an update.
    fn move_as_recorded(&self, record: &Record) {
        let (Some(spawn), Some(mut node)) = (&record.spawn, self.node()) else {
            return;
        };
        match whereabouts::find_parent(spawn, &self.id.world) {
            Parent::Found(parent) if record.is_moved() => move_under(&node, &parent),
            Parent::Found(_) => {}
            Parent::Gone { nearest, .. } => {
                move_under(&node, &nearest);
                whereabouts::put_in_place(&mut node, spawn);
            }
            Parent::Away => {}
        }
    }

    fn apply_policy_edits(&self, edits: &PolicyEdits) {
        let (authored, present) = (self.data().authored.clone(), self.config());
        if present.policy.edits_since(&authored.policy) == *edits {
            return;
        }
        let settings = present.settings.edited(&authored.settings, edits);
        if let Some(mut component) = self.component() {
            component.bind_mut().take_settings(settings);
        }
    }

    /// Returns the actor to its baseline, in place.
    pub fn return_to_baseline(&self, forced: bool, tweens: &mut Tweens) -> RestoreProblems {
        self.data().had_changes = false;
        if forced {
            let _outdated = self.extra(|extras| extras.recaptured.take());
        }
        let mut problems = RestoreProblems::default();
        self.write(
            &[],
            if forced {
                Extent::Everything
            } else {
                Extent::Resettable
            },
            tweens,
            &mut problems,
        );
        state(|state| state.core.note_restored(self.key(), &Record::default()));
        problems
    }

    /// The one way in which an actor is written to: its baseline, with `changes` laid over it.
    fn write(
        &self,
        changes: &[&Changes],
        extent: Extent,
        tweens: &mut Tweens,
        problems: &mut RestoreProblems,
    ) {
        engine::faults::point("write_actor");
        let from_first = extent != Extent::Resettable;
        let Some(mut baseline) = self.baseline(from_first) else {
            return;
        };
        let (is_whole, is_player) = (extent.is_whole(), self.player.is_some());
        let mut redo = Overlay::default();
        if is_whole {
            ownership::note_doubted_data(self, &baseline);
            tweens.stop(&baseline);
            let losses = changes
                .first()
                .map(|changes| baseline.losses(changes))
                .unwrap_or_default();
            if is_player && baseline.has_swapped_nodes() {
                (baseline, redo) = equipment::undo(self, baseline, &losses, extent);
            } else {
                baseline = self.with_lost_nodes_remade(baseline, &losses);
            }
        }
        let mut overlay = baseline.decode(changes, &self.reference_scope(&baseline));
        refill::leave_out_if_due(self, &baseline, &mut overlay);
        if is_whole && !is_player && !overlay.moves_the_actor() {
            self.return_to_parent();
        }
        let how = Restore {
            extent,
            overlay: &overlay,
            is_player,
            remove_added: riders::remove_added,
        };
        if baseline.restore(&how) && changes.is_empty() {
            tweens.look_again(baseline.node_ids());
            tweens.stop(&baseline);
        }
        if !redo.is_empty() {
            refill::leave_out_if_due(self, &baseline, &mut redo);
            baseline.restore(&Restore {
                extent: Extent::Overlay,
                overlay: &redo,
                ..how
            });
        }
        let refusal = |address: String| match &*address {
            "." => "its _wsrf_restore returned false".to_owned(),
            _ => format!("_wsrf_restore of {address} returned false"),
        };
        problems
            .failures
            .extend(baseline.restore_extras(&how).into_iter().map(refusal));
        if let Some(renewed) = baseline.with_nodes_made_by_hooks() {
            self.renew_nodes(&baseline, renewed);
        }
        problems.warnings.append(&mut overlay.warnings);
        self.extra(|extras| {
            extras
                .provisional
                .as_mut()
                .map(|applied| applied.clone_from(&overlay))
        });
        if overlay.unresolved.is_empty() {
            let _resolved = self.take_unresolved();
        } else {
            self.extras_mut().unresolved = overlay.unresolved;
            state(|state| state.unresolved.insert(self.key()));
        }
    }

    fn take_unresolved(&self) -> Vec<Unresolved> {
        self.extra(|extras| Some(std::mem::take(&mut extras.unresolved)))
            .unwrap_or_default()
    }

    /// Makes lost nodes again, for an actor that is not replaced as a whole.
    pub fn with_lost_nodes_remade(
        &self,
        baseline: Rc<Snapshot>,
        overlay: &Overlay,
    ) -> Rc<Snapshot> {
        if !baseline.has_lost_nodes(overlay) {
            return baseline;
        }
        self.renew_nodes(&baseline, baseline.with_lost_nodes_remade(overlay))
    }

    /// Replaces a baseline by its copy that has new nodes.
    fn renew_nodes(
        &self,
        baseline: &Rc<Snapshot>,
        (remade, renewed): (Snapshot, Vec<(InstanceId, InstanceId)>),
    ) -> Rc<Snapshot> {
        let remade = Rc::new(remade);
        if self
            .first_baseline()
            .is_some_and(|first| Rc::ptr_eq(&first, baseline))
        {
            self.data().first_baseline = Some(remade.clone());
        } else if let Some((recaptured, _)) = &mut self.extras_mut().recaptured {
            *recaptured = remade.clone();
        }
        rebuild::repoint(&renewed.into_iter().collect());
        remade
    }

    /// Writes the references that could not be found before, unless the game has changed those values.
    pub fn resolve_references(&self) {
        let Some(first) = self.first_baseline().filter(|_| self.is_alive()) else {
            return;
        };
        let mut changes = Changes::new();
        add_unresolved(&mut changes, &first, self.take_unresolved());
        self.write(
            &[&changes],
            Extent::Overlay,
            &mut Tweens::default(),
            &mut RestoreProblems::default(),
        );
    }
}

/// Adds the entries whose value the game has left as it was written.
fn add_unresolved(changes: &mut Changes, first: &Snapshot, unresolved: Vec<Unresolved>) {
    for entry in unresolved
        .into_iter()
        .filter(|entry| first.still_holds(entry))
    {
        changes
            .entry(entry.address)
            .or_default()
            .insert(entry.label, entry.value);
    }
}
