//! Operations: the lock, the steps and their results.
