//! Saving memory by sharing what is equal with the last instance of the same scene. Most instances
//! differ only in their position.

use std::rc::{Rc, Weak};

use engine::ffi::getters::RowBuffer;

use super::cache;
use super::layout::Layout;
use super::part::{Form, Part};
use super::part_values::Reading;
use super::values::CapturedValue;

/// The parts of a scene's last snapshot, for as long as some actor still has them.
#[derive(Default)]
pub struct SharedParts(Vec<LastPart>);

#[derive(Default)]
struct LastPart {
    form: Weak<Form>,
    reading: Weak<Reading>,
    /// The layout by which that was read.
    layout: Weak<Layout>,
}

impl SharedParts {
    fn at(&mut self, index: usize) -> &mut LastPart {
        if self.0.len() <= index {
            self.0.resize_with(index + 1, LastPart::default);
        }
        &mut self.0[index]
    }

    /// Keeps what was read of a part, sharing what it can with the last instance. It empties `values`.
    pub fn reading(
        &mut self,
        index: usize,
        layout: &Rc<Layout>,
        row: &RowBuffer,
        values: &mut Vec<CapturedValue>,
    ) -> Rc<Reading> {
        let last = self.at(index);
        let is_comparable = last.layout.as_ptr() == Rc::as_ptr(layout);
        let known = last.reading.upgrade().filter(|_| is_comparable);
        let known = known.unwrap_or_else(|| cache::no_reading(|empty| empty.clone()));
        if *row == known.row && known.values.are_same(values.iter()) {
            values.clear();
            return known;
        }
        let new = Rc::new(Reading {
            row: layout.getters.row(row, &known.row),
            values: known.values.changed_to(values),
        });
        (last.reading, last.layout) = (Rc::downgrade(&new), Rc::downgrade(layout));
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
