//! Between an actor and its record, in both directions.

use std::rc::Rc;

use engine::ffi;
use engine::quirks::is_auto_name;
use wsrf_core::world::{Changes, Memory, Record};

use super::actor::Actor;
use super::references::Outlook;
use super::registry::registry;
use super::setup::{self, Settings};
use super::{consumption, rebuild, spawned};
use crate::snapshot::tweens::Tweens;
use crate::snapshot::{
    Difference, Extent, Overlay, Restore, Shared, Snapshot, Unresolved, move_under,
};

/// What went wrong while an actor was written to.
#[derive(Default)]
pub struct Trouble {
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
}

impl Actor {
    /// Its record as it is now. One that `is_ending` gets no changes that a reset would undo.
    pub fn record(&self, is_ending: bool) -> Record {
        let setup = self.setup();
        let consumed = consumption::check(self);
        let authored = self.state().authored.clone();
        let mut record = Record {
            consumed,
            edits: setup.policy.edits_since(&authored.policy),
            baseline: self
                .state()
                .peek(|rare| rare.recaptured.as_ref().map(|(_, changes)| changes.clone())),
            since: registry(|registry| registry.ledger.clock()),
            ..Record::default()
        };
        let Some(first) = self.first_baseline() else {
            return record;
        };
        let wants_changes = !is_ending && setup.policy.remembers(consumed) == Memory::Everything;
        if setup.policy.spawned && wants_changes {
            spawned::describe(self, &first, &mut record);
        } else if wants_changes || first.has_kept() {
            let differences = self.differences(&first);
            let outlook = self.outlook(&first);
            record.kept = outlook.encode(differences.iter().filter(|difference| difference.kept));
            if wants_changes {
                record.changes = self.changes(&first, &differences);
            }
        }
        record
    }

    pub fn outlook<'a>(&'a self, own: &'a Snapshot) -> Outlook<'a> {
        Outlook {
            own,
            world: &self.id.world,
        }
    }

    pub fn differences(&self, baseline: &Snapshot) -> Vec<Difference> {
        let mut differences = baseline.differences(self.player.is_some());
        let home = self.state().home.parent.id();
        let parent =
            ffi::get_parent(self.node).filter(|parent| *parent != home && self.player.is_none());
        differences.extend(
            parent
                .and_then(engine::node)
                .as_ref()
                .map(Difference::moved_under),
        );
        differences
    }

    pub fn changes(&self, first: &Snapshot, differences: &[Difference]) -> Changes {
        let mut changes = self
            .outlook(first)
            .encode(differences.iter().filter(|difference| !difference.kept));
        let unresolved = self.state().peek(|rare| rare.unresolved.clone());
        add_unresolved(&mut changes, first, unresolved);
        changes
    }

    pub fn snapshot(&self, shared: &Shared) -> Option<Snapshot> {
        Some(Snapshot::capture(
            &self.node()?,
            self.setup().reach(true),
            shared,
        ))
    }

    /// A snapshot on its own, and not one of a batch.
    pub fn snapshot_now(&self) -> Option<Rc<Snapshot>> {
        let mut snapshot = self.snapshot(&Shared::default())?;
        Tweens::of(snapshot.node_ids()).note_in(&mut snapshot);
        Some(Rc::new(snapshot))
    }

    fn overlay(&self, baseline: &Snapshot, all: &[&Changes]) -> Overlay {
        let mut overlay = Overlay::default();
        all.iter()
            .for_each(|changes| baseline.decode(changes, &self.outlook(baseline), &mut overlay));
        overlay
    }

    /// Makes the actor what a record says.
    pub fn take_on(
        self: &Rc<Self>,
        record: &Record,
        mut extent: Extent,
        tweens: &mut Tweens,
    ) -> Trouble {
        self.take_on_policy(record);
        let mut trouble = Trouble::default();
        self.state().peek(|rare| rare.recaptured = None);
        if let Some(changes) = &record.baseline {
            self.write(&[changes], extent, tweens, &mut trouble);
            let recaptured = self
                .snapshot_now()
                .map(|snapshot| (snapshot, changes.clone()));
            self.state().rare().recaptured = recaptured;
            extent = Extent::Everything;
        } else if extent == Extent::Overlay && !record.changes.is_empty() {
            extent = Extent::Changes;
        }
        self.write(
            &[&record.changes, &record.kept],
            extent,
            tweens,
            &mut trouble,
        );
        self.consumed.set(record.consumed);
        trouble
    }

    fn take_on_policy(&self, record: &Record) {
        let (authored, present) = (self.state().authored.clone(), self.setup());
        if present.policy.edits_since(&authored.policy) == record.edits {
            return;
        }
        let settings = edited(&present.settings, &authored.settings, record);
        if let Some(mut component) = self.component() {
            component.bind_mut().take_settings(settings);
        }
    }

    /// Returns the actor to its baseline, in place.
    pub fn return_to_baseline(self: &Rc<Self>, forced: bool, tweens: &mut Tweens) -> Trouble {
        if forced {
            self.state().peek(|rare| rare.recaptured = None);
        }
        let mut trouble = Trouble::default();
        self.write(
            &[],
            if forced {
                Extent::Everything
            } else {
                Extent::Resettable
            },
            tweens,
            &mut trouble,
        );
        self.consumed.set(false);
        trouble
    }

