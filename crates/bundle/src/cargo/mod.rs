//! What cargo knows about the solver's package and its dependencies.

mod build;
mod graph;
mod processors;
mod provided;
mod toolchain;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Stamp};
use crate::ids::{CrateId, Id};
use crate::{Edition, Error};

pub use build::ScriptOutput;
pub use provided::ProvidedCrates;
pub use toolchain::{Tool, Toolchain};

/// The solver's package first, then all that a build of it links.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Project {
    pub packages: Vec<Package>,
    /// The binaries of the first package.
    pub binaries: Vec<Target>,
    /// `None` for a loose file.
    pub manifest: Option<PathBuf>,
    pub stamps: Vec<Stamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Package {
    /// cargo's own id.
    pub id: String,
    pub name: String,
    pub version: String,
    pub origin: Origin,
    pub dir: PathBuf,
    pub edition: Edition,
    pub library: Option<Target>,
    pub build_script: Option<PathBuf>,
    pub features: Vec<String>,
    pub dependencies: Vec<Dependency>,
    /// The `CARGO_*` variables that `env!` sees.
    pub env: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A folder of the user's.
    Local,
    CratesIo,
    /// Git, or another registry.
    Elsewhere,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    pub root: PathBuf,
    pub edition: Edition,
    pub kind: TargetKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TargetKind {
    Library,
    ProcMacro,
    Binary,
    Example,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dependency {
    /// What source code calls it.
    pub name: String,
    pub package: usize,
    /// The `cfg(..)` of a `[target]` table.
    pub platform: Option<String>,
}

impl Dependency {
    pub fn krate(&self) -> CrateId {
        CrateId::new(self.package)
    }
}

impl Project {
    /// The project that `file` is in. A file under no package is a project of its own.
    pub fn around(file: &Path, cache: &Cache) -> Result<Self, Error> {
        let mut manifests = file.ancestors().skip(1).map(|dir| dir.join("Cargo.toml"));
        let Some(manifest) = manifests.find(|manifest| manifest.is_file()) else {
            return Ok(Self::loose(file));
        };
        let within = manifest
            .parent()
            .and_then(|dir| file.strip_prefix(dir).ok());
        let reach = match within {
            Some(path) if path.starts_with("examples") => graph::Reach::WithDevDependencies,
            _ => graph::Reach::Dependencies,
        };
        let key = Cache::key(&("project", &manifest, reach, Toolchain::environment()));
        let project = match cache.get::<Self>(&key) {
            Some(known) if known.stamps.iter().all(Stamp::holds) => known,
            _ => {
                let project = graph::ask_cargo(&manifest, reach)?;
                cache.put(&key, &project);
                project
            }
        };
        Ok(if project.packages.is_empty() {
            Self::loose(file)
        } else {
            project
        })
    }

    fn loose(file: &Path) -> Self {
        let package = Package {
            id: String::new(),
            name: "main".into(),
            version: String::new(),
            origin: Origin::Local,
            dir: file.parent().unwrap_or(file).to_owned(),
            edition: Edition::E2021,
            library: None,
            build_script: None,
            features: Vec::new(),
            dependencies: Vec::new(),
            env: BTreeMap::new(),
        };
        Self {
            packages: vec![package],
            binaries: Vec::new(),
            manifest: None,
            stamps: Vec::new(),
        }
    }

    pub fn own(&self) -> &Package {
        &self.packages[0]
    }
}

impl Package {
    pub fn is_proc_macro(&self) -> bool {
        self.library
            .as_ref()
            .is_some_and(|library| library.kind == TargetKind::ProcMacro)
    }

    /// A `CARGO_PKG_*` value that the manifest sets.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.env
            .get(&format!("CARGO_PKG_{name}"))
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    }
}
