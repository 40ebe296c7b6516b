//! A link is a reference that follows a node when the node is re-created.

use std::cell::{Cell, OnceCell};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::cache::links;

/// A link leads to an object, or to the successor that has since taken its place.
#[derive(Clone)]
pub struct Link(Rc<Target>);

struct Target {
    id: Cell<InstanceId>,
    /// This leads on to the successor's link, if the successor already had one.
    merged: OnceCell<Link>,
}

#[derive(Default)]
pub struct Links {
    by_id: FxHashMap<InstanceId, Weak<Target>>,
    /// Unused entries are removed when the map reaches this size.
    prune_at: usize,
}

impl Link {
    pub fn to(id: InstanceId) -> Self {
        links(|links| {
            if let Some(target) = links.by_id.get(&id).and_then(Weak::upgrade) {
                return Link(target);
            }
            if links.by_id.len() >= links.prune_at {
                links.by_id.retain(|_, target| target.strong_count() > 0);
                links.prune_at = (links.by_id.len() * 2).max(256);
            }
            let target = Rc::new(Target {
                id: Cell::new(id),
                merged: OnceCell::new(),
            });
            links.by_id.insert(id, Rc::downgrade(&target));
            Link(target)
        })
    }

    /// Makes every link to `old` lead to `new`.
    pub fn forward(old: InstanceId, new: InstanceId) {
        links(|links| {
            let Some(target) = links.by_id.remove(&old).and_then(|target| target.upgrade()) else {
                return;
            };
            match links.by_id.get(&new).and_then(Weak::upgrade) {
                Some(existing) => _ = target.merged.set(Link(existing)),
                None => {
                    target.id.set(new);
                    links.by_id.insert(new, Rc::downgrade(&target));
                }
            }
        });
    }

    #[inline]
    pub fn id(&self) -> InstanceId {
        let mut link = self;
        while let Some(next) = link.0.merged.get() {
            link = next;
        }
        link.0.id.get()
    }

    #[inline]
    pub fn object(&self) -> Option<Gd<Object>> {
        crate::ffi::object(self.id())
    }

    #[inline]
    pub fn node(&self) -> Option<Gd<Node>> {
        crate::node(self.id())
    }

    /// Returns null while the object is gone.
    #[inline]
    pub fn value(&self) -> Variant {
        self.object().to_variant()
    }
}

impl PartialEq for Link {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
