//! A bounded folder of builds that many processes can share.
//!
//! An entry is a folder, made under another name and renamed when it is whole. Whoever uses one
//! holds a shared lock on a file in it, and only an entry that nobody holds is removed.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

const LOCK: &str = "lock";
const UNFINISHED: &str = "unfinished-";
/// After this long, an unfinished entry's maker is taken to be dead.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
/// What an entry counts for at least, which bounds their number too.
const LEAST_ENTRY_BYTES: u64 = 1 << 20;

/// Where builds are kept. The least recently used go first. It may be deleted between runs.
#[derive(Clone, Debug)]
pub struct Cache {
    dir: PathBuf,
    most_bytes: u64,
}

/// A folder in the cache, which stays there while this lives.
#[derive(Debug)]
pub(crate) struct Entry {
    pub dir: PathBuf,
    _lock: File,
}

impl Cache {
    pub fn new(dir: impl Into<PathBuf>, most_bytes: u64) -> Self {
        Self {
            dir: dir.into(),
            most_bytes,
        }
    }

    pub(crate) fn get(&self, key: u128) -> Option<Entry> {
        let dir = self.path(key).ok()?;
        let lock = File::options()
            .read(true)
            .write(true)
            .open(dir.join(LOCK))
            .ok()?;
        lock.lock_shared().ok()?;
        // It may have been evicted while we waited for the lock.
        dir.join(LOCK).exists().then_some(())?;
        let _ = lock.set_modified(SystemTime::now());
        Some(Entry { dir, _lock: lock })
    }

    /// An empty folder to fill and [`insert`](Self::insert).
    pub(crate) fn draft(&self) -> io::Result<TempDir> {
        fs_err::create_dir_all(&self.dir)?;
        TempDir::with_prefix_in(UNFINISHED, &self.dir)
    }

    pub(crate) fn insert(&self, key: u128, draft: TempDir) -> io::Result<Entry> {
        let dir = self.path(key)?;
        let lock = fs_err::File::create(draft.path().join(LOCK))?.into_file();
        // Held across the rename, the lock leaves no moment for an eviction. Windows refuses to
        // rename a folder with an open file, which protects the entry there once we have it.
        let _lock = cfg!(unix)
            .then_some(lock)
            .inspect(|lock| drop(lock.lock_shared()));
        if fs_err::rename(draft.path(), &dir).is_err() {
            if let Some(same_build) = self.get(key) {
                return Ok(same_build);
            }
            // What is in the way is damaged, or has just gone.
            self.discard(&dir);
            fs_err::rename(draft.path(), &dir)
                .or_else(|error| self.get(key).map(drop).ok_or(error))?;
        }
        let entry = self.get(key);
        self.evict();
        entry.ok_or_else(|| io::Error::other(format!("could not lock {}", dir.display())))
    }

    /// Removes an entry that has lost some of its files.
    pub(crate) fn remove(&self, entry: Entry) {
        let Entry { dir, _lock } = entry;
        drop(_lock);
        self.discard(&dir);
    }

    fn path(&self, key: u128) -> io::Result<PathBuf> {
        std::path::absolute(self.dir.join(format!("{key:032x}")))
    }

    fn evict(&self) {
        let mut entries = Vec::new();
        for entry in std::fs::read_dir(&self.dir).into_iter().flatten().flatten() {
            let dir = entry.path();
            if !entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
                entries.push((modified(&dir.join(LOCK)), size(&dir), dir));
            } else if modified(&dir).and_then(|time| time.elapsed().ok()) > Some(ABANDONED_AFTER) {
                let _ = std::fs::remove_dir_all(dir);
            }
        }
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        for (_, size, dir) in entries {
            if total <= self.most_bytes {
                break;
            }
            let lock = File::open(dir.join(LOCK)).ok();
            if lock.as_ref().is_none_or(|lock| lock.try_lock().is_ok()) {
                let _lock = lock.filter(|_| cfg!(unix));
                self.discard(&dir);
                total -= size;
            }
        }
    }

    /// Moves the folder away first, so that nobody finds half of it.
    fn discard(&self, dir: &Path) {
        if let Ok(bin) = self.draft() {
            let _ = std::fs::rename(dir, bin.path().join("entry"));
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

fn size(dir: &Path) -> u64 {
    let files = std::fs::read_dir(dir).into_iter().flatten().flatten();
    let bytes: u64 = files
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .sum();
    bytes.max(LEAST_ENTRY_BYTES)
}
