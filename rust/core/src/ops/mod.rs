//! Operations: what is asked, in which order it is done, and how it ends.

mod journey;
mod outcome;
mod redirects;

pub use journey::{
    Host, Journey, Place, PlayerRecord, Pose, Route, SiteRecord, SiteState, Transition,
};
pub use outcome::{Code, Kind, OpId, Outcome, Phase, Problem, Status};
pub use redirects::Redirects;
