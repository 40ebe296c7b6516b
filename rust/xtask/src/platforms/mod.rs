//! Builds the library for other platforms, and gets the engines that run it there.

pub mod manifest;
mod target;
mod template;
mod toolchain;
pub mod wine;

pub use target::Target;
pub use template::{Kind, template, unpacked_web_template};

use std::path::PathBuf;

use anyhow::Result;

use crate::files;

#[derive(clap::Args)]
pub struct Options {
    /// The platforms to build for
    #[arg(required = true)]
    targets: Vec<Target>,
    /// The folder that gets the libraries
    #[arg(long, value_name = "FOLDER")]
    to: PathBuf,
}

/// Runs `cargo xtask library`.
pub fn write_libraries(options: &Options) -> Result<()> {
    for target in &options.targets {
        let path = options.to.join(target.library_name());
        files::copy(&target.build()?, &path)?;
        println!("Wrote {}", path.display());
    }
    Ok(())
}
