//! Compiles one crate from the user's own files, as cargo would, and caches the result.

mod inputs;
mod overlay;
mod started;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cargo_metadata::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

pub use self::inputs::CrateInputs;
pub use self::overlay::Overlay;
pub use self::started::StartedBuild;
use crate::cache::{Cache, Entry, Key};
use crate::error::Error;
use crate::incremental::reusing_work;
use crate::rustc::{Rustc, path_argument};
use crate::stamp::{Reading, Stamp};
use crate::toolchain::Toolchain;

/// One crate, and how to compile it.
#[derive(Debug)]
pub struct CrateBuild<'a> {
    pub toolchain: &'a Toolchain,
    pub name: &'a str,
    pub root: &'a Path,
    pub overlay: &'a Overlay,
    /// The folder that rustc runs in, and so the procedural macros too.
    pub dir: &'a Path,
    pub env: &'a BTreeMap<String, String>,
    pub links: &'a Links,
    /// Such as the edition, the crate type, the `--cfg` flags and what to emit.
    pub arguments: &'a [String],
}

/// The crates that another crate can use.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Links {
    /// The file of each crate that it can name.
    pub named: BTreeMap<String, PathBuf>,
    /// The folders that hold their own dependencies.
    pub folders: BTreeSet<PathBuf>,
}

/// A compiled crate. The cache keeps its files for as long as this value exists.
#[derive(Debug)]
pub struct BuiltCrate {
    pub(crate) entry: Entry,
    /// The name of its files, without the extension.
    stem: String,
    pub warnings: Vec<Diagnostic>,
    pub inputs: CrateInputs,
}

/// Why there is no [`BuiltCrate`].
#[derive(Debug)]
pub enum NotCompiled {
    /// The source has these errors.
    Rejected(Vec<Diagnostic>),
    Failed(Error),
}

impl From<Error> for NotCompiled {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl CrateBuild<'_> {
    /// Compiles the crate, unless the cache has a build of the files as they are now.
    pub fn run(&self, cache: &Cache) -> Result<BuiltCrate, NotCompiled> {
        let suffix = |key: &Key| format!("-{key}");
        self.get_or_build(cache, "crate", suffix, |out, key| {
            // Two versions of a package must not share their symbols or their file names.
            self.compile(Rustc::new(&self.toolchain.rustc), out, key, &suffix(key))
        })
    }

    /// As [`run`](Self::run). Builds with the same `program` and arguments share their work.
    pub fn run_incrementally(
        &self,
        program: &Path,
        cache: &Cache,
    ) -> Result<BuiltCrate, NotCompiled> {
        let settings = (self.toolchain.identity(), self.arguments);
        let work = Cache::key(&(settings, self.name, self.root, program));
        let no_suffix = |_: &Key| String::new();
        self.get_or_build(cache, (work, "incremental"), no_suffix, |destination, _| {
            let rustc = Rustc::new(&self.toolchain.rustc);
            reusing_work(cache, &work, rustc, destination, |rustc, out| {
                self.compile(rustc, out, &work, "")
            })
        })
    }

    /// `suffix` gives what follows the crate's name in the names of its files.
    fn get_or_build(
        &self,
        cache: &Cache,
        kind: impl Debug,
        suffix: impl Fn(&Key) -> String,
        build: impl Fn(&Path, &Key) -> Result<(Vec<Diagnostic>, CrateInputs), NotCompiled>,
    ) -> Result<BuiltCrate, NotCompiled> {
        let linked = self.links.named.values().cloned();
        let linked = Vec::from_iter(linked.map(|file| Stamp::take(file, Reading::Modified)));
        let mut key = Cache::key(&(kind, self, linked));
        // Only a build can tell which files it reads. So an old build leads to the key of the next.
        loop {
            let mut is_new = false;
            let (entry, (warnings, inputs)) = cache.memo_folder(&key, |dir| {
                is_new = true;
                build(dir, &key)
            })?;
            if is_new || inputs.hold() {
                return Ok(BuiltCrate {
                    entry,
                    stem: self.name.to_owned() + &suffix(&key),
                    warnings,
                    inputs,
                });
            }
            key = Cache::key(&(key, inputs.as_they_are_now()));
        }
    }