    /// The one way in which an actor is written to: its baseline, with `changes` laid over it.
    fn write(
        self: &Rc<Self>,
        changes: &[&Changes],
        extent: Extent,
        tweens: &mut Tweens,
        trouble: &mut Trouble,
    ) {
        let from_first = extent != Extent::Resettable;
        let Some(mut baseline) = self.baseline(from_first) else {
            return;
        };
        let is_whole = extent.is_whole();
        if is_whole {
            tweens.stop(&baseline);
            let losses = changes
                .first()
                .map(|changes| baseline.losses(changes))
                .unwrap_or_default();
            if baseline.has_lost_nodes(&losses) {
                baseline = self.mend(&baseline, &losses);
            }
        }
        let mut overlay = self.overlay(&baseline, changes);
        let is_player = self.player.is_some();
        if is_whole && !is_player && !overlay.moves_the_actor() {
            self.go_home();
        }
        let how = Restore {
            extent,
            overlay: &overlay,
            is_player,
            remove_added: super::removal::remove_added,
        };
        if baseline.restore(&how) && changes.is_empty() {
            tweens.look_again(baseline.node_ids());
            tweens.stop(&baseline);
        }
        let refusal = |address: String| match &*address {
            "." => "its _wsrf_restore returned false".to_owned(),
            _ => format!("_wsrf_restore of {address} returned false"),
        };
        trouble
            .failures
            .extend(baseline.restore_extras(&how).into_iter().map(refusal));
        trouble.warnings.append(&mut overlay.warnings);
        self.state().peek(|rare| {
            rare.provisional
                .as_mut()
                .map(|applied| *applied = overlay.clone())
        });
        if overlay.unresolved.is_empty() {
            self.state().peek(|rare| rare.unresolved.clear());
        } else {
            self.state().rare().unresolved = overlay.unresolved;
            registry(|registry| registry.waiting.insert(self.node, self.clone()));
        }
    }

    /// Makes lost nodes again, for an actor that is not replaced as a whole.
    fn mend(&self, baseline: &Rc<Snapshot>, overlay: &Overlay) -> Rc<Snapshot> {
        let (mended, renewed) = baseline.with_lost_nodes_remade(overlay);
        let mended = Rc::new(mended);
        let mut state = self.state();
        match &mut state.first {
            Some(first) if Rc::ptr_eq(first, baseline) => *first = mended.clone(),
            _ => state
                .rare()
                .recaptured
                .iter_mut()
                .for_each(|(recaptured, _)| *recaptured = mended.clone()),
        }
        drop(state);
        rebuild::repoint(&renewed.into_iter().collect());
        mended
    }

    fn is_at_home(&self) -> bool {
        let home = &self.state().home;
        ffi::get_parent(self.node) == Some(home.parent.id())
            && (ffi::get_name(self.node) == home.name || is_auto_name(&home.name))
    }

    pub fn go_home(&self) {
        if !rebuild::give_up_seat(self.node) && self.is_at_home() {
            return;
        }
        let home = self.state().home.clone();
        let (Some(mut node), Some(parent)) = (self.node(), home.parent.node()) else {
            return;
        };
        move_under(&node, &parent);
        if node.is_instance_valid() && node.get_parent() == Some(parent) {
            let is_absent = |other: &&Rc<Actor>| {
                let seat = &other.state().home;
                seat.parent == home.parent
                    && seat.index < home.index
                    && other.node().and_then(|other| other.get_parent()) != node.get_parent()
            };
            let actors: Vec<_> = registry(|registry| registry.by_id.values().cloned().collect());
            let empty_before = actors.iter().filter(is_absent).count();
            rebuild::take_seat(&mut node, &home, empty_before as i32);
            self.first_baseline().inspect(|first| first.restore_owner());
        }
    }

    /// Writes the references that could not be found before, unless the game has moved on.
    pub fn resolve_references(self: &Rc<Self>) {
        let Some(first) = self.first_baseline() else {
            return;
        };
        let mut changes = Changes::new();
        let unresolved = self
            .state()
            .peek(|rare| std::mem::take(&mut rare.unresolved));
        add_unresolved(&mut changes, &first, unresolved);
        self.write(
            &[&changes],
            Extent::Overlay,
            &mut Tweens::default(),
            &mut Trouble::default(),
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

/// `present`, with the regions, reasons and persistence of the record, or else the authored ones.
pub fn edited(present: &Settings, authored: &Settings, record: &Record) -> Settings {
    let edits = &record.edits;
    Settings {
        regions: edits
            .regions
            .as_deref()
            .map_or_else(|| authored.regions.clone(), setup::names),
        reasons: edits
            .reasons
            .as_deref()
            .map_or_else(|| authored.reasons.clone(), setup::names),
        persistence: edits.persistence.unwrap_or(authored.persistence),
        ..present.clone()
    }
}
