//! The rest menu: its model, its actions and the presenter seam.
