//! Creates a problem, or adds new samples and settings to one that already exists.

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml_edit::{DocumentMut, Value};

use super::contest::ContestEntry;
use super::problem::{self, Problem};
use super::root::{self, Workspace};
use super::web_text;
use crate::config::file_names::FileName;
use crate::config::ids;
use crate::config::limits::{MemoryLimit, TimeLimit};
use crate::config::profile::Profiles;
use crate::config::toml_file;
use crate::config::url::{Letter, ProblemUrl};
use crate::files;
use crate::ui::{self, report, text};

const FIRST_SOLVER: &str = "solution";
const DEFAULT_TEMPLATE: &str = "plain";

/// What is known of a problem before it has a folder.
#[derive(Default)]
pub struct ProblemInfo {
    pub title: Option<String>,
    pub url: Option<String>,
    pub judge: Option<String>,
    pub time_limit: Option<TimeLimit>,
    pub memory_limit: Option<MemoryLimit>,
    pub interactive: bool,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub samples: Vec<Sample>,
    pub contest_entry: Option<ContestEntry>,
}

#[derive(serde::Deserialize)]
pub struct Sample {
    input: String,
    output: String,
}

/// The id under which a problem is stored.
pub enum Slot {
    Free(String),
    /// The same problem is already there.
    Existing(String),
}

/// Changes the problems of a workspace. It holds the workspace's lock.
pub struct ProblemStore<'a> {
    workspace: &'a Workspace,
    profiles: Profiles,
    _lock: fs_err::File,
}

