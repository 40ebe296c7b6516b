//! Holds the threaded loads that nobody waits for. The engine keeps each until it is collected.

engine::shared!(pub fn abandoned_loads() -> Vec<(String, Option<std::time::Instant>)>);
