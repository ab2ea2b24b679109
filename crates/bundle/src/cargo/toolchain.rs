//! Runs cargo and rustc, and tells when they have changed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Reading, Stamp};
use crate::{Cause, Diagnostic, Error};

#[derive(Clone, Copy)]
pub enum Tool {
    Cargo,
    Rustc,
}

impl Tool {
    fn name(self) -> &'static str {
        match self {
            Self::Cargo => "cargo",
            Self::Rustc => "rustc",
        }
    }

    fn program(self) -> OsString {
        std::env::var_os(self.name().to_uppercase()).unwrap_or_else(|| self.name().into())
    }

    /// The folder picks the toolchain and cargo's settings.
    pub fn command(self, dir: &Path) -> Command {
        let mut command = Command::new(self.program());
        command
            .current_dir(dir)
            .stdin(Stdio::null())
            .env("CARGO_TERM_COLOR", "never");
        command
    }

    pub fn unavailable(self, error: &std::io::Error) -> Error {
        let name = self.name();
        let remedy =
            format!("install Rust from https://rustup.rs, and check that `{name}` is on the PATH");
        Diagnostic::new(format!("cannot run `{name}`: {error}"), remedy).blame(Cause::Environment)
    }

    pub fn failed(self, stderr: &[u8], dir: &Path) -> Error {
        let said = String::from_utf8_lossy(stderr);
        let said = said
            .find("error")
            .map_or(&*said, |start| &said[start..])
            .trim();
        let message = format!("`{}` failed in {}:\n{said}", self.name(), dir.display());
        Diagnostic::new(
            message,
            "mend what it reports, until `cargo check` works in that folder",
        )
        .blame(Cause::Environment)
    }

    pub fn output(self, command: &mut Command) -> Result<Output, Error> {
        command.output().map_err(|error| self.unavailable(&error))
    }

    pub fn stdout(self, dir: &Path, arguments: &[&str]) -> Result<String, Error> {
        let output = self.output(self.command(dir).args(arguments))?;
        if !output.status.success() {
            return Err(self.failed(&output.stderr, dir));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// The compiler that a folder gets.
#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    pub host: String,
    /// The real compiler, which starts sooner than rustup's proxy for it.
    pub rustc: PathBuf,
    pub stamps: Vec<Stamp>,
}

impl Toolchain {
    /// The variables that choose a toolchain or change what cargo resolves.
    pub fn environment() -> Vec<Option<OsString>> {
        [
            "PATH",
            "CARGO",
            "CARGO_HOME",
            "RUSTC",
            "RUSTFLAGS",
            "RUSTUP_HOME",
            "RUSTUP_TOOLCHAIN",
        ]
        .map(std::env::var_os)
        .into()
    }

    pub fn of(dir: &Path, cache: &Cache) -> Result<Self, Error> {
        let key = Cache::key(&("toolchain", dir, Self::environment()));
        if let Some(known) = cache
            .get::<Self>(&key)
            .filter(|known| known.stamps.iter().all(Stamp::holds))
        {
            return Ok(known);
        }
        let toolchain = Self::ask_rustc(dir)?;
        cache.put(&key, &toolchain);
        Ok(toolchain)
    }

    pub fn ask_rustc(dir: &Path) -> Result<Self, Error> {
        let sysroot = Tool::Rustc.stdout(dir, &["--print", "sysroot"])?;
        let version = Tool::Rustc.stdout(dir, &["-vV"])?;
        let host = version
            .lines()
            .find_map(|line| line.strip_prefix("host: "))
            .unwrap_or_default();
        let on_path =
            which::which(Tool::Rustc.program()).unwrap_or_else(|_| Tool::Rustc.program().into());
        let in_sysroot =
            Path::new(sysroot.trim()).join(format!("bin/rustc{}", std::env::consts::EXE_SUFFIX));
        let rustc = if in_sysroot.is_file() {
            in_sysroot
        } else {
            on_path.clone()
        };
        let choosers = dir
            .ancestors()
            .flat_map(|dir| CHOOSERS.map(|name| dir.join(name)));
        let default = home::rustup_home()
            .ok()
            .map(|home| home.join("settings.toml"));
        let mut stamps: Vec<_> = choosers
            .chain(default)
            .map(|path| Stamp::take(path, Reading::Content))
            .collect();
        stamps.extend([on_path, rustc.clone()].map(|path| Stamp::take(path, Reading::Modified)));
        Ok(Self {
            host: host.to_owned(),
            rustc,
            stamps,
        })
    }
}

const CHOOSERS: [&str; 2] = ["rust-toolchain", "rust-toolchain.toml"];
