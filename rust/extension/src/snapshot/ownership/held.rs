//! WSRF's one reference to a piece of data, with what is known about its owner.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::{Rc, Weak};

use engine::Link;
use engine::quirks::{DataId, count_holders};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::snapshot::cache;

/// However many snapshots hold the same data, the engine counts one reference.
#[derive(Clone)]
pub struct Held(Rc<Data>);

pub struct Data {
    pub value: Variant,
    pub id: DataId,
    claim: RefCell<Option<(Link, Claim)>>,
    pub(super) sharing: Cell<Sharing>,
    /// Whether others held it as its owner's baseline was taken. They only show it.
    pub(super) is_shown: Cell<bool>,
    pub recorded: RefCell<Recorded>,
}

/// How an actor came to hold some data.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Claim {
    /// Others held it too, as the actor entered the tree.
    Brought,
    /// The actor's `_ready` took it from elsewhere, or else made it and handed it on.
    Acquired,
    /// The actor alone held it as it entered the tree.
    Made,
    Own,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sharing {
    Unknown,
    /// This actor points at the data, and doesn't own it.
    PointedAtBy(InstanceId),
    /// Several actors do.
    Common,
}

/// How much of some kept data a record holds.
#[derive(Default)]
pub enum Recorded {
    #[default]
    AsUsual,
    /// The data outlasts the actor, so the next baseline will have its changes.
    Whole,
    /// The data is an entry of a shared table. Of an object, a record holds the fields that differ, and
    /// these, which a record has written. A collection is named by its route.
    Changes(Box<[usize]>),
}

#[derive(Default)]
pub struct AllHeld {
    by_id: FxHashMap<DataId, Weak<Data>>,
    /// Unused entries are removed when the map reaches this size.
    prune_at: usize,
}

impl Held {
    /// Gives `None` for a value that is no collection and no object.
    pub fn of(value: Variant) -> Option<Self> {
        let id = DataId::of(&value)?;
        Some(Self::find(id).unwrap_or_else(|| Self::new(id, value)))
    }

    /// Gives the data if WSRF holds it.
    pub fn find(id: DataId) -> Option<Self> {
        cache::held(|all| all.by_id.get(&id)?.upgrade()).map(Self)
    }

    fn new(id: DataId, value: Variant) -> Self {
        let data = Rc::new(Data {
            value,
            id,
            claim: RefCell::default(),
            sharing: Cell::new(Sharing::Unknown),
            is_shown: Cell::new(false),
            recorded: RefCell::default(),
        });
        cache::held(|all| {
            if all.by_id.len() >= all.prune_at {
                all.by_id.retain(|_, data| data.strong_count() > 0);
                all.prune_at = (all.by_id.len() * 2).max(256);
            }
            all.by_id.insert(id, Rc::downgrade(&data));
        });
        Self(data)
    }

    /// Counts the game's references. Where the engine doesn't tell, there may be any number.
    pub fn holders(&self) -> usize {
        count_holders(&self.value).map_or(usize::MAX, |count| count.saturating_sub(1))
    }

    /// Whether WSRF has this data in some other place too.
    pub fn is_known(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    pub(super) fn claim_of(&self, actor: InstanceId) -> Option<Claim> {
        let claim = self.claim.borrow();
        let (_, claim) = claim.as_ref().filter(|(by, _)| by.id() == actor)?;
        Some(*claim)
    }

    pub(super) fn is_claimed(&self) -> bool {
        self.claim.borrow().is_some()
    }

    pub(super) fn set_claim(&self, claim: Option<(Link, Claim)>) {
        self.claim.replace(claim);
    }

    pub fn is_owned_by(&self, actor: InstanceId) -> bool {
        self.claim_of(actor) == Some(Claim::Own)
    }

    /// Whether an earlier search has shown that the data is not this actor's.
    pub fn is_known_as_shared(&self, actor: InstanceId) -> bool {
        self.sharing.get() != Sharing::Unknown
            && !matches!(self.claim_of(actor), Some(Claim::Made | Claim::Own))
    }

    /// Whether it is kept, and an autoload or a table holds it too.
    pub fn outlasts_the_actor(&self) -> bool {
        !matches!(*self.recorded.borrow(), Recorded::AsUsual)
    }

    pub fn is_table_entry(&self) -> bool {
        matches!(*self.recorded.borrow(), Recorded::Changes(_))
    }

    pub fn note_pointed_at_by(&self, actor: InstanceId) {
        let alone = Sharing::PointedAtBy(actor);
        let is_alone = [Sharing::Unknown, alone].contains(&self.sharing.get());
        self.sharing
            .set(if is_alone { alone } else { Sharing::Common });
    }
}

/// Whether data may have more than one holder, apart from WSRF and from `data` itself.
pub fn has_other_holders(data: &Variant) -> bool {
    let ours = 1 + usize::from(DataId::of(data).and_then(Held::find).is_some());
    count_holders(data).is_none_or(|count| count > ours + 1)
}

impl Recorded {
    /// Says whether a record holds a field that has not changed, unless that is as usual.
    pub fn includes(&self, field: usize) -> Option<bool> {
        match self {
            Self::AsUsual => None,
            Self::Whole => Some(true),
            Self::Changes(fields) => Some(fields.contains(&field)),
        }
    }

    pub fn note_written(&mut self, field: usize) {
        if let Self::Changes(fields) = self
            && !fields.contains(&field)
        {
            *fields = fields.iter().copied().chain([field]).collect();
        }
    }
}

impl Deref for Held {
    type Target = Data;

    fn deref(&self) -> &Data {
        &self.0
    }
}

impl PartialEq for Held {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
