//! `solder stress`: its flags, and the programs that it needs.

mod session;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, thread};

use anyhow::Result;
use clap::builder::RangedI64ValueParser;
use solder_judge::{Check, Role, Sample, Trial};

use self::session::Session;
use crate::build::builder::Builder;
use crate::build::recipe::{Purpose, Recipe};
use crate::commands::flags::{self, TargetArgs};
use crate::config::judging_flags::JudgingFlags;
use crate::config::limits::TimeLimit;
use crate::config::words;
use crate::hunting::description::{self, Description};
use crate::hunting::reference;
use crate::hunting::search::{Budget, Plan};
use crate::judging::helpers::{HelperSource, choice};
use crate::judging::rules::Judging;
use crate::judging::runner::Runner;
use crate::suite::Suite;
use crate::suite::package::Package;
use crate::threads::{self, join};
use crate::ui::{self, Outcome, report};
use crate::workspace::problem::Problem;
use crate::workspace::target::Target;

/// For `--extreme` with a generator.
const FULL_SIZE_CASES: u64 = 20;

/// Look for an input on which the solver disagrees with a reference, crashes or is too slow
#[derive(clap::Args)]
#[command(after_help = "Example:
  solder stress 1697
  solder stress 1697 --extreme
  solder stress 1697 --reference bfs --duration 60s
  solder stress fast.rs --generator gen.py --reference slow.cpp --validator validator.cpp")]
pub struct Args {
    #[command(flatten)]
    target: TargetArgs,
    /// A source file (.rs, .cpp, .c, .py) or a command that gets a seed and a size, and prints an input [default: the problem's generator.rs, or inputs made from the solver's reads and constraints.txt]
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<String>,
    /// The solver whose output is known to be right: its name, a source file or a command [default: the problem's `reference`, or another of its solvers]
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<String>,
    /// A source file or a command that reads each input, and exits with 0 or 42 if it is valid [default: the problem's `validator`]
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<String>,
    /// Use no reference, and look only for crashes and exceeded limits
    #[arg(long, conflicts_with = "reference")]
    no_reference: bool,
    /// Run the largest inputs that constraints.txt allows, and look for slowness and overflow; it needs no reference
    #[arg(long, conflicts_with_all = ["reference", "size", "max_size"])]
    extreme: bool,
    /// Write the limits that solder guesses from the samples to constraints.txt, and stop
    #[arg(long, conflicts_with_all = ["extreme", "generator"])]
    save_guess: bool,
    /// Stop after this many cases [default: 1000, and more if they are quick; no limit with --duration]
    #[arg(long, value_name = "N")]
    cases: Option<NonZero<u64>>,
    /// Stop after this much time, such as 60s
    #[arg(long, value_name = "TIME")]
    duration: Option<TimeLimit>,
    /// The first case's seed [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The largest size to generate, from 1 to 100
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = size_parser())]
    max_size: u8,
    /// Generate every case with this size, from 1 to 100
    #[arg(long, value_name = "N", conflicts_with = "max_size", value_parser = size_parser())]
    size: Option<u8>,
    /// Run this many cases at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = flags::jobs())]
    jobs: Option<usize>,
    /// Save a failing case in this folder instead of the target's test folder; a package also brings its limits and its checker
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let target = args.target.resolve()?.for_tests(args.tests.as_deref());
    let suite = Suite::of(&target, args.tests.as_deref());
    if args.save_guess {
        let file = Description::of(&target, &suite)?.save_guess()?;
        ui::print(format!("{}\n", ui::shown(&file)))?;
        return Ok(Outcome::Success);
    }
    let (builder, package) = (Builder::new()?, suite.package()?);
    let generator = args.generator(&target)?;
    let description = generator
        .is_none()
        .then(|| Description::of(&target, &suite));
    let validator = HelperSource::choose(Role::Validator, args.validator.as_deref(), &target)?;
    // A brute force cannot take the largest inputs, so `--extreme` waits until it needs one.
    let (reference, spare_reference) = match args.reference(&target, package.as_ref())? {
        found if args.extreme => (None, found),
        found => (found, None),
    };
    let against = (reference.as_ref()).map_or(String::new(), |source| format!(" against {source}"));
    let sources = [
        (Role::Generator, generator),
        (Role::Validator, validator),
        (Role::Reference, reference),
    ];
    let sources = sources
        .into_iter()
        .filter_map(|(role, source)| Some((role, source?)))
        .collect();
    // A forked start is quicker, but only a plain one has the judge's time and memory.
    let purpose = if args.extreme {
        Purpose::Solver
    } else {
        Purpose::Stress
    };
    let (build, judging) = thread::scope(|scope| {
        let build = scope.spawn(|| builder.build(&target, Recipe::release(purpose)));
        let judging = Judging::prepare(&args.judging, &target, package, &builder, sources);
        (join(build), judging)
    });
    let (judging, build) = (judging?, build?);
    let Some(solver) = build.announce() else {
        return Ok(Outcome::SolverAtFault);
    };
    // Only now, because a compile error explains more than reads that cannot be followed.
    let description = description.transpose()?;

    let (rules, plan) = (&judging.rules, args.plan());
    let mut trial = Trial {
        rules,
        solver: solver.clone(),
        reference: judging.helpers.program(Role::Reference),
        reference_limits: rules.helper_limits,
        validator: judging.helpers.program(Role::Validator),
    };
    if !args.sets_helper_time(&target) {
        if args.extreme {
            trial.reference_limits.time = rules.limits.time;
        } else if description.is_some() {
            trial.reference_limits.time = reference::TIME_FOR_SMALL_INPUT;
        }
    }
    reference::check_on_samples(&trial, &judging, &suite, "--reference")?;
    report::status(
        "Stressing",
        format!("{}{against}, from seed {}", target.name(), plan.seed),
    );
    if trial.reference.is_none() && !args.extreme {
        report::note(match rules.check {
            Check::Compare(_) if rules.interactor.is_some() => {
                "there is no reference, so only the interactor judges, and no output is compared"
            }
            Check::Compare(_) => {
                "there is no reference, so only crashes, overflow and limits are checked"
            }
            Check::Checker(_) | Check::Scorer(_) => {
                "there is no reference, so the checker can find only invalid output"
            }
        });
    }
    let runner = Runner {
        target: &target,
        builder: &builder,
        build: &build,
        program: solver,
        judging: &judging,
    };
    let session = Session {
        runner,
        suite,
        trial,
        plan,
        spare_reference,
    };
    match &description {
        Some(description) if args.extreme => session.try_largest(description),
        description => session.try_random(description.as_ref()),
    }
}

