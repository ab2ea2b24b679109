//! Keeps answers from cargo and rustc on disk, each with the files that it depends on.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

/// Past this many answers, the oldest half is deleted.
const MOST_ANSWERS: usize = 1024;

/// The same for the folders that cargo builds in, one for each project.
const MOST_TARGET_DIRS: usize = 16;

/// The state of one file, which may be that it does not exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub path: PathBuf,
    reading: Reading,
    value: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Reading {
    Content,
    /// For programs, which are too large to read each time.
    Modified,
    Exists,
}

impl Stamp {
    pub fn take(path: PathBuf, reading: Reading) -> Self {
        let value = match reading {
            Reading::Content => std::fs::read(&path).ok().map(|bytes| xxh3_64(&bytes)),
            Reading::Modified => path.metadata().ok().and_then(|metadata| {
                let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
                Some(modified.as_nanos() as u64 ^ metadata.len())
            }),
            Reading::Exists => path.exists().then_some(0),
        };
        Self {
            path,
            reading,
            value,
        }
    }

    pub fn holds(&self) -> bool {
        Self::take(self.path.clone(), self.reading) == *self
    }

    /// Whether this stands for a file that exists and that a user edits.
    pub fn is_input(&self) -> bool {
        self.reading == Reading::Content && self.value.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct Cache {
    dir: PathBuf,
}

impl Cache {
    pub fn new(dir: &Path) -> Self {
        Self {
            dir: std::path::absolute(dir).unwrap_or_else(|_| dir.to_owned()),
        }
    }

    /// A name that stands for `question`.
    pub fn key(question: &impl std::fmt::Debug) -> String {
        format!(
            "{:032x}",
            xxh3_128(format!("{} {question:?}", env!("CARGO_PKG_VERSION")).as_bytes())
        )
    }

    /// A folder for cargo to build in.
    pub fn target_dir(&self, key: &str) -> PathBuf {
        let dir = self.dir.join("cargo");
        if !dir.join(key).exists() {
            trim(&dir, MOST_TARGET_DIRS, |oldest| {
                std::fs::remove_dir_all(oldest)
            })
            .ok();
        }
        dir.join(key)
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.answers().join(key)).ok()?).ok()
    }

    /// A cache that cannot be written costs only time, so a failure is not reported.
    pub fn put(&self, key: &str, answer: &impl Serialize) {
        let write = || -> std::io::Result<()> {
            std::fs::create_dir_all(self.answers())?;
            let file = tempfile::NamedTempFile::new_in(self.answers())?;
            std::fs::write(&file, serde_json::to_vec(answer)?)?;
            file.persist(self.answers().join(key))?;
            trim(&self.answers(), MOST_ANSWERS, |oldest| {
                std::fs::remove_file(oldest)
            })
        };
        write().ok();
    }

    fn answers(&self) -> PathBuf {
        self.dir.join("answers")
    }
}

fn trim(dir: &Path, most: usize, remove: fn(&Path) -> std::io::Result<()>) -> std::io::Result<()> {
    let mut entries: Vec<_> = std::fs::read_dir(dir)?.flatten().collect();
    if entries.len() < most {
        return Ok(());
    }
    entries.sort_by_cached_key(|entry| entry.metadata().and_then(|m| m.modified()).ok());
    entries[..entries.len() - most / 2]
        .iter()
        .try_for_each(|oldest| remove(&oldest.path()))
}
