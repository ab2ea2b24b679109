//! Lets rustc read a crate with some of its files changed. The user's files stay as they are.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use crate::rustc::Rustc;

/// A copy of a crate. If it has no `texts`, rustc reads the user's own files.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// What rustc reads in the place of these files. The paths are absolute.
    pub texts: BTreeMap<PathBuf, String>,
    /// The other files that the crate may read through a relative path.
    pub unchanged: BTreeSet<PathBuf>,
}

/// A folder that stands for the root of the file system, so that `../` means what it did.
pub(crate) struct Copies {
    dir: Option<TempDir>,
    originals: BTreeMap<PathBuf, PathBuf>,
}

impl Overlay {
    pub(crate) fn write_into(&self, parent: &Path) -> io::Result<Copies> {
        let mut originals = BTreeMap::new();
        if self.texts.is_empty() {
            return Ok(Copies {
                dir: None,
                originals,
            });
        }
        // An incremental build needs the same paths each time.
        let mut folder = tempfile::Builder::new();
        let dir = folder.prefix("copies").rand_bytes(0).tempdir_in(parent)?;
        let unchanged = self
            .unchanged
            .iter()
            .filter(|&path| !self.texts.contains_key(path) && path.is_file());
        for path in unchanged.chain(self.texts.keys()) {
            // A path with `..` works only if each folder on its way exists.
            for folder in path.ancestors().skip(1).filter(|dir| dir.ends_with("..")) {
                fs_err::create_dir_all(copy_of(folder.parent().unwrap_or(folder), dir.path()))?;
            }
            let copy = copy_of(path, dir.path());
            fs_err::create_dir_all(copy.with_file_name(""))?;
            match self.texts.get(path) {
                Some(text) => fs_err::write(&copy, text)?,
                None => fs_err::write(&copy, fs_err::read(path)?)?,
            }
            originals.insert(copy, path.clone());
        }
        Ok(Copies {
            dir: Some(dir),
            originals,
        })
    }
}

impl Copies {
    /// Adds the crate's root. Messages name the user's files, and not the copies.
    pub fn compiling(&self, rustc: Rustc, root: &Path) -> Rustc {
        let Some(dir) = &self.dir else {
            return rustc.arg(root);
        };
        let top = root.ancestors().last().unwrap_or(root);
        rustc
            .arg(copy_of(root, dir.path()))
            .showing(&copy_of(top, dir.path()), top)
    }

    /// Where rustc finds the user's `path`.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        (self.dir.as_ref()).map_or_else(|| path.to_owned(), |dir| copy_of(path, dir.path()))
    }

    /// The user's file that `path` stands for.
    pub fn original(&self, path: &Path) -> PathBuf {
        let within = self
            .dir
            .as_ref()
            .and_then(|dir| Some(copy_of(path.strip_prefix(dir).ok()?, dir.path())));
        let original = within.and_then(|copy| self.originals.get(&copy));
        original.map_or(path, PathBuf::as_path).to_owned()
    }
}

/// The result is always inside `dir`.
fn copy_of(path: &Path, dir: &Path) -> PathBuf {
    let mut below = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Prefix(drive) => {
                let name = drive.as_os_str().to_string_lossy();
                below.push(name.replace(|c: char| !c.is_alphanumeric(), "_"));
            }
            Component::RootDir | Component::CurDir => {}
            Component::ParentDir => _ = below.pop(),
            Component::Normal(name) => below.push(name),
        }
    }
    dir.join(below)
}
