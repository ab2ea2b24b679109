//! `problems/lib.rs`, which says what is in the build.

use anyhow::Result;

use crate::text;
use crate::workspace::Workspace;

/// What stands in the list in place of a parked problem's module.
const PARKED: &str = "// parked: ";

pub struct ModuleList {
    text: String,
}

impl ModuleList {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let text = text::read(&workspace.problems_dir().join("lib.rs"))?;
        Ok(Self { text })
    }

    pub fn is_parked(&self, id: &str) -> bool {
        let marker = format!("{PARKED}{id}");
        self.text.contains(&marker) && self.text.lines().any(|line| line.trim() == marker)
    }
}
