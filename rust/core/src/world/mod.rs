//! World state: who an actor is, what is remembered about it, and what a reset does to it.
//!
//! Nothing here knows of rest sites.

pub mod actors;
mod doubt;
mod finale;
mod id;
mod ledger;
mod next_cycle;
mod parameters;
mod policy;
mod record;
mod refill;
mod reset;
mod scene_names;
mod source;
mod table_entry;
mod tally;
mod value;
mod why;

pub use doubt::{Doubt, DoubtKind, Foreign, Route};
pub use finale::Finale;
pub use id::{FileRef, ScopedId, WorldId};
pub use ledger::{Claim, Ledger, LoggedReset, WorldMemory};
pub use parameters::{Parameters, split_world_id, world_id};
pub use policy::{
    Memory, Persistence, Policy, PolicyEdits, Preset, PresetValues, Recreate, RuntimeMode, Verdict,
};
pub use record::{Changes, Record, Source, Spawn, Whereabouts};
pub use refill::Refill;
pub use reset::{Failure, Rank, Report, ResetRequest, reason};
pub use source::may_have_pending_work;
pub use table_entry::TableEntry;
pub use tally::{Consumption, Tally};
pub use value::{Anchor, ElementType, Math, NodeRef, ObjectValue, ScriptRef, Value};
pub use why::Case;
