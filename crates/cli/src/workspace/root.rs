//! The folder that holds `solder.toml`, and the problems in it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::contest::Contest;
use super::modules::ModuleList;
use super::problem::{self, Problem};
use crate::config::ids;
use crate::config::profile::{self, Profiles};
use crate::config::settings::Settings;
use crate::config::toml_file::TomlFile;
use crate::config::user_command::{UserCommand, Values};
use crate::files;
use crate::ui::{self, launch, report, text};

pub const SETTINGS_FILE: &str = "solder.toml";

#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    pub settings: Settings,
    pub settings_file: TomlFile,
}

/// How much a word that names no problem looks like one, from the least to the most.
#[derive(PartialEq, PartialOrd)]
pub enum Likeness {
    Unlike,
    SimilarId,
    /// It was removed, or its folder has no settings.
    FormerProblem,
}

impl Workspace {
    /// The workspace that holds an absolute path, if one does.
    pub fn around(path: &Path) -> Result<Option<Self>> {
        let Some(root) = path
            .ancestors()
            .find(|dir| dir.join(SETTINGS_FILE).is_file())
        else {
            return Ok(None);
        };
        let settings_file = TomlFile::read(&root.join(SETTINGS_FILE))?;
        Ok(Some(Self {
            root: solder_toolchain::canonical(root)?,
            settings: settings_file.parse()?,
            settings_file,
        }))
    }

    /// The workspace that holds the current folder, if one does.
    pub fn around_current_dir() -> Result<Option<Self>> {
        let here = current_dir()?;
        // If the user came through a link, only the shell knows where they came from.
        let of_shell = env::var_os("PWD").map(PathBuf::from);
        let of_shell =
            of_shell.filter(|dir| solder_toolchain::canonical(dir).is_ok_and(|dir| dir == here));
        match (Self::around(&here)?, of_shell) {
            (None, Some(dir)) => Self::around(&dir),
            (found, _) => Ok(found),
        }
    }

    /// The workspace that holds the current folder.
    pub fn current() -> Result<Self> {
        Self::around_current_dir()?.ok_or_else(|| {
            ui::failure(
                format!(
                    "this is not a solder workspace: \
                     no {SETTINGS_FILE} is in this folder or above it"
                ),
                "`solder init DIR` starts one; the path of a .rs file with a `main` needs none",
            )
        })
    }

    pub fn problems_dir(&self) -> PathBuf {
        self.root.join("problems")
    }

    pub fn snapshots_dir(&self) -> PathBuf {
        self.root.join("snapshots")
    }

    pub fn module_list(&self) -> Result<ModuleList> {
        ModuleList::read(self.problems_dir().join("lib.rs"))
    }

    pub fn latest_contest(&self) -> Contest {
        Contest::read(self.state_dir().join("contest.json"))
    }

