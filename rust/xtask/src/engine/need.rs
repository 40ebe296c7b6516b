//! What a test says that it needs, in a comment such as `# needs: editor, display`.

use anyhow::{Result, anyhow};
use clap::ValueEnum;

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Need {
    BothPhysics,
    /// The second run of a file that needs both.
    #[value(skip)]
    Jolt,
    Editor,
    /// The test runs as a game, but uses what an export leaves out.
    EditorCode,
    Display,
    Templates,
    Package,
    OtherExtension,
    /// The file runs with or without it.
    OtherExtensionIfBuilt,
    DebugLibrary,
    Threads,
    Desktop,
    Browser,
}

/// Returns the needs that a line of a script names, which are none for most lines.
pub fn named_in(line: &str) -> Result<Vec<Need>> {
    let names = line.trim_start().strip_prefix("# needs:");
    let names = names.into_iter().flat_map(|names| names.split(','));
    names
        .map(|name| {
            Need::from_str(name.trim(), false)
                .map_err(|_| anyhow!("docs/contributing.md lists no need \"{}\"", name.trim()))
        })
        .collect()
}
