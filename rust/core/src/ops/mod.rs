//! This module decides which operations run, in which order their steps come, and how they end.
//!
//! [`Machine`] is the way in. `admit` accepts or refuses a request, `plan` lists its steps, `run`
//! takes them, `in_flight` has the waits for tweens and deaths, and [`SiteTable`] knows the sites.
//! `death` has what is special about a player's reported death.

mod admit;
mod autosave;
mod death;
mod drops;
mod forgetting;
mod games;
mod go_to;
mod in_flight;
mod machine;
mod operation;
mod outcome;
mod plan;
mod progress;
mod protocol;
mod redirects;
mod run;
mod site_table;
#[cfg(test)]
mod tests;

pub use autosave::Autosave;
pub use drops::{Amount, Death, DropRecord};
pub use games::Opening;
pub use go_to::Destination;
pub use machine::{LONGEST_FRAME, Machine, Timeouts};
pub use operation::warnings_of;
pub use outcome::{Code, Kind, OpId, Outcome, Phase, Problem, Status};
pub use progress::{Host, Place, PlayerRecord, Pose, Progress, Route, SiteRecord};
pub use protocol::{
    Admission, Cause, Command, Facts, Notice, Presence, Reply, Request, SaveRoutes, Spot, Task,
    TaskId, Update, Work,
};
pub use redirects::Redirects;
pub use site_table::{LoadedSite, SiteTable};

pub use crate::site::SiteState;
