//! The latest contest, whose problems go by their letters.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::workspace::Workspace;

#[derive(Default, Serialize, Deserialize)]
pub struct Contest {
    name: String,
    ids: BTreeMap<String, String>,
}

impl Contest {
    /// The letters are only a shorthand, so a lost or damaged record is an empty contest.
    pub fn latest(workspace: &Workspace) -> Self {
        let record = fs_err::read(Self::path(workspace)).unwrap_or_default();
        serde_json::from_slice(&record).unwrap_or_default()
    }

    pub fn id_of(&self, letter: &str) -> Option<String> {
        self.ids.get(&letter.to_lowercase()).cloned()
    }

    fn path(workspace: &Workspace) -> PathBuf {
        workspace.state_dir().join("contest.json")
    }
}
