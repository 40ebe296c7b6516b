//! Saves: slots, the writer thread and project saves.
