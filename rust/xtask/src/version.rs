//! `cargo xtask version` checks that a release has one version everywhere.

use anyhow::{Result, ensure};

use crate::files;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PLUGIN: &str = "addons/wsrf/plugin.cfg";

#[derive(clap::Args)]
pub struct Options {
    /// The release's tag, which must be `v` and the version
    tag: Option<String>,
}

pub fn run(options: &Options) -> Result<()> {
    check(&files::read(&files::repo(PLUGIN))?, options.tag.as_deref())?;
    println!("{VERSION}");
    Ok(())
}

fn check(plugin: &str, tag: Option<&str>) -> Result<()> {
    let line = format!("version=\"{VERSION}\"");
    ensure!(
        plugin.lines().any(|other| other == line),
        "Cargo.toml has the version {VERSION}, so {PLUGIN} needs the line {line}"
    );
    if let Some(tag) = tag {
        ensure!(
            tag.strip_prefix('v') == Some(VERSION),
            "the tag is {tag}, but Cargo.toml has the version {VERSION}, whose tag is v{VERSION}"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plugin_and_the_tag_need_the_crates_version() -> Result<()> {
        let plugin = files::read(&files::repo(PLUGIN))?;
        check(&plugin, None)?;
        check(&plugin, Some(&format!("v{VERSION}")))?;
        for tag in [VERSION, &format!("v{VERSION}1"), "v0.0.0", ""] {
            assert!(check(&plugin, Some(tag)).is_err(), "{tag}");
        }
        assert!(check(&plugin.replace(VERSION, "0.0.0"), None).is_err());
        Ok(())
    }
}
