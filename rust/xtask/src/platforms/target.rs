//! The platforms that a release has a library for, and how each is built.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{manifest, toolchain};
use crate::{files, process};

/// Godot's own Linux builds need this version, so the library runs wherever they do.
const GLIBC: &str = "2.28";

/// Godot's web templates have no exceptions, so a panic can't unwind there.
const WEB_FLAGS: &str = "-Clink-args=-sSIDE_MODULE=2 -Cpanic=abort -Zdefault-visibility=hidden \
                         -Zlink-native-libraries=no -Zemscripten-wasm-eh=false";

/// Google Play asks for libraries that load with memory pages of 16 KB.
const ANDROID_FLAGS: &str = "-Clink-args=-Wl,-z,max-page-size=16384";

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// Windows x86-64
    Windows,
    /// Linux x86-64
    Linux,
    /// Linux arm64
    Arm64,
    /// macOS, both architectures
    Macos,
    /// The web, without threads
    Web,
    /// Android arm64, with the NDK in $ANDROID_NDK_HOME
    Android,
    /// iOS, on a Mac
    Ios,
}

impl Target {
    /// These need nothing but free tools on one Linux machine.
    pub const FROM_LINUX: [Self; 5] = [
        Self::Windows,
        Self::Linux,
        Self::Arm64,
        Self::Macos,
        Self::Web,
    ];

    pub fn triple(self) -> &'static str {
        match self {
            Self::Windows => "x86_64-pc-windows-gnu",
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::Arm64 => "aarch64-unknown-linux-gnu",
            Self::Macos => "universal2-apple-darwin",
            Self::Web => "wasm32-unknown-emscripten",
            Self::Android => "aarch64-linux-android",
            Self::Ios => "aarch64-apple-ios",
        }
    }

    /// Returns the targets that Rust compiles for this platform.
    pub fn parts(self) -> Vec<&'static str> {
        match self {
            Self::Macos => vec!["aarch64-apple-darwin", "x86_64-apple-darwin"],
            _ => vec![self.triple()],
        }
    }

    /// Returns the library's name in `addons/wsrf/bin`.
    pub fn library_name(self) -> String {
        manifest::library_name(&self.triple().replace("universal2", "universal"))
    }

    /// Builds the optimized library, and returns its path. While `$WSRF_LIBRARIES` names a folder,
    /// the library is taken from there.
    pub fn build(self) -> Result<PathBuf> {
        if let Some(folder) = env::var_os("WSRF_LIBRARIES") {
            let library = PathBuf::from(folder).join(self.library_name());
            ensure!(library.exists(), "{} is missing", library.display());
            return Ok(library);
        }
        process::say(&format!("Building the extension for {}", self.triple()));
        process::run(&mut self.build_command()?)?;
        let (prefix, suffix) = manifest::affixes(self.triple());
        Ok(files::target("cross")
            .join(self.triple())
            .join(format!("release/{prefix}wsrf{suffix}")))
    }

    /// Returns the command that builds the library, once all its tools are there.
    pub fn build_command(self) -> Result<Command> {
        let uses_zig = matches!(self, Self::Linux | Self::Arm64 | Self::Macos);
        let task = if uses_zig { "zigbuild" } else { "build" };
        let mut command = self.cargo(&[task, "--release", "--package", "wsrf"])?;
        self.choose_linker(&mut command)?;
        Ok(command)
    }

    /// Returns a command of Cargo that compiles for this platform.
    pub fn cargo(self, arguments: &[&str]) -> Result<Command> {
        let mut command = process::cargo(arguments);
        // In a folder of their own, these builds and the usual ones don't outdate each other.
        command.env("CARGO_TARGET_DIR", files::target("cross"));
        command.arg("--target").arg(match self {
            Self::Linux | Self::Arm64 if arguments.contains(&"zigbuild") => {
                format!("{}.{GLIBC}", self.triple())
            }
            _ => self.triple().to_owned(),
        });
        if self == Self::Web {
            command.env(self.variable("RUSTFLAGS"), WEB_FLAGS);
            command.arg("--no-default-features");
            toolchain::build_std(&mut command, "std,panic_abort")?;
        } else if !self.parts().into_iter().all(toolchain::get_std) {
            toolchain::build_std(&mut command, "std")?;
        }
        if self == Self::Windows {
            toolchain::require("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-posix")?;
        }
        Ok(command)
    }

    fn choose_linker(self, command: &mut Command) -> Result<()> {
        match self {
            Self::Linux | Self::Arm64 | Self::Macos => toolchain::add_zig(command)?,
            Self::Web => {
                toolchain::add_emscripten(command)?;
                // Rust has optimized the code. At a higher level the link also runs Binaryen, of
                // which conda-forge's Emscripten comes with a version that is too old.
                command.env("EMCC_CFLAGS", "-O1");
            }
            Self::Android => {
                let ndk = env::var_os("ANDROID_NDK_HOME").context(
                    "Android needs the NDK: install it, and set $ANDROID_NDK_HOME to its folder",
                )?;
                let linker = PathBuf::from(ndk)
                    .join("toolchains/llvm/prebuilt")
                    .join(env::consts::OS.replace("macos", "darwin") + "-x86_64")
                    .join("bin/aarch64-linux-android24-clang");
                command.env(self.variable("LINKER"), linker);
                command.env(self.variable("RUSTFLAGS"), ANDROID_FLAGS);
            }
            Self::Ios => ensure!(cfg!(target_os = "macos"), "iOS needs a Mac with Xcode"),
            Self::Windows => {}
        }
        Ok(())
    }

    /// Returns the name of the variable that gives Cargo a setting for this platform alone.
    pub fn variable(self, setting: &str) -> String {
        let triple = self.triple().to_uppercase().replace('-', "_");
        format!("CARGO_TARGET_{triple}_{setting}")
    }
}
