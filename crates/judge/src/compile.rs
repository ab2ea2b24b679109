//! Compiles one file with plain rustc, through the cache.

use std::ffi::OsString;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use xxhash_rust::xxh3::Xxh3;

use crate::cache::Entry;
use crate::{Cache, Error, Program, Start, forking};

/// What rustc's messages, panics and backtraces call the compiled file.
pub const SOURCE_NAME: &str = "solder-bundle.rs";

const MESSAGES: &str = "messages.json";
const PROGRAM: &str = if cfg!(windows) {
    "solver.exe"
} else {
    "solver"
};
const TOO_NEW_LINT: &str = "clippy::incompatible_msrv";

/// One rustc.
#[derive(Clone, Debug)]
pub struct Compiler {
    path: PathBuf,
    /// The output of `rustc -vV`.
    identity: String,
}

/// A program's source, and how to compile it.
#[derive(Clone, Copy, Debug)]
pub struct Build<'a> {
    pub source: &'a str,
    /// Everything but the input and the output, such as `--edition 2021 -O`.
    pub arguments: &'a [OsString],
    pub start: Start,
}

/// What rustc made of a [`Build`].
#[derive(Debug)]
pub struct Compiled {
    pub diagnostics: Vec<Diagnostic>,
    /// `None` after a compile error.
    pub built: Option<Built>,
}

/// An executable, which the cache keeps while this lives.
#[derive(Debug)]
pub struct Built {
    entry: Entry,
    start: Start,
}

impl Built {
    pub fn program(&self) -> Program {
        let mut program = Program::new(self.entry.dir.join(PROGRAM));
        program.start = self.start;
        program
    }
}