impl<'a> ProblemStore<'a> {
    pub fn open(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self {
            workspace,
            profiles: root::profiles(Some(workspace)),
            _lock: workspace.lock()?,
        })
    }

    /// Finds this same problem under any id, because the user may have renamed it. If it is new, it
    /// gets the first free id of `id`, `id_2`, `id_3` and so on.
    pub fn find_slot(&self, id: &str, info: &ProblemInfo) -> Result<Slot> {
        if self.workspace.has(id) && self.may_be_same(&self.workspace.problem(id)?, info) {
            return Ok(Slot::Existing(id.to_owned()));
        }
        let is_same = |id: &String| {
            let problem = self.workspace.problem(id);
            problem.is_ok_and(|problem| self.is_same(&problem, info))
        };
        if let Some(id) = self.workspace.ids()?.into_iter().find(is_same) {
            return Ok(Slot::Existing(id));
        }
        for id in ids::numbered(id) {
            if self.why_id_is_unusable(&id)?.is_none() {
                return Ok(Slot::Free(id));
            }
        }
        unreachable!("there are more numbers than folders")
    }

    /// A problem that was created from an id has no URL, so only its judge can be compared.
    fn may_be_same(&self, problem: &Problem, info: &ProblemInfo) -> bool {
        let known = &problem.settings;
        let judge = (known.judge.as_ref()).or(self.workspace.settings.judge.as_ref());
        match self.parse_url(&info.url, &info.title) {
            Some(sent) if known.url.is_none() => judge.is_some_and(|j| *j.get_ref() == sent.judge),
            _ => self.is_same(problem, info),
        }
    }

    fn is_same(&self, problem: &Problem, info: &ProblemInfo) -> bool {
        let known = &problem.settings;
        let known_url = self.parse_url(&known.url, &known.title);
        match (known_url, self.parse_url(&info.url, &info.title)) {
            (Some(known), Some(sent)) => known.is_same_problem(&sent),
            _ if known.url != info.url => false,
            // Some sites show a whole contest at one URL, so the titles must be equal too.
            _ if known.title.is_some() && info.title.is_some() => known.title == info.title,
            _ => known.url.is_some(),
        }
    }

    fn parse_url(&self, url: &Option<String>, title: &Option<String>) -> Option<ProblemUrl> {
        ProblemUrl::parse(url.as_ref()?, title.as_deref(), &self.profiles)
    }

    /// Fails unless a new problem can have this id.
    pub fn check_id(&self, id: &str) -> Result<()> {
        if !ids::is_id(id) {
            return Err(ui::failure(
                format!("`{id}` cannot be a problem's id"),
                format!(
                    "use up to {} ASCII letters, digits, `_` and `-`, \
                     starting with a letter or a digit",
                    ids::MAX_ID_LENGTH
                ),
            ));
        }
        match self.why_id_is_unusable(id)? {
            Some(reason) => Err(ui::failure(
                format!("`{id}` cannot be the id: {reason}"),
                "choose another id",
            )),
            None => Ok(()),
        }
    }

    /// Why a new problem cannot have this id. The rules of every system apply, because the
    /// workspace may be cloned there.
    fn why_id_is_unusable(&self, id: &str) -> Result<Option<String>> {
        let lower = id.to_lowercase();
        if matches!(
            lower.as_str(),
            "benches" | "examples" | "src" | "target" | "tests"
        ) {
            return Ok(Some("that folder has a special meaning for cargo".into()));
        }
        if ids::is_device_name(id) {
            return Ok(Some("Windows reserves that name for a device".into()));
        }
        for entry in fs_err::read_dir(self.workspace.problems_dir())? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if name.strip_suffix(".rs").unwrap_or(&name) == lower {
                return Ok(Some(format!("{} is in the way", ui::shown(&entry.path()))));
            }
        }
        Ok(None)
    }

    /// Writes a hidden folder and then renames it, so the workspace still builds if this is
    /// interrupted.
    pub fn create(&self, id: &str, info: &ProblemInfo, template: &Path) -> Result<()> {
        let solver = info.heading() + &files::read(template)?;
        let name = problem::module_name(template);
        let is_implied = name == DEFAULT_TEMPLATE && self.workspace.settings.template.is_none();
        let template = (!is_implied).then_some(name.as_str());
        let modules = self.workspace.module_list()?;
        let staging = self.workspace.problems_dir().join(".staging");
        if staging.exists() {
            fs_err::remove_dir_all(&staging)?;
        }
        write_problem(&staging, info, &solver, template)
            .inspect_err(|_| drop(fs_err::remove_dir_all(&staging)))?;
        fs_err::rename(staging, self.workspace.problems_dir().join(id))?;
        // The user may have parked a problem with this id and then deleted its folder.
        if modules.is_parked(id) {
            modules.unpark(id)?;
        }
        self.register(id, info).map(drop)
    }

    /// Adds the missing settings and samples. Of the existing ones, only the URL may change: a task
    /// that comes again from another contest must be submitted there.
    pub fn complete(&self, id: &str, info: &ProblemInfo) -> Result<()> {
        let problem = self.workspace.problem(id)?;
        let new_url = self.new_url(&problem, info);
        problem.settings_file.edit(|settings| {
            info.fill_in(settings);
            if let Some(url) = new_url {
                toml_file::set_value(&mut settings["url"], url.into());
            }
            Ok(())
        })?;
        add_samples(&problem.dir, info)?;
        self.register(id, info).map(drop)
    }

    /// The URL in `info`, if it leads to another contest or site than the problem's own URL.
    pub fn new_url<'i>(&self, problem: &Problem, info: &'i ProblemInfo) -> Option<&'i str> {
        let known = self.parse_url(&problem.settings.url, &problem.settings.title)?;
        let sent = self.parse_url(&info.url, &info.title)?;
        let is_guess = matches!(sent.letter, Some(Letter::Guessed(_)));
        let is_new = known.contest != sent.contest || (!is_guess && known.submit != sent.submit);
        info.url.as_deref().filter(|_| is_new)
    }

    /// Adds the problem to its contest and to the build. Returns whether it was missing from the
    /// build.
    pub fn register(&self, id: &str, info: &ProblemInfo) -> Result<bool> {
        if let Some(contest_entry) = &info.contest_entry {
            self.workspace.latest_contest().enter(contest_entry, id)?;
        }
        self.workspace.module_list()?.add(id)
    }
}

impl ProblemInfo {
    /// The comment at the top of the solver. It uses line comments, so a title cannot become code.
    fn heading(&self) -> String {
        let lines = [&self.title, &self.url].into_iter().flatten();
        let heading: String = lines
            .map(|line| format!("// {}\n", text::safe_line(line)))
            .collect();
        if heading.is_empty() {
            heading
        } else {
            heading + "\n"
        }
    }

    fn fill_in(&self, settings: &mut DocumentMut) {
        let name = |file: &FileName| file.as_str().into();
        let values = [
            ("title", self.title.as_ref().map(Value::from)),
            ("url", self.url.as_ref().map(Value::from)),
            ("judge", self.judge.as_ref().map(Value::from)),
            (
                "time-limit",
                self.time_limit.map(|limit| limit.to_string().into()),
            ),
            (
                "memory-limit",
                self.memory_limit.map(|limit| limit.to_string().into()),
            ),
            ("interactive", self.interactive.then(|| true.into())),
            ("input-file", self.input_file.as_ref().map(name)),
            ("output-file", self.output_file.as_ref().map(name)),
        ];
        for (key, value) in values {
            if let Some(value) = value {
                settings.entry(key).or_insert(value.into());
            }
        }
    }
}