    /// The id of every problem, parked ones included, in natural order.
    pub fn ids(&self) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for entry in fs_err::read_dir(self.problems_dir())? {
            ids.extend(
                entry?
                    .file_name()
                    .into_string()
                    .ok()
                    .filter(|id| self.has_settings_for(id)),
            );
        }
        ids.sort_by(|a, b| natord::compare(a, b));
        Ok(ids)
    }

    /// The problems that are in the build, drafts included. Each has its own result, so one broken
    /// problem does not hide the others.
    pub fn problems(&self) -> Result<Vec<Result<Problem>>> {
        let modules = self.module_list()?;
        let ids = self.ids()?.into_iter().filter(|id| !modules.is_parked(id));
        Ok(ids.map(|id| self.problem(&id)).collect())
    }

    /// Loads the problem with exactly this id.
    pub fn problem(&self, id: &str) -> Result<Problem> {
        Problem::load(id, self.problems_dir().join(id))
    }

    pub fn has(&self, id: &str) -> bool {
        self.has_settings_for(id) && files::has_exact_name(&self.problems_dir().join(id))
    }

    fn has_settings_for(&self, id: &str) -> bool {
        ids::is_id(id)
            && self
                .problems_dir()
                .join(id)
                .join(problem::SETTINGS_FILE)
                .is_file()
    }

    /// Finds the id from what the user typed: an id, a contest's letter or a problem's folder.
    /// With nothing typed, it uses the current folder. It lists the other problems only on an
    /// error.
    pub fn identify(&self, typed: Option<&str>) -> Result<String> {
        let here = current_dir()?;
        let Some(typed) = typed else {
            return self.id_around(&here).ok_or_else(|| {
                ui::failure(
                    "no problem is named, and this is not a problem's folder",
                    "give an id from `solder list`, or run the command in that problem's folder",
                )
            });
        };
        let (of_id, of_letter) = (self.with_id(typed), self.with_letter(typed));
        if let (Some(id), Some(other)) = (&of_id, &of_letter)
            && id != other
        {
            report::warning(
                format!(
                    "`{typed}` means the problem with that id, and not {other} of the latest contest"
                ),
                format!(
                    "to use the letter, give that problem another id with `solder rename {id} NEW_ID`"
                ),
            );
        }
        let found = (of_id.or(of_letter))
            .or_else(|| self.id_around(&solder_toolchain::canonical(typed).ok()?));
        found.ok_or_else(|| self.unknown_problem(typed))
    }

    pub fn has_id_or_letter(&self, typed: &str) -> bool {
        self.with_id(typed).is_some() || self.with_letter(typed).is_some()
    }

    fn with_id(&self, typed: &str) -> Option<String> {
        let spellings = [typed.to_owned(), typed.to_lowercase()];
        spellings.into_iter().find(|id| self.has(id))
    }

    fn with_letter(&self, typed: &str) -> Option<String> {
        self.latest_contest().id_of(typed).filter(|id| self.has(id))
    }

    /// Several ids, found as [`Self::identify`] does. An id that `problems/lib.rs` names is accepted
    /// even if its folder has been deleted.
    pub fn identify_all(&self, typed: &[String]) -> Result<Vec<String>> {
        if typed.is_empty() {
            return Ok(vec![self.identify(None)?]);
        }
        let modules = self.module_list()?;
        let mut ids = Vec::new();
        for typed in typed {
            let id = match ids::is_id(typed) && !self.has(typed) && modules.has_path_to(typed)? {
                true => typed.clone(),
                false => self.identify(Some(typed))?,
            };
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        Ok(ids)
    }

    /// The problem whose folder holds an absolute path.
    pub fn id_around(&self, path: &Path) -> Option<String> {
        self.id_in_path(&self.through_link(path))
    }

    /// The problem that an absolute path names, without following links.
    fn id_in_path(&self, path: &Path) -> Option<String> {
        let below = path.strip_prefix(self.problems_dir()).ok()?;
        let id = below.iter().next()?.to_str()?;
        self.has(id).then(|| id.to_owned())
    }

    /// If a problem's folder is a link to a folder that holds `real_path`, returns the path through
    /// that link. Otherwise returns the same path.
    pub fn through_link(&self, real_path: &Path) -> PathBuf {
        if self.id_in_path(real_path).is_some() {
            return real_path.to_owned();
        }
        let entries = files::entries(&self.problems_dir());
        let mut links =
            entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
        let found = links.find_map(|link| {
            let target = solder_toolchain::canonical(link.path()).ok()?;
            Some(link.path().join(real_path.strip_prefix(target).ok()?))
        });
        found.unwrap_or_else(|| real_path.to_owned())
    }

    pub fn likeness(&self, typed: &str) -> Likeness {
        if self.folder_named(typed).is_some() || self.removed_id(typed).is_some() {
            Likeness::FormerProblem
        } else if text::similar(typed, &self.ids().unwrap_or_default()).is_empty() {
            Likeness::Unlike
        } else {
            Likeness::SimilarId
        }
    }

    fn folder_named(&self, typed: &str) -> Option<PathBuf> {
        let dir = self.problems_dir().join(typed);
        (ids::is_id(typed) && dir.is_dir() && files::has_exact_name(&dir)).then_some(dir)
    }

    fn removed_id(&self, typed: &str) -> Option<String> {
        let id = (self.latest_contest().id_of(typed)).unwrap_or(typed.to_owned());
        (ids::is_id(&id) && self.removed_dir().join(&id).is_dir()).then_some(id)
    }

    pub fn unknown_problem(&self, typed: &str) -> anyhow::Error {
        if let Some(dir) = self.folder_named(typed) {
            return ui::failure(
                format!(
                    "{} is missing",
                    ui::shown(&dir.join(problem::SETTINGS_FILE))
                ),
                "create it with a line that names the solver's file, \
                 such as `solver = \"solution\"`",
            );
        }
        if let Some(id) = self.removed_id(typed) {
            let remedy = format!("`solder restore {id}` brings it back");
            return ui::failure(format!("problem {id} was removed"), remedy);
        }
        let remedy = text::suggestion(typed, &self.ids().unwrap_or_default());
        ui::failure(
            format!("there is no problem `{typed}`"),
            remedy.unwrap_or_else(|| {
                "`solder list` shows the problems, and `solder new` starts one".into()
            }),
        )
    }

    /// A command from `solder.toml`. It runs in the folder of that file.
    pub fn command(&self, command: &UserCommand, values: &Values<'_>) -> Command {
        let program = profile::program_path((&command.program).into(), &self.root);
        let mut ready = launch::command(&program);
        ready
            .args(command.arguments(values))
            .current_dir(&self.root);
        ready
    }

    pub fn entry_template(&self) -> PathBuf {
        self.root.join("templates").join("main.rs")
    }

    /// The folder for local state, such as the latest contest. Git ignores it.
    pub fn state_dir(&self) -> PathBuf {
        self.root.join(".solder")
    }

    /// The folder for the runs that `score` keeps of a problem.
    pub fn runs_dir(&self, id: &str) -> PathBuf {
        self.state_dir().join("runs").join(id)
    }

    /// The folder for the problems that the user removed.
    pub fn removed_dir(&self) -> PathBuf {
        self.state_dir().join("removed")
    }

    /// Waits until no other solder is changing the problems. The lock is held until the file is
    /// dropped.
    pub fn lock(&self) -> Result<fs_err::File> {
        let dir = self.state_dir();
        fs_err::create_dir_all(&dir)?;
        let lock = fs_err::File::create(dir.join("lock"))?;
        lock.file().lock().context("cannot lock the workspace")?;
        let ignore_file = dir.join(".gitignore");
        if !files::read(&ignore_file).is_ok_and(|text| !text.is_empty()) {
            files::replace(&ignore_file, "*\n")?;
        }
        Ok(lock)
    }
}

/// The built-in judge profiles, with the workspace's changes if there is a workspace.
pub fn profiles(workspace: Option<&Workspace>) -> Profiles {
    match workspace {
        Some(workspace) => Profiles::built_in().with(&workspace.settings.judges, &workspace.root),
        None => Profiles::built_in(),
    }
}

/// Windows gives the folder as the user typed it, so its case may differ from the one on the disk.
pub fn current_dir() -> Result<PathBuf> {
    let typed = env::current_dir().context("the current folder cannot be read")?;
    Ok(solder_toolchain::canonical(&typed).unwrap_or(typed))
}
