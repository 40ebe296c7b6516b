//! The `WSRF` singleton.

mod actors;