impl Compiler {
    /// Asks the rustc at `path`, or of that name, what it is.
    pub fn new(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        let output = output_of(Command::new(&path).arg("-vV"))?;
        let compiler = Self {
            path,
            identity: String::from_utf8_lossy(&output.stdout).into(),
        };
        if compiler.version().is_empty() {
            return Err(toolchain_error(&compiler.path, &output));
        }
        Ok(compiler)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Such as `1.89.0`.
    pub fn version(&self) -> &str {
        self.identity
            .lines()
            .find_map(|line| line.strip_prefix("release: "))
            .unwrap_or_default()
    }

    pub fn compile(&self, mut build: Build<'_>, cache: &Cache) -> Result<Compiled, Error> {
        if !forking::suits(&self.identity, build.arguments) {
            build.start = Start::Plain;
        }
        let (key, start) = (self.key(build, None), build.start);
        let (diagnostics, entry) = cached(cache, key, PROGRAM, |dir| {
            let link_with = |arguments: &[OsString]| {
                let mut rustc = Command::new(&self.path);
                rustc.arg("-o").arg(dir.join(PROGRAM)).args(arguments);
                invoke(rustc, build, dir)
            };
            match start {
                Start::Plain => link_with(&[]),
                Start::Forked => {
                    let [best, fallback] = forking::ways_to_link(dir)?;
                    link_with(&best).or_else(|_| link_with(&fallback))
                }
            }
        })?;
        Ok(Compiled {
            diagnostics,
            built: entry.map(|entry| Built { entry, start }),
        })
    }

    /// Each use of a std item that Rust `version` does not have yet.
    ///
    /// It takes the clippy that came with this compiler, and fails if there is none.
    pub fn too_new_for(
        &self,
        version: &str,
        build: Build<'_>,
        cache: &Cache,
    ) -> Result<Vec<Diagnostic>, Error> {
        let (mut diagnostics, _) =
            cached(cache, self.key(build, Some(version)), MESSAGES, |dir| {
                fs_err::write(dir.join("clippy.toml"), format!("msrv = {version:?}"))?;
                let mut clippy = Command::new(self.path.with_file_name("clippy-driver"));
                clippy
                    .env("CLIPPY_CONF_DIR", dir)
                    .env_remove("CARGO_PKG_RUST_VERSION");
                clippy.args([
                    "--cap-lints",
                    "allow",
                    "--force-warn",
                    TOO_NEW_LINT,
                    "--emit=metadata",
                    "-o",
                ]);
                clippy.arg(dir.join("solver.rmeta"));
                invoke(clippy, build, dir)
            })?;
        diagnostics.retain(|found| {
            found
                .code
                .as_ref()
                .is_some_and(|code| code.code == TOO_NEW_LINT)
        });
        // A call of a new function is reported for the call, and again for its path.
        diagnostics.dedup_by_key(|found| found.spans.first().map(|span| span.byte_start));
        Ok(diagnostics)
    }

    fn key(&self, build: Build<'_>, checked_for: Option<&str>) -> u128 {
        let mut hasher = Xxh3::new();
        (&self.identity, build.source, build.arguments, checked_for).hash(&mut hasher);
        (build.start == Start::Forked)
            .then_some(forking::OBJECT)
            .hash(&mut hasher);
        // A library that is linked in may be rebuilt under the same name.
        for argument in build
            .arguments
            .iter()
            .filter_map(|argument| argument.to_str())
        {
            if let Some((_, library)) = argument
                .split_once('=')
                .filter(|_| argument.ends_with(".rlib"))
            {
                std::fs::metadata(library)
                    .and_then(|file| file.modified())
                    .ok()
                    .hash(&mut hasher);
            }
        }
        hasher.digest128()
    }
}

/// rustc's messages, and whether it succeeded.
type Attempt = (Vec<Diagnostic>, bool);

/// Looks up an entry that holds the file `product`, or has `make` fill one. A failure is not kept,
/// as its cause may be the machine's.
fn cached(
    cache: &Cache,
    key: u128,
    product: &str,
    make: impl FnOnce(&Path) -> Result<Attempt, Error>,
) -> Result<(Vec<Diagnostic>, Option<Entry>), Error> {
    if let Some(entry) = cache.get(key) {
        let messages = std::fs::read(entry.dir.join(MESSAGES)).unwrap_or_default();
        match serde_json::from_slice(&messages) {
            Ok(diagnostics) if entry.dir.join(product).exists() => {
                return Ok((diagnostics, Some(entry)));
            }
            _ => cache.remove(entry),
        }
    }
    let draft = cache.draft()?;
    let (diagnostics, succeeded) = make(draft.path())?;
    if !succeeded {
        return Ok((diagnostics, None));
    }
    let messages = serde_json::to_vec(&diagnostics).map_err(io::Error::from)?;
    fs_err::write(draft.path().join(MESSAGES), messages)?;
    Ok((diagnostics, Some(cache.insert(key, draft)?)))
}

/// Runs in the caller's folder, where rustup picks the toolchain that [`Compiler::new`] saw.
fn invoke(mut rustc: Command, build: Build<'_>, dir: &Path) -> Result<Attempt, Error> {
    let source = dir.join(SOURCE_NAME);
    fs_err::write(&source, build.source)?;
    let mut hide_dir = dir.as_os_str().to_owned();
    hide_dir.push("=");
    rustc.arg(source).args([
        "--crate-name",
        "main",
        "--error-format=json",
        "--remap-path-prefix",
    ]);
    let output = output_of(rustc.arg(hide_dir).args(build.arguments))?;

    let lines = output.stderr.split(|&byte| byte == b'\n');
    let diagnostics: Vec<Diagnostic> = lines
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();
    let blames_source = |found: &Diagnostic| {
        found.level == DiagnosticLevel::Error && (!found.spans.is_empty() || found.code.is_some())
    };
    if output.status.success() || diagnostics.iter().any(blames_source) {
        return Ok((diagnostics, output.status.success()));
    }
    // A bad flag, a missing linker or a crash.
    let program = Path::new(rustc.get_program());
    let rendered: String = diagnostics
        .into_iter()
        .filter_map(|found| found.rendered)
        .collect();
    if rendered.is_empty() {
        return Err(toolchain_error(program, &output));
    }
    Err(Error::Toolchain {
        program: program.into(),
        output: rendered.trim().into(),
    })
}

fn output_of(command: &mut Command) -> Result<Output, Error> {
    command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Error::start(command.get_program(), error))
}

fn toolchain_error(program: &Path, output: &Output) -> Error {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let output = format!("{}\n{stderr}", output.status).trim().into();
    Error::Toolchain {
        program: program.into(),
        output,
    }
}