    fn compile(
        &self,
        rustc: Rustc,
        out: &Path,
        identity: &Key,
        suffix: &str,
    ) -> Result<(Vec<Diagnostic>, CrateInputs), NotCompiled> {
        let started = SystemTime::now();
        let copies = self.overlay.write_into(out).map_err(Error::Io)?;
        let rustc = rustc
            .in_dir(self.dir)
            .envs(self.env)
            .args(["--crate-name", self.name, "--emit=dep-info", "--out-dir"])
            .arg(out)
            .arg(format!("-Cmetadata={identity}"))
            .arg(format!("-Cextra-filename={suffix}"))
            .args(self.links.arguments())
            .args(self.arguments);
        let messages = copies.compiling(rustc, self.root).run()?;
        if !messages.succeeded {
            return Err(NotCompiled::Rejected(messages.errors().cloned().collect()));
        }
        let listing = fs_err::read_to_string(out.join(format!("{}{suffix}.d", self.name)));
        let real_path = |listed: &str| copies.original(&self.dir.join(listed));
        let inputs =
            CrateInputs::listed(&listing.map_err(Error::Io)?, real_path, self.env, started);
        Ok((messages.diagnostics, inputs))
    }
}

impl Links {
    pub fn exist(&self) -> bool {
        self.named.values().all(|file| file.exists())
    }

    /// The arguments that let rustc find them.
    pub fn arguments(&self) -> Vec<OsString> {
        // Nightly cargo has rustc put a library's metadata only in the `.rmeta` file beside it.
        let metadata = self.named.iter().filter_map(|(name, file)| {
            let beside = (file.extension()? == "rlib").then(|| file.with_extension("rmeta"))?;
            beside.exists().then_some((name, beside))
        });
        let named = self
            .named
            .iter()
            .map(|(name, file)| (name, file.clone()))
            .chain(metadata);
        let named = named.map(|(name, file)| path_argument(&format!("--extern={name}="), &file));
        let folders = self.folders.iter();
        named
            .chain(folders.map(|folder| path_argument("-Ldependency=", folder)))
            .collect()
    }
}

impl BuiltCrate {
    /// It is there if the arguments emit `link` for a library.
    pub fn library(&self) -> PathBuf {
        self.entry.path().join(format!("lib{}.rlib", self.stem))
    }

    /// It is there if the arguments emit `llvm-ir`.
    pub fn ir(&self) -> Result<String, Error> {
        Ok(fs_err::read_to_string(
            self.entry.path().join(format!("{}.ll", self.stem)),
        )?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_is_built_again_only_if_a_file_that_it_read_has_changed() {
        let dir = tempfile::Builder::new().prefix("a b").tempdir().unwrap();
        let [root, module] = ["lib.rs", "inner.rs"].map(|name| dir.path().join(name));
        fs_err::write(&root, "mod gone; pub mod inner;").unwrap();
        let overlay = Overlay {
            texts: [(root.clone(), "pub mod inner;".into())].into(),
            unchanged: [module.clone()].into(),
        };
        let (toolchain, cache) = (
            Toolchain::at("rustc").unwrap(),
            Cache::new(&dir.path().join("cache")),
        );
        let build_with = |text: &str| {
            fs_err::write(&module, text).unwrap();
            let file = fs_err::File::options().write(true).open(&module).unwrap();
            file.file().set_modified(SystemTime::UNIX_EPOCH).unwrap();
            let build = CrateBuild {
                toolchain: &toolchain,
                name: "algo",
                root: &root,
                overlay: &overlay,
                dir: dir.path(),
                env: &BTreeMap::new(),
                links: &Links::default(),
                arguments: &["--crate-type=lib".into(), "--emit=link".into()],
            };
            build.run(&cache).map(|built| built.library())
        };
        let first = build_with("pub fn a() {}").unwrap();
        let second = build_with("pub fn b() {}").unwrap();
        assert!(first != second && first.is_file() && second.is_file());
        assert_eq!(build_with("pub fn a() {}").unwrap(), first);
        assert_eq!(build_with("pub fn b() {}").unwrap(), second);
        let Err(NotCompiled::Rejected(errors)) = build_with("pub fn c() { 1 }") else {
            panic!("it compiles");
        };
        assert_eq!(Path::new(&errors[0].spans[0].file_name), module);
    }
}
