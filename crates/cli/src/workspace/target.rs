//! A solver's file, with its problem and its judge.

use std::path::{Path, PathBuf};

use anyhow::Result;
use solder_bundle::{Features, NamedFiles};

use super::named_files;
use super::problem::{self, Problem};
use super::root::{self, Workspace};
use crate::config::problem_settings::ProblemSettings;
use crate::config::profile::Profile;
use crate::config::url::{self, ProblemUrl};
use crate::imported::Import;
use crate::{files, ui};

/// One program to bundle, and all that is known about it.
#[derive(Clone, Debug)]
pub struct Target {
    /// An absolute path.
    pub file: PathBuf,
    pub workspace: Option<Workspace>,
    pub problem: Option<Problem>,
    /// The tests that cargo-compete or CPH has for this file.
    pub import: Option<Import>,
    pub profile: Option<Profile>,
    pub named_files: NamedFiles,
    pub features: Features,
}

impl Target {
    /// A problem's solver. `None` means the default solver, or the problem's own judge.
    pub fn of_solver(
        workspace: &Workspace,
        problem: &Problem,
        solver: Option<&str>,
        judge: Option<&str>,
    ) -> Result<Self> {
        let file = problem.solver_file(solver)?;
        Ok(Self {
            import: Import::of_solver(&file)?,
            named_files: named_files::of(problem, &file)?,
            file,
            profile: choose_profile(judge, Some(problem), Some(workspace))?,
            workspace: Some(workspace.clone()),
            problem: Some(problem.clone()),
            features: Features::default(),
        })
    }

    /// Any file. Its workspace is the one that holds it, or else the current folder's.
    pub fn of_file(path: &Path, judge: Option<&str>) -> Result<Self> {
        let Some(file) = solder_toolchain::canonical(path)
            .ok()
            .filter(|file| file.is_file())
        else {
            return Err(ui::failure(
                format!("there is no file {}", path.display()),
                "give the path of a .rs file from the current folder, or a problem's id",
            ));
        };
        let workspace = match Workspace::around(&file)? {
            Some(workspace) => Some(workspace),
            None => Workspace::around_current_dir()?,
        };
        let file = workspace
            .as_ref()
            .map(|w| w.through_link(&file))
            .unwrap_or(file);
        let problem = workspace
            .as_ref()
            .and_then(|workspace| Some(workspace.problem(&workspace.id_around(&file)?)))
            .transpose()?;
        let import = Import::of_solver(&file)?;
        let judge_of_import = || {
            let import = import.as_ref().filter(|_| problem.is_none())?;
            url::judge_of(import.url.as_ref()?, &root::profiles(workspace.as_ref()))
        };
        let judge = judge.map(str::to_owned).or_else(judge_of_import);
        let named_files = problem.as_ref().map(|found| named_files::of(found, &file));
        Ok(Self {
            named_files: named_files.transpose()?.unwrap_or_default(),
            profile: choose_profile(judge.as_deref(), problem.as_ref(), workspace.as_ref())?,
            file,
            workspace,
            problem,
            import,
            features: Features::default(),
        })
    }

    pub fn with_features(self, features: Features) -> Self {
        Self { features, ..self }
    }

    /// If `--tests` names another tool's file, its settings take the place of the solver's own file.
    pub fn for_tests(&self, flag: Option<&Path>) -> Self {
        Self {
            import: flag.and_then(Import::of_flag).or(self.import.clone()),
            ..self.clone()
        }
    }

    /// The features for a helper's file. Another package would not know the solver's.
    pub fn features_for(&self, helper: &Path) -> Features {
        match files::package_around(helper) == files::package_around(&self.file) {
            true => self.features.clone(),
            false => Features::default(),
        }
    }

    /// The keys of `problem.toml`. A file with no problem may get them from another tool's file.
    pub fn settings(&self) -> Result<Option<ProblemSettings>> {
        Ok(match (&self.problem, &self.import) {
            (Some(problem), _) => Some(problem.settings.clone()),
            (None, Some(import)) => Some(import.read()?.settings),
            (None, None) => None,
        })
    }

