//! `solder submit`.

use std::path::{Path, PathBuf};
use std::{slice, thread};

use anyhow::Result;
use solder_bundle::Layout;
use solder_judge::Evidence;

use crate::build::builder::Builder;
use crate::build::bundling::{self, BundleOptions};
use crate::build::proving::{self, Refusal};
use crate::build::recipe::Recipe;
use crate::build::{Bundle, size};
use crate::commands::flags::{ShrinkArgs, TargetArgs};
use crate::config::judging_flags::JudgingFlags;
use crate::config::user_command::{UserCommand, Values};
use crate::files;
use crate::judging::helpers::choice::lacks_interactor;
use crate::judging::tester::Tester;
use crate::render::handover;
use crate::render::terminal::Terminal;
use crate::suite::Suite;
use crate::threads::join;
use crate::ui::{self, Message, Outcome, browser, launch, report};
use crate::workspace::Workspace;
use crate::workspace::problem;
use crate::workspace::target::Target;

/// Prove the bundle and judge it; if it passes, run your `submit-command`, or copy it and open the submit page
#[derive(clap::Args)]
#[command(after_help = "Example:
  solder submit a
  solder submit 1697 --force  # the problem has several right answers
  solder submit src/bin/a.rs --tolerance 1e-6")]
pub struct Args {
    #[command(flatten)]
    target: TargetArgs,
    /// Submit even if a test fails; the bundle must still compile and be proved
    #[arg(long, short)]
    force: bool,
    /// Read the tests from this folder, or from a .yml file of cargo-compete
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Remove comments and all whitespace that is not needed
    #[arg(long)]
    minify: bool,
    #[command(flatten)]
    shrink: ShrinkArgs,
    #[command(flatten)]
    judging: JudgingFlags,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (target, builder) = (args.target.resolve()?, Builder::new()?);
    if let (Some(profile), Some(site)) = (&target.profile, target.other_judge_of_url()) {
        let judge = &profile.name;
        let message = format!(
            "the bundle would be made for {judge}, but sent to the problem's page at {site}"
        );
        let remedy = match (&args.target.judge, &target.problem) {
            (Some(_), _) => {
                "leave out `--judge`, or run `bundle --copy` in place of `submit`".into()
            }
            (None, Some(problem)) => {
                let file = ui::shown(&problem.dir.join(problem::SETTINGS_FILE));
                format!("write `judge = \"{site}\"` in {file}")
            }
            (None, None) => format!("give `--judge {site}`"),
        };
        return Err(ui::failure(message, remedy));
    }
    let Some(bundle) = args.proved_bundle(&target, &builder)? else {
        report::note("nothing was submitted");
        return Ok(Outcome::SolverAtFault);
    };
    match args.judge(&bundle, &target, &builder) {
        Ok(Outcome::Success) => {}
        Ok(Outcome::SolverAtFault) if args.force => {
            report::note("a test failed, but --force submits anyway");
        }
        Ok(Outcome::SolverAtFault) => {
            report::note("nothing was submitted; --force submits in spite of a failed test");
            return Ok(Outcome::SolverAtFault);
        }
        Err(error) if ui::is_stdout_error(&error) => return Err(error),
        Err(error) if args.force || ui::is_nothing_to_judge(&error) => {
            let Message { text, remedy, .. } = Message::of(&error);
            report::warning(format!("the bundle is not tested: {text}"), remedy);
        }
        Err(error) => {
            report::note("nothing was submitted; --force submits even if the tests cannot run");
            return Err(error);
        }
    }
    hand_over(&bundle, &target)?;
    Ok(Outcome::Success)
}

impl Args {
    /// The bundle, if it is proved and the judge's build of it links. If not, this has said why.
    fn proved_bundle(&self, target: &Target, builder: &Builder) -> Result<Option<Bundle>> {
        let mut options = BundleOptions {
            shrinking: self.shrink.choice(),
            ..BundleOptions::default()
        };
        if self.minify {
            options.layout = Layout::Minified;
        }
        let bundle = bundling::bundle(target, &options)?;
        report::styled(&bundling::warnings(&bundle));
        size::check(&bundle, &options, target)?;
        let compile = |bundle| builder.compile(bundle, target, Recipe::SUBMIT);
        let (compiled, proved) = thread::scope(|scope| {
            let proved = scope.spawn(|| proving::proved(bundle.clone(), &options, target));
            (compile(bundle.clone()), join(proved))
        });
        let (build, _) = match proved? {
            Ok(proved) if proved.source == bundle.source => compiled?,
            Ok(whole) => compile(whole)?,
            Err(Refusal(messages)) => {
                report::styled(&messages);
                return Ok(None);
            }
        };
        // The tests print the warnings of a build that works.
        if build.program().is_none() {
            build.announce();
            return Ok(None);
        }
        Ok(Some(build.bundle))
    }

