//! The bytes that an object's numeric getters gave.

use std::iter::zip;
use std::ops::Range;
use std::rc::Rc;

/// The numeric properties of one object at one moment.
///
/// The instances of a scene differ in little but their position. So a row shares its `base` with
/// others, and has one stretch of its own bytes laid over that.
#[derive(Clone, Default)]
pub struct Row {
    base: Rc<[u64]>,
    own: Box<[u8]>,
    own_start: usize,
}

/// Room to read a row into, which serves for one object after another.
pub struct RowBuffer(pub(super) Vec<u64>);

impl Default for RowBuffer {
    #[inline]
    fn default() -> Self {
        Self(Vec::with_capacity(64))
    }
}

impl RowBuffer {
    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl Row {
    /// Makes a row that equals the buffer, on the same base if that saves memory. `values` are the
    /// places of the properties, each of which must stay in one piece.
    pub(super) fn changed_to<'a>(
        &self,
        buffer: &RowBuffer,
        values: impl Iterator<Item = &'a Range<usize>>,
    ) -> Row {
        let (base, new) = (self.base(), buffer.bytes());
        let differs = |(old, new)| old != new;
        let mut own = zip(base, new).position(differs).unwrap_or(0)
            ..zip(base, new).rposition(differs).map_or(0, |last| last + 1);
        for value in values {
            if value.start < own.end && own.start < value.end {
                own = own.start.min(value.start)..own.end.max(value.end);
            }
        }
        let is_alike = base.len() == new.len() && own.len() <= new.len() / 2;
        match new.get(own.clone()).filter(|_| is_alike) {
            Some(bytes) => Row {
                base: self.base.clone(),
                own: bytes.into(),
                own_start: own.start,
            },
            None => Row {
                base: buffer.0[..].into(),
                own: Box::default(),
                own_start: 0,
            },
        }
    }

    /// Gives the bytes of one property.
    #[inline]
    pub(super) fn get(&self, value: Range<usize>) -> Option<&[u8]> {
        let own = |start| self.own.get(start..start + value.len());
        let own = value.start.checked_sub(self.own_start).and_then(own);
        own.or_else(|| self.base().get(value))
    }

    /// Gives the row with other bytes for a property that it has.
    pub(super) fn with(&self, value: Range<usize>, new: &[u8]) -> RowBuffer {
        let mut words = self.base.to_vec();
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        bytes[self.own_start..][..self.own.len()].copy_from_slice(&self.own);
        bytes[value].copy_from_slice(new);
        RowBuffer(words)
    }

    #[inline]
    fn base(&self) -> &[u8] {
        bytemuck::cast_slice(&self.base)
    }
}

impl PartialEq<Row> for RowBuffer {
    #[inline]
    fn eq(&self, row: &Row) -> bool {
        let (bytes, base) = (self.bytes(), row.base());
        if row.own.is_empty() {
            return bytes == base;
        }
        let (start, end) = (row.own_start, row.own_start + row.own.len());
        bytes.len() == base.len()
            && bytes[start..end] == *row.own
            && bytes[..start] == base[..start]
            && bytes[end..] == base[end..]
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Row) -> bool {
        self.with(0..0, &[]) == *other
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// The gap between the last two belongs to no property.
    const VALUES: [Range<usize>; 5] = [0..1, 1..4, 4..16, 16..28, 32..64];

    fn buffer(changes: &[(usize, u8)], words: usize) -> RowBuffer {
        let mut buffer = RowBuffer(vec![0; words]);
        for (at, byte) in changes {
            bytemuck::cast_slice_mut(&mut buffer.0)[*at] = *byte;
        }
        buffer
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_row_is_what_was_read_whichever_row_came_before(
            reads in prop::collection::vec(
                (prop::collection::vec((0..64usize, 0..3u8), 0..4), 8..10usize),
                1..6,
            )
        ) {
            let (mut last, mut last_read) = (Row::default(), buffer(&[], 0));
            for (changes, words) in reads {
                let read = buffer(&changes, words);
                let row = last.changed_to(&read, VALUES.iter());
                prop_assert!(read == row);
                prop_assert_eq!(read == last, read.0 == last_read.0);
                prop_assert_eq!(row == last, read.0 == last_read.0);
                for value in VALUES {
                    prop_assert_eq!(row.get(value.clone()), read.bytes().get(value));
                }
                (last, last_read) = (row, read);
            }
        }
    }

    #[test]
    fn a_row_holds_only_the_property_that_differs() {
        let first = Row::default().changed_to(&buffer(&[], 8), VALUES.iter());
        let second = first.changed_to(&buffer(&[(9, 1)], 8), VALUES.iter());
        assert!(Rc::ptr_eq(&first.base, &second.base));
        assert_eq!(second.own.len(), 12);
    }
}