    /// The problem's folder, or the cargo package of a file, or else the file's folder.
    pub fn home(&self) -> &Path {
        let folder = self.file.parent().unwrap_or(&self.file);
        let of_problem = self.problem.as_ref().map(|problem| &*problem.dir);
        of_problem
            .or_else(|| files::package_around(folder))
            .unwrap_or(folder)
    }

    /// Whether the judge has the `main`, and the solver has no `solve` or `main` to use in its place.
    pub fn runs_only_on_judge(&self) -> bool {
        let has_harness = (self.profile.as_ref()).is_some_and(|judge| judge.harness.is_some());
        has_harness && !problem::defines_solver(&self.file).unwrap_or(true)
    }

    /// The same solver as a whole program, without the judge's `main`.
    pub fn runnable(&self) -> Result<Self> {
        if self.runs_only_on_judge() {
            return Err(ui::failure(
                format!(
                    "{} cannot run here, because only its judge has a `main` for it",
                    self.name()
                ),
                "use `cargo test` with a #[test], or add a `solve` or a `main` that reads a case \
                 and calls your code",
            ));
        }
        let mut target = self.clone();
        target
            .profile
            .iter_mut()
            .for_each(|judge| judge.harness = None);
        Ok(target)
    }

    /// The problem's URL as it was saved, and its title.
    fn url_and_title(&self) -> Option<(&str, Option<&str>)> {
        let (url, title) = match &self.problem {
            Some(Problem { settings, .. }) => (&settings.url, settings.title.as_deref()),
            None => (&self.import.as_ref()?.url, None),
        };
        Some((url.as_deref()?, title))
    }

    pub fn problem_page(&self) -> Option<String> {
        let (url, title) = self.url_and_title()?;
        url::problem_page(url, title, &root::profiles(self.workspace.as_ref()))
    }

    /// The URL of the page to submit on, if the problem is from the target's judge.
    pub fn submit_page(&self) -> Option<String> {
        let (url, title) = self.url_and_title()?;
        let url = ProblemUrl::parse(url, title, &root::profiles(self.workspace.as_ref()))?;
        let is_same_judge = (self.profile.as_ref()).is_none_or(|judge| judge.name == url.judge);
        url.submit.filter(|_| is_same_judge)
    }

    /// The judge whose site has the problem, if the target's profile is that of another site.
    pub fn other_judge_of_url(&self) -> Option<String> {
        let ((url, _), profile) = (self.url_and_title()?, self.profile.as_ref()?);
        let has_site = !profile.pages.is_empty() || !profile.hosts.is_empty();
        let is_other_site = has_site && !url::is_at_host_of(url, profile);
        url::judge_of(url, &root::profiles(self.workspace.as_ref())).filter(|_| is_other_site)
    }

    /// A short name for messages: `1697/halving`, or a path.
    pub fn name(&self) -> String {
        let Some(problem) = &self.problem else {
            return ui::shown(&self.file);
        };
        format!("{}/{}", problem.id, problem::module_name(&self.file))
    }
}

/// Uses the flag, then the problem's judge, then the workspace's judge.
pub fn choose_profile(
    flag: Option<&str>,
    problem: Option<&Problem>,
    workspace: Option<&Workspace>,
) -> Result<Option<Profile>> {
    if let Some(name) = flag {
        let profiles = root::profiles(workspace);
        return Ok(Some(profiles.get(name, ui::failure)?.clone()));
    }
    let of_problem = problem.and_then(|p| Some((p.settings.judge.as_ref()?, &p.settings_file)));
    let of_workspace = workspace.and_then(|w| Some((w.settings.judge.as_ref()?, &w.settings_file)));
    let Some((name, file)) = of_problem.or(of_workspace) else {
        return Ok(None);
    };
    let fail = |message, remedy| file.failure(name.span(), message, remedy);
    let profiles = root::profiles(workspace);
    Ok(Some(profiles.get(name.get_ref(), fail)?.clone()))
}
