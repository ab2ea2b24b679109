//! A throwaway solder workspace, with a cache of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::tools;

pub struct Workspace {
    solder: PathBuf,
    root: PathBuf,
}

impl Workspace {
    pub fn init(solder: &Path, root: &Path) -> Result<Self> {
        tools::stdout_of(Command::new(solder).arg("init").arg(root))?;
        Ok(Self {
            solder: solder.into(),
            root: root.into(),
        })
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// Writes a file, and the folders that lead to it.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(path);
        fs_err::create_dir_all(path.parent().unwrap_or(&self.root))?;
        Ok(fs_err::write(path, contents)?)
    }

    /// Changes a solver, and so its bundle, but not what it does.
    pub fn edit(&self, path: &str) -> Result<()> {
        let source = fs_err::read_to_string(self.path(path))?;
        self.write(path, source + "// An edit.\n")
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.solder);
        command.args(arguments).current_dir(&self.root);
        command.env("SOLDER_CACHE_DIR", self.cache());
        command
    }

    /// The folder that every compilation writes to.
    pub fn builds(&self) -> PathBuf {
        self.cache().join("builds")
    }

    fn cache(&self) -> PathBuf {
        self.root.with_extension("cache")
    }
}
