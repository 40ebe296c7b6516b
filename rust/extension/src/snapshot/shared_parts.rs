//! Saving memory by sharing what is equal with the last instance of the same scene. Most instances
//! differ only in their position.

use std::rc::{Rc, Weak};

use engine::ffi::getters::{LastRow, Row, RowBuffer};

use super::part::{Form, Part};
use super::values::CapturedValue;

/// The parts of a scene's last snapshot, for as long as some actor still has them.
#[derive(Default)]
pub struct SharedParts(Vec<LastPart>);

#[derive(Default)]
struct LastPart {
    form: Weak<Form>,
    row: LastRow,
    values: Option<Weak<[CapturedValue]>>,
}

impl SharedParts {
    fn at(&mut self, index: usize) -> &mut LastPart {
        if self.0.len() <= index {
            self.0.resize_with(index + 1, LastPart::default);
        }
        &mut self.0[index]
    }

    pub fn row(&mut self, index: usize, row: &RowBuffer) -> Row {
        self.at(index).row.share(row)
    }

    /// Gives the last instance's values if they are equal, or else these. It empties `values`.
    pub fn values(&mut self, index: usize, values: &mut Vec<CapturedValue>) -> Rc<[CapturedValue]> {
        let last = &mut self.at(index).values;
        let known = last.as_ref().and_then(Weak::upgrade);
        if let Some(known) = known.filter(|known| CapturedValue::are_same(known, values)) {
            values.clear();
            return known;
        }
        let new = values.drain(..).collect();
        *last = Some(Rc::downgrade(&new));
        new
    }

    pub fn share_forms(&mut self, parts: &mut [Part]) {
        for (index, part) in parts.iter_mut().enumerate() {
            let last = &mut self.at(index).form;
            match last.upgrade() {
                Some(form) if part.is_node() && form == part.form => part.form = form,
                _ => *last = Rc::downgrade(&part.form),
            }
        }
    }
}
