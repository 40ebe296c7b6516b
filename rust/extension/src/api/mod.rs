//! This folder holds the `WSRF` singleton, with one file of methods for each topic of the manual.
//!
//! A method that asks for an operation does so inside `requests::guard`. Any other that reads WSRF's
//! state begins with `main_thread_only!`.

mod actors;
mod deaths;
mod games;
mod menu;
mod operations;
mod progress;
mod save_info;
mod saves;
mod singleton;
mod site_shorthands;
mod sites;
mod slots;
mod travel;
mod worlds;

use singleton::Wsrf;