    fn judge(&self, bundle: &Bundle, target: &Target, builder: &Builder) -> Result<Outcome> {
        if target.runs_only_on_judge() {
            return Err(ui::nothing_to_judge("only its judge has a `main`", ""));
        }
        let problem = target.problem.as_ref();
        if problem.is_some_and(|problem| problem.settings.score.is_some()) && self.tests.is_none() {
            return Err(ui::nothing_to_judge(
                "a scored problem has no right answers",
                "`solder score` runs it on the inputs",
            ));
        }
        let tester = Tester {
            builder,
            flags: &self.judging,
            tests: self.tests.as_deref(),
            cases: &[],
            jobs: 1,
            evidence: Evidence::Short,
        };
        let build = |target: &Target, _: &[_]| match bundle.harness {
            // This bundle has no `main`, so the solver's own must run the tests.
            Some(_) => builder.build(target, Recipe::SUBMIT),
            None => Ok(builder.compile(bundle.clone(), target, Recipe::SUBMIT)?.0),
        };
        let mut terminal = Terminal::new(Evidence::Short);
        match tester.test_builds(slice::from_ref(target), &build, &mut terminal) {
            Ok(failed) => Ok(Outcome::of(failed.len())),
            Err(error) if ui::is_nothing_to_judge(&error) && self.expects_verdict(target) => {
                let Message { text, remedy, .. } = Message::of(&error);
                Err(ui::failure(text, remedy))
            }
            Err(error) => Err(error),
        }
    }

    /// The user has tests in mind, so if there are none, a folder's or a file's name is mistyped.
    fn expects_verdict(&self, target: &Target) -> bool {
        self.tests.is_some()
            || (!lacks_interactor(&self.judging, target)
                && Suite::of(target, None).has_misnamed_files())
    }
}

fn hand_over(bundle: &Bundle, target: &Target) -> Result<()> {
    if let Some(workspace) = &target.workspace {
        let file = save(bundle, target, workspace)?;
        report::status("Saved", ui::shown(&file));
        if let Some(command) = workspace.settings.submit_command() {
            report::status("Submitting", handover::describe(bundle, target, ""));
            return run_command(command, &file, target, workspace);
        }
    }
    handover::copy(bundle, target)?;
    if let Some(page) = target.submit_page().or_else(|| target.problem_page()) {
        report::status("Submit", format!("at {page}"));
        browser::open(&page);
    }
    Ok(())
}

/// Each solver has its own file, so two commands at once cannot send each other's bundles.
fn save(bundle: &Bundle, target: &Target, workspace: &Workspace) -> Result<PathBuf> {
    let mut homes = [workspace.problems_dir(), workspace.root.clone()].into_iter();
    let below_home = homes.find_map(|home| target.file.strip_prefix(home).ok());
    let name = below_home.unwrap_or(target.file.file_name().unwrap_or_default().as_ref());
    let file = workspace.state_dir().join("submit").join(name);
    let _lock = workspace.lock()?;
    fs_err::create_dir_all(file.with_file_name(""))?;
    files::replace(&file, &bundle.source)?;
    Ok(file)
}

fn run_command(
    command: &UserCommand,
    file: &Path,
    target: &Target,
    workspace: &Workspace,
) -> Result<()> {
    let url = target.problem_page();
    if url.is_none() && command.needs_url() {
        return Err(ui::failure(
            format!(
                "`submit-command` needs a URL, but {} has none",
                target.name()
            ),
            "set `url` in its problem.toml to the problem's page, or use `solder bundle --copy`",
        ));
    }
    let url = &url.unwrap_or_default();
    let mut command = workspace.command(command, &Values { file, url, line: 1 });
    launch::in_foreground(&mut command).map_err(|error| {
        let file = ui::shown(file);
        let remedy = format!("check `submit-command` in solder.toml; the bundle is kept in {file}");
        ui::failure(format!("{error:#}"), remedy)
    })
}
