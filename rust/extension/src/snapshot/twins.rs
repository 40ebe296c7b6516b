//! Sharing what is equal with the last instance of the same scene. Most instances differ only in
//! their place.

use std::rc::{Rc, Weak};

use engine::shared;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::part::{Form, Part};
use super::values::CapturedValue;

/// The parts of a scene's last snapshot, for as long as some actor still has them.
#[derive(Default)]
pub struct Twins(Vec<Twin>);

#[derive(Default)]
struct Twin {
    form: Weak<Form>,
    row: Option<Weak<[u64]>>,
    values: Option<Weak<[CapturedValue]>>,
}

shared!(fn by_scene() -> FxHashMap<GString, Twins>);

impl Twins {
    /// Give them back with [`Self::keep`].
    pub fn take(scene: &GString) -> Self {
        by_scene(|twins| twins.get_mut(scene).map(std::mem::take)).unwrap_or_default()
    }

    pub fn keep(self, scene: GString) {
        by_scene(|twins| twins.insert(scene, self));
    }

    fn at(&mut self, index: usize) -> &mut Twin {
        if self.0.len() <= index {
            self.0.resize_with(index + 1, Twin::default);
        }
        &mut self.0[index]
    }

    pub fn row(&mut self, index: usize, row: &[u64]) -> Rc<[u64]> {
        let twin = &mut self.at(index).row;
        let known = twin.as_ref().and_then(Weak::upgrade);
        (known.filter(|known| **known == *row)).unwrap_or_else(|| remember(twin, row.into()))
    }

    /// Empties `values`.
    pub fn values(&mut self, index: usize, values: &mut Vec<CapturedValue>) -> Rc<[CapturedValue]> {
        let twin = &mut self.at(index).values;
        let known = twin.as_ref().and_then(Weak::upgrade);
        let is_equal = |known: &Rc<[CapturedValue]>| CapturedValue::are_same(known, values);
        let known = known.filter(is_equal);
        let values = values.drain(..);
        known.unwrap_or_else(|| remember(twin, values.collect()))
    }

    pub fn share_forms(&mut self, parts: &mut [Part]) {
        for (index, part) in parts.iter_mut().enumerate() {
            let twin = &mut self.at(index).form;
            match twin
                .upgrade()
                .filter(|form| part.is_node() && *form == part.form)
            {
                Some(form) => part.form = form,
                None => *twin = Rc::downgrade(&part.form),
            }
        }
    }
}

fn remember<T>(twin: &mut Option<Weak<[T]>>, new: Rc<[T]>) -> Rc<[T]> {
    *twin = Some(Rc::downgrade(&new));
    new
}
