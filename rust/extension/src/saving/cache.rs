//! The writer of save data is kept, so that it can reuse what it wrote for the last save.

engine::shared!(pub fn writer() -> wsrf_core::save::Writer);
