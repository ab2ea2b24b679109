//! Notices when files in the cache are damaged, such as after a power cut or on a full disk.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;

/// Each file's path below the folder, and its state.
type States = Vec<(PathBuf, String)>;

/// Records the state of every file below `dir`, together with `note`, in a file next to `dir`.
pub fn seal(dir: &Path, note: &impl Serialize) -> io::Result<()> {
    let mut states = States::new();
    for entry in WalkDir::new(dir) {
        let entry = entry?;
        if let (false, Ok(name)) = (entry.file_type().is_dir(), entry.path().strip_prefix(dir)) {
            states.push((name.to_owned(), state(entry.path())?));
        }
    }
    fs_err::write(seal_of(dir), serde_json::to_vec(&(states, note))?)
}

/// The note of `dir`, if `dir` was sealed and each file that it had then is unchanged.
pub fn note_if_intact<T: DeserializeOwned>(dir: &Path) -> Option<T> {
    let json = std::fs::read(seal_of(dir)).ok()?;
    let (states, note): (States, T) = serde_json::from_slice(&json).ok()?;
    let holds = |(name, then): &(_, String)| state(&dir.join(name)).is_ok_and(|now| now == *then);
    states.iter().all(holds).then_some(note)
}

/// Deletes `dir` and its seal.
pub fn delete_sealed(dir: &Path) {
    let _ = std::fs::remove_file(seal_of(dir));
    let _ = std::fs::remove_dir_all(dir);
}

fn seal_of(dir: &Path) -> PathBuf {
    dir.with_extension("seal")
}

/// The permissions count too, because a program that has lost them cannot start.
fn state(file: &Path) -> io::Result<String> {
    let file = fs_err::File::open(file)?;
    let permissions = file.metadata()?.permissions();
    // In pieces, because fresh memory for a whole library costs more than the hash.
    let mut hasher = Xxh3Default::new();
    io::copy(&mut BufReader::with_capacity(64 << 10, file), &mut hasher)?;
    Ok(format!("{:x} {permissions:?}", hasher.digest()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn each_kind_of_damage_breaks_the_seal_and_a_new_file_does_not() {
        let note_after = |change: fn(&Path) -> io::Result<()>| {
            let root = tempfile::tempdir().unwrap();
            let (dir, file) = (root.path().join("work"), root.path().join("work/deep/a"));
            fs::create_dir_all(dir.join("deep")).unwrap();
            fs::write(&file, "old").unwrap();
            seal(&dir, &7).unwrap();
            change(&file).unwrap();
            note_if_intact::<u8>(&dir)
        };
        let make_read_only = |file: &Path| {
            let mut permissions = file.metadata()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(file, permissions)
        };
        let cut_seal = |file: &Path| fs::write(file.with_file_name("../../work.seal"), "[[");
        assert_eq!(
            note_after(|a| fs::write(a.with_file_name("b"), "")),
            Some(7)
        );
        assert_eq!(note_after(|a| fs::write(a, "new")), None);
        assert_eq!(note_after(|a| fs::remove_file(a)), None);
        assert_eq!(note_after(make_read_only), None);
        assert_eq!(note_after(cut_seal), None);
    }
}
