//! The captured values of one part.

use std::iter::zip;
use std::ops::Index;
use std::rc::Rc;

use engine::ffi::getters::Row;

use super::values::CapturedValue;

/// All that was read of a part.
#[derive(Clone, Default)]
pub struct Reading {
    pub row: Row,
    pub values: PartValues,
}

/// The instances of a scene differ in few values. So a part shares its `base` with others, and has
/// its own values laid over that, each with its index.
#[derive(Clone, Default)]
pub struct PartValues {
    base: Rc<[CapturedValue]>,
    own: Box<[(usize, CapturedValue)]>,
}

impl PartValues {
    /// Makes a list of these values, on the same base if that saves memory. It empties `new`.
    pub fn changed_to(&self, new: &mut Vec<CapturedValue>) -> Self {
        let differing = zip(&*self.base, &*new).enumerate();
        let differing = differing.filter(|(_, (old, new))| !old.is_same(new));
        let differing: Vec<_> = differing.map(|(at, _)| at).collect();
        // The base outlasts its actor, and must not keep that one's objects alive.
        if self.base.len() != new.len()
            || differing.len() > new.len() / 2
            || differing.iter().any(|at| self.base[*at].may_keep_data())
        {
            return new.drain(..).collect();
        }
        let own = differing.iter().map(|at| (*at, new[*at].clone())).collect();
        new.clear();
        let base = self.base.clone();
        Self { base, own }
    }

    pub fn get(&self, index: usize) -> Option<&CapturedValue> {
        (index < self.base.len()).then(|| &self[index])
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &CapturedValue> {
        (0..self.base.len()).map(|index| &self[index])
    }

    pub fn are_same<'a>(&self, others: impl ExactSizeIterator<Item = &'a CapturedValue>) -> bool {
        self.base.len() == others.len() && zip(self.iter(), others).all(|(a, b)| a.is_same(b))
    }
}

impl Index<usize> for PartValues {
    type Output = CapturedValue;

    fn index(&self, index: usize) -> &CapturedValue {
        match self.own.binary_search_by_key(&index, |(at, _)| *at) {
            Ok(at) => &self.own[at].1,
            Err(_) => &self.base[index],
        }
    }
}

impl FromIterator<CapturedValue> for PartValues {
    fn from_iter<T: IntoIterator<Item = CapturedValue>>(values: T) -> Self {
        Self {
            base: values.into_iter().collect(),
            own: Box::default(),
        }
    }
}