impl Args {
    fn plan(&self) -> Plan {
        let cases = self
            .cases
            .map(NonZero::get)
            .or(self.extreme.then_some(FULL_SIZE_CASES));
        let size = self.size.or(self.extreme.then_some(self.max_size));
        Plan {
            seed: self.seed.unwrap_or_else(fresh_seed),
            sizes: size.map_or(1..=self.max_size, |size| size..=size),
            budget: Budget::new(cases, self.duration.map(|limit| limit.0)),
            jobs: self
                .jobs
                .unwrap_or_else(|| if self.extreme { 1 } else { threads::cores() }),
        }
    }

    /// A generator knows no shapes, so `--extreme` uses one only if it has no limits to go by.
    fn generator(&self, target: &Target) -> Result<Option<HelperSource>> {
        if self.extreme
            && self.generator.is_none()
            && description::constraints_file(target).exists()
        {
            return Ok(None);
        }
        HelperSource::choose(Role::Generator, self.generator.as_deref(), target)
    }

    fn sets_helper_time(&self, target: &Target) -> bool {
        let has_key = |problem: &Problem| problem.settings.helper_time_limit.is_some();
        self.judging.limits.helper_time_limit.is_some()
            || target.problem.as_ref().is_some_and(has_key)
    }

    fn reference(
        &self,
        target: &Target,
        package: Option<&Package>,
    ) -> Result<Option<HelperSource>> {
        let has_key = |problem: &Problem| problem.settings.reference.is_some();
        let is_named = self.reference.is_some() || target.problem.as_ref().is_some_and(has_key);
        let helpers = choice::helpers(&self.judging, target, package)?;
        // Most interactors decide alone, and would reject a brute force for its many questions.
        let is_interactive = helpers.iter().any(|helper| helper.role == Role::Interactor);
        if self.no_reference || (is_interactive && !is_named) {
            return Ok(None);
        }
        HelperSource::reference(self.reference.as_deref(), target)
    }
}

fn size_parser() -> RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(1..=100)
}

fn fresh_seed() -> u64 {
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    (now.as_micros() % 1_000_000_000) as u64
}

/// The command that the user typed, changed to run only this sample.
fn command_to_repeat(Sample { seed, size }: Sample) -> String {
    const SAMPLE_FLAGS: [&str; 5] = ["--seed", "--size", "--max-size", "--cases", "--duration"];
    let mut command = vec!["solder".to_owned()];
    let mut typed = env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = typed.next() {
        if SAMPLE_FLAGS.contains(&word.as_str()) {
            typed.next();
        } else if !word
            .split_once('=')
            .is_some_and(|(flag, _)| SAMPLE_FLAGS.contains(&flag))
        {
            command.push(words::quote(&word));
        }
    }
    if command.iter().any(|word| word == "--extreme") {
        return format!("{} --seed {seed} --cases 1", command.join(" "));
    }
    format!(
        "{} --seed {seed} --size {size} --cases 1",
        command.join(" ")
    )
}
