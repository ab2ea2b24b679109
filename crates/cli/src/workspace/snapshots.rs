//! The files `snapshots/ID/SOLVER.snap`. They are in insta's format, so insta can check them too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::problem::Problem;
use super::root::Workspace;
use super::target::Target;
use crate::{files, threads};

/// A snapshot that differs from its solver's bundle.
pub struct Change {
    pub path: PathBuf,
    /// `None` if the solver has no snapshot yet.
    pub old: Option<String>,
    /// `None` if the solver no longer exists.
    pub new: Option<String>,
}

impl Change {
    /// Writes the new snapshot, or removes the snapshot of a solver that no longer exists.
    pub fn apply(&self) -> Result<()> {
        let dir = self
            .path
            .parent()
            .expect("a snapshot is in its problem's folder");
        // A failed insta test leaves this file, which would now be out of date.
        let _ = fs_err::remove_file(self.path.with_extension("snap.new"));
        if let Some(source) = &self.new {
            fs_err::create_dir_all(dir)?;
            files::replace(
                &self.path,
                &format!("---\nexpression: bundle\n---\n{source}"),
            )?;
        } else {
            fs_err::remove_file(&self.path)?;
            // This succeeds only if the folder is empty.
            let _ = fs_err::remove_dir(dir);
        }
        Ok(())
    }
}

/// Compares each finished solver with its snapshot. `bundle` returns the source of a solver's
/// bundle.
pub fn changes(
    workspace: &Workspace,
    bundle: impl Fn(&Target) -> Result<String> + Sync,
) -> Result<Vec<Change>> {
    let dir = workspace.snapshots_dir();
    let modules = workspace.module_list()?;
    let mut stored = stored(&dir)?;
    let mut finished = Vec::new();
    for id in workspace.ids()? {
        let problem = (!modules.is_parked(&id))
            .then(|| workspace.problem(&id))
            .transpose()?;
        match problem.filter(|problem| !problem.settings.draft) {
            Some(problem) => finished.push(problem),
            // A parked problem or a draft keeps its snapshots.
            None => stored.retain(|path, _| !path.starts_with(dir.join(&id))),
        }
    }
    let mut changes = Vec::new();
    threads::map_in_order(
        &finished,
        &mut vec![(); threads::cores()],
        |(), problem| current(workspace, problem, &bundle),
        |_, snapshots| -> Result<()> {
            for (path, source) in snapshots? {
                let (old, new) = (stored.remove(&path), Some(source));
                changes.extend((old != new).then_some(Change { path, old, new }));
            }
            Ok(())
        },
    )?;
    changes.extend(stored.into_iter().map(|(path, old)| Change {
        path,
        old: Some(old),
        new: None,
    }));
    Ok(changes)
}

/// The snapshots that a problem's solvers do not have yet.
pub fn missing(
    workspace: &Workspace,
    problem: &Problem,
    bundle: impl Fn(&Target) -> Result<String>,
) -> Result<Vec<Change>> {
    let snapshots = current(workspace, problem, bundle)?.into_iter();
    let missing = snapshots.filter(|(path, _)| !path.exists());
    let change = |(path, source)| Change {
        path,
        old: None,
        new: Some(source),
    };
    Ok(missing.map(change).collect())
}

/// For each of the problem's solvers, the path of its snapshot and the source that belongs there.
fn current(
    workspace: &Workspace,
    problem: &Problem,
    bundle: impl Fn(&Target) -> Result<String>,
) -> Result<Vec<(PathBuf, String)>> {
    problem.solver_file(None)?;
    let dir = workspace.snapshots_dir().join(&problem.id);
    let snapshot = |solver: String| {
        let source = bundle(&Target::of_solver(workspace, problem, Some(&solver), None)?)?;
        Ok((dir.join(format!("{solver}.snap")), normalized(&source)))
    };
    problem.solvers()?.into_iter().map(snapshot).collect()
}

/// The source in each `ID/SOLVER.snap`.
fn stored(dir: &Path) -> Result<BTreeMap<PathBuf, String>> {
    let entries = |dir: &Path| {
        files::entries(dir)
            .filter(|entry| !files::is_hidden(entry.file_name()))
            .map(|entry| entry.path())
    };
    let mut stored = BTreeMap::new();
    for path in entries(dir).flat_map(|problem| entries(&problem)) {
        if files::has_extension(&path, "snap") {
            let text = normalized(&files::read(&path)?);
            let source = text
                .split_once("\n---\n")
                .map_or(text.as_str(), |(_header, source)| source);
            // Even an empty source gets a line, so every change has an edit to show.
            stored.insert(path, normalized(source));
        }
    }
    Ok(stored)
}

/// Git may change the line endings, and an editor may change the whitespace at the end.
fn normalized(text: &str) -> String {
    text.replace("\r\n", "\n").trim_end().to_owned() + "\n"
}
