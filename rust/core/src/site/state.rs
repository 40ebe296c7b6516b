//! A site is discovered and then activated. Only a load or a new game takes it back.

/// The numbers are those of `RestSite.STATE_*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SiteState {
    #[default]
    Undiscovered = 0,
    Discovered = 1,
    Activated = 2,
}
