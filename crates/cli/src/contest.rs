//! The latest contest, whose problems go by their letters.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::address::Address;
use crate::files;
use crate::workspace::Workspace;

#[derive(Default, Serialize, Deserialize)]
pub struct Contest {
    name: String,
    ids: BTreeMap<String, String>,
}

/// A problem's place in a contest.
pub struct Seat {
    pub contest: String,
    /// In lower case. Without one, problems are lettered as they arrive.
    pub letter: Option<String>,
}

impl Seat {
    /// The seat that an address gives, if it is in a contest.
    pub fn at(address: &Address) -> Option<Self> {
        Some(Self {
            contest: format!("{} {}", address.judge, address.contest.as_ref()?),
            letter: address.letter.clone(),
        })
    }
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

    /// Gives a problem its letter. A contest of another name takes the place of the latest.
    pub fn enter(workspace: &Workspace, seat: &Seat, id: &str) -> Result<()> {
        let mut contest = Self::latest(workspace);
        if contest.name != seat.contest {
            contest.name.clone_from(&seat.contest);
            contest.ids.clear();
        }
        let next_letter = || {
            let seated = contest.ids.iter().find(|(_, seated)| *seated == id);
            let mut free = ('a'..='z')
                .map(String::from)
                .filter(|letter| !contest.ids.contains_key(letter));
            seated
                .map(|(letter, _)| letter.clone())
                .or_else(|| free.next())
        };
        if let Some(letter) = seat.letter.clone().or_else(next_letter) {
            contest.ids.insert(letter, id.to_owned());
        }
        files::replace(&Self::path(workspace), &serde_json::to_string(&contest)?)
    }

    fn path(workspace: &Workspace) -> PathBuf {
        workspace.state_dir().join("contest.json")
    }
}
