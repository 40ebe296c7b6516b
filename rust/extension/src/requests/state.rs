//! The requests that the pump has not taken yet.

use std::collections::BTreeMap;

use wsrf_core::ops::OpId;

use super::Submission;

#[derive(Default)]
pub struct State {
    pub submissions: BTreeMap<OpId, Submission>,
}

engine::shared!(pub fn state() -> State);
