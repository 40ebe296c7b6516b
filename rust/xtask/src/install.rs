//! `cargo xtask install` builds the addon and puts it into a project.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::platforms::manifest;
use crate::{files, package};

/// These native classes have no prefix, so a game may already have classes of the same names.
const PLAIN_NAMES: [&str; 2] = ["StateComponent", "RestSite"];

#[derive(clap::Args)]
pub struct Options {
    /// The folder that holds project.godot
    project: PathBuf,
    /// Install an unoptimized library, which builds sooner
    #[arg(long)]
    debug: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let project = &options.project;
    ensure!(
        project.join("project.godot").is_file(),
        "{} is no Godot project: name the folder that holds project.godot",
        project.display()
    );
    let destination = project.join("addons/wsrf");
    ensure!(
        destination.canonicalize().ok() != files::repo("addons/wsrf").canonicalize().ok(),
        "{} is a link to this checkout: remove the link first",
        destination.display()
    );
    let clashes = clashes(project)?;
    let library = addon::build(if options.debug {
        Profile::Debug
    } else {
        Profile::Release
    })?;
    files::copy(&library, &project.join(addon::library_path()))?;
    // The libraries of other platforms stay listed, so that the game can still be exported there.
    let mut libraries = files::list(&project.join(addon::LIBRARIES))?;
    libraries.retain(|library| manifest::tags(library).is_some());
    libraries.push(addon::library_name());
    package::lay_out(project, &libraries)?;
    addon::list_extension(project)?;

    println!("Installed into {}", destination.display());
    println!(
        "Open the project, and enable World State Reset Framework under Project > Project \
         Settings > Plugins. docs/quick-start.md goes on from there."
    );
    for (file, class) in clashes {
        eprintln!(
            "warning: {file} declares the class {class}, and so does WSRF. That script won't compile until you \
             rename its class, for example to Game{class}, there and wherever it is used. See docs/troubleshooting.md."
        );
    }
    Ok(())
}

fn clashes(project: &Path) -> Result<Vec<(String, &'static str)>> {
    let mut found = Vec::new();
    for file in files::sources(project)? {
        if file.ends_with(".gd") || file.ends_with(".cs") {
            let class = clashing_class(&files::read(&project.join(&file))?);
            found.extend(class.map(|class| (file, class)));
        }
    }
    Ok(found)
}

fn clashing_class(source: &str) -> Option<&'static str> {
    let keyword = if source.contains("GlobalClass") {
        "class"
    } else {
        "class_name"
    };
    source.lines().find_map(|line| {
        let code = line.split(['#', '/']).next()?;
        let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words
            .filter(|word| !word.is_empty())
            .skip_while(|word| *word != keyword)
            .nth(1)?;
        PLAIN_NAMES.into_iter().find(|plain| *plain == name)
    })
}

#[cfg(test)]
mod tests {
    use super::clashing_class;

    #[test]
    fn finds_a_games_own_classes() {
        for (source, class) in [
            (
                "class_name StateComponent\nextends Node",
                Some("StateComponent"),
            ),
            (
                "\u{feff}@tool class_name  RestSite extends Node\r\n",
                Some("RestSite"),
            ),
            (
                "[GlobalClass]\npublic partial class RestSite: Node {}",
                Some("RestSite"),
            ),
            ("class_name StateComponentBase", None),
            ("# class_name RestSite\nvar site: RestSite", None),
        ] {
            assert_eq!(clashing_class(source), class, "{source}");
        }
    }
}
