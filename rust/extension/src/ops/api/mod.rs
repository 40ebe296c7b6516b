//! The methods of `WSRF` that ask for operations, one file for each topic of the manual.

mod operations;
mod saves;
mod sites;
mod travel;
