//! Rest sites and their profiles.
