//! `solder add-module`.

use anyhow::Result;

use crate::config::ids;
use crate::files;
use crate::ui::{self, Message, Outcome, report};
use crate::workspace::problem::HELPERS;
use crate::workspace::{Workspace, editor, modules, store};

/// Add a solver, a generator, a checker or an interactor to a problem, and print its path
#[derive(clap::Args)]
#[command(after_help = "Example:
  solder add-module brute 1697
  solder add-module generator a
  solder add-module a checker")]
pub struct Args {
    /// `generator`, `checker`, `interactor`, or the name of another solver
    name: String,
    /// The problem's id, or its letter in the latest contest [default: the problem whose folder you are in]
    id: Option<String>,
    /// The template for a new solver, from templates/solvers [default: the problem's own]
    #[arg(long, value_name = "NAME")]
    template: Option<String>,
}

impl Args {
    /// Other commands take the problem first, so people type it first here too.
    fn name_and_id(&self, workspace: &Workspace) -> Result<(&str, Option<&str>)> {
        let (first, Some(second)) = (self.name.as_str(), self.id.as_deref()) else {
            return Ok((&self.name, None));
        };
        let is_problem = |word: &str| {
            let is_path = word == "." || word.contains(std::path::is_separator);
            is_path || workspace.has_id_or_letter(word)
        };
        if is_problem(second) || second.starts_with(|letter: char| letter.is_ascii_digit()) {
            return Ok((first, Some(second)));
        }
        if is_problem(first) {
            return Ok((second, Some(first)));
        }
        if workspace.identify(Some(second)).is_ok() {
            return Ok((first, Some(second)));
        }
        // Either word may be a mistyped id, but a helper's name is the least likely.
        let likeness = |word| (!HELPERS.contains(&word)).then(|| workspace.likeness(word));
        let (id, name) = if likeness(first) > likeness(second) {
            (first, second)
        } else {
            (second, first)
        };
        let Message { text, remedy, .. } = Message::of(&workspace.unknown_problem(id));
        Err(ui::failure(
            format!("{text}, and there is no problem `{name}`"),
            remedy,
        ))
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    let workspace = Workspace::current()?;
    let (name, id) = args.name_and_id(&workspace)?;
    let name = name.strip_suffix(".rs").unwrap_or(name);
    check_name(name)?;
    let problem = workspace.problem(&workspace.identify(id)?)?;
    if let Some(file) = problem.module_file(name) {
        let message = format!("{} already exists", ui::shown(&file));
        return Err(ui::failure(
            message,
            "edit that file, or choose another name",
        ));
    }
    let template = if HELPERS.contains(&name) {
        workspace.root.join(format!("templates/helpers/{name}.rs"))
    } else {
        let keys = &problem.settings;
        let own = (keys.template.as_deref()).or(keys.interactive.then_some("interactive"));
        let judge = keys.judge.as_ref().map(|key| key.get_ref());
        store::suited_template(&workspace, args.template.as_deref(), own, judge)?
    };
    let lock = workspace.lock()?;
    let mod_file = modules::declare(problem.dir.join("mod.rs"), name)?;
    // The file is created before it is declared, so the workspace still builds if this is
    // interrupted.
    let file = problem.dir.join(format!("{name}.rs"));
    files::create(&file, &files::read(&template)?)?;
    mod_file
        .save()
        .inspect_err(|_| drop(fs_err::remove_file(&file)))?;
    drop(lock);
    report::status("Added", format!("{name} to {}", problem.id));
    ui::print(ui::shown(&file) + "\n")?;
    editor::open(&workspace, &[(problem, file)]);
    Ok(Outcome::Success)
}

fn check_name(name: &str) -> Result<()> {
    if ids::is_device_name(name) {
        return Err(ui::failure(
            format!("`{name}` cannot be a module's name: Windows reserves it for a device"),
            "choose another name",
        ));
    }
    let is_plain = |c| matches!(c, 'a'..='z' | '0'..='9' | '_');
    // syn accepts `gen` as a name, but it is a keyword since Rust 2024.
    let is_reserved =
        matches!(name, "gen" | "tests") || syn::parse_str::<syn::Ident>(name).is_err();
    if is_reserved || !name.chars().all(is_plain) {
        return Err(ui::failure(
            format!("`{name}` cannot be a module's name"),
            "give a name such as `brute`: \
             lower-case letters, digits and `_`, and neither a keyword nor `tests`",
        ));
    }
    Ok(())
}