fn write_problem(
    dir: &Path,
    info: &ProblemInfo,
    solver: &str,
    template: Option<&str>,
) -> Result<()> {
    let mut settings = DocumentMut::new();
    info.fill_in(&mut settings);
    settings["solver"] = FIRST_SOLVER.into();
    if let Some(name) = template {
        settings["template"] = name.into();
    }
    let [remark, _] = problem::DRAFT_REMARKS;
    settings["draft"] = Value::from(true).decorated(" ", remark).into();
    files::create(&dir.join(problem::SETTINGS_FILE), &settings.to_string())?;
    files::create(&dir.join("mod.rs"), &format!("pub mod {FIRST_SOLVER};\n"))?;
    files::create(&dir.join(format!("{FIRST_SOLVER}.rs")), solver)?;
    add_samples(dir, info)
}

/// Writes each sample under a free number, unless it is there already.
fn add_samples(problem_dir: &Path, info: &ProblemInfo) -> Result<()> {
    // The samples of an interactive problem show what both sides say. They are not tests.
    let folder = if info.interactive {
        "dialogues"
    } else {
        "samples"
    };
    let dir = problem_dir.join(folder);
    fs_err::create_dir_all(&dir)?;
    let mut known = Vec::new();
    for entry in fs_err::read_dir(&dir)? {
        let path = entry?.path();
        if files::has_extension(&path, "in") {
            known.extend(files::read(&path).map(|text| lines_of(&text)));
        }
    }
    let is_new = |sample: &&Sample| !known.contains(&lines_of(&sample.input));
    let free = (1..)
        .map(|number| ["in", "out"].map(|extension| dir.join(format!("{number}.{extension}"))))
        .filter(|pair| !pair.iter().any(|path| path.exists()));
    for (sample, [input, output]) in info.samples.iter().filter(is_new).zip(free) {
        files::create(&output, &web_text::cleaned(&sample.output))?;
        files::create(&input, &web_text::cleaned(&sample.input))
            .inspect_err(|_| drop(fs_err::remove_file(&output)))?;
    }
    Ok(())
}

/// A sample's text, in a form that is the same however it was copied or saved.
fn lines_of(text: &str) -> Vec<String> {
    let text = web_text::cleaned(text);
    let lines = text.trim_end().lines();
    lines.map(|line| line.trim_end().to_owned()).collect()
}

/// Uses the flag, then the template for this kind of problem, then the judge's, then the default.
/// An older workspace may lack the second and the third.
pub fn suited_template(
    workspace: &Workspace,
    flag: Option<&str>,
    of_kind: Option<&str>,
    judge: Option<&String>,
) -> Result<PathBuf> {
    let profiles = root::profiles(Some(workspace));
    let default_judge = workspace.settings.judge.as_ref().map(|key| key.get_ref());
    let judge = judge.or(default_judge);
    let judge = judge.and_then(|name| profiles.get(name, ui::failure).ok());
    let suited = [of_kind, judge.and_then(|judge| judge.template.as_deref())];
    let mut suited = suited.into_iter().flatten().filter(|_| flag.is_none());
    let found = suited.find_map(|name| {
        let warn_if_mistyped = |error| {
            let shipped = format!("templates/solvers/{name}.rs");
            if !(solder_templates::FILES.iter()).any(|&(path, _)| path == shipped) {
                report::as_warning(&error);
            }
        };
        solver_template(workspace, Some(name))
            .map_err(warn_if_mistyped)
            .ok()
    });
    found.map_or_else(|| solver_template(workspace, flag), Ok)
}

/// The named solver template, or the workspace's default if there is no name.
pub fn solver_template(workspace: &Workspace, name: Option<&str>) -> Result<PathBuf> {
    let name = name
        .or(workspace.settings.template.as_deref())
        .unwrap_or(DEFAULT_TEMPLATE);
    let name = name.strip_suffix(".rs").unwrap_or(name);
    let dir = workspace.root.join("templates").join("solvers");
    let mut names: Vec<_> = files::entries(&dir)
        .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".rs")?.to_owned()))
        .collect();
    names.retain(|name| !files::is_hidden(name));
    names.sort();
    let path = dir.join(format!("{name}.rs"));
    if names.iter().any(|known| known == name) {
        return Ok(path);
    }
    let remedy = text::suggestion(name, &names);
    Err(ui::failure(
        format!("there is no template `{name}` in {}", ui::shown(&dir)),
        remedy.unwrap_or_else(|| format!("write a solver to start from in {}", ui::shown(&path))),
    ))
}
