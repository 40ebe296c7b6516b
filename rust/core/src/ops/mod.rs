//! Operations: what is asked, in which order it is done, and how it ends.
//!
//! [`Machine`] is the way in. `admit` accepts or refuses a request, `plan` lists its steps, `run`
//! takes them, and [`Book`] knows the sites.

mod admit;
mod book;
mod journey;
mod machine;
mod operation;
mod outcome;
mod plan;
mod protocol;
mod redirects;
mod run;
#[cfg(test)]
mod tests;

pub use book::{Book, LoadedSite};
pub use journey::{
    Host, Journey, Place, PlayerRecord, Pose, Route, SiteRecord, SiteState, Transition,
};
pub use machine::{LONGEST_FRAME, Machine, Timeouts};
pub use operation::warnings_of;
pub use outcome::{Code, Kind, OpId, Outcome, Phase, Problem, Status};
pub use protocol::{
    Admission, Cause, Command, Facts, Notice, Presence, Reply, Request, SaveRoutes, Spot, Task,
    TaskId, Update,
};
pub use redirects::Redirects;
