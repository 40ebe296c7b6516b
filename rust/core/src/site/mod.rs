//! How a rest site is set up: profiles, presets and actions.
