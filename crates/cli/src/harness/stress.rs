//! `solder stress`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Instant, SystemTime, UNIX_EPOCH};
use std::{env, thread};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use solder_judge::{Error, Progress, Role, Sample, Stress};

use super::autopsy::Autopsy;
use super::build::{Builder, Purpose};
use super::helpers::Origin;
use super::judging::JudgingArgs;
use super::show::{self, GREEN};
use super::suite::Suite;
use super::{join, print, warden};
use crate::limits::TimeLimit;
use crate::target::{Target, TargetArgs};
use crate::{Outcome, report, text};

const DEFAULT_CASES: u64 = 1000;

/// Look for an input on which the solver disagrees with a reference, crashes or is too slow
#[derive(clap::Args)]
#[command(after_help = "Example:
  solder stress 1697
  solder stress 1697 --reference bfs --duration 60s
  solder stress fast.rs --generator 'python3 gen.py' --reference slow.rs")]
pub struct Args {
    #[command(flatten)]
    target: TargetArgs,
    /// A .rs file or a command that gets a seed and a size, and prints an input [default: the problem's generator.rs]
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<String>,
    /// The solver to trust: its name, a .rs file or a command [default: the problem's `reference`]
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<String>,
    /// Compare with nothing, and look only for crashes and broken limits
    #[arg(long, conflicts_with = "reference")]
    no_reference: bool,
    /// Stop after this many cases [default: 1000, or no limit with --duration]
    #[arg(long, value_name = "N")]
    cases: Option<NonZero<u64>>,
    /// Stop after this long, such as 60s
    #[arg(long, value_name = "TIME")]
    duration: Option<TimeLimit>,
    /// The first case's seed [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Let the size grow only this far, out of 100, to spare a slow reference
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u8).range(1..=100))]
    max_size: u8,
    /// Make every case this size
    #[arg(long, value_name = "N", conflicts_with = "max_size", value_parser = clap::value_parser!(u8).range(1..=100))]
    size: Option<u8>,
    /// Run this many cases at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Save a failing case in this folder instead of the target's own
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingArgs,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (target, builder) = (args.target.resolve()?, Builder::new()?);
    let mut origins = vec![(Role::Generator, args.generator(&target)?)];
    origins.extend(
        args.reference(&target)?
            .map(|origin| (Role::Reference, origin)),
    );
    let (build, judging) = thread::scope(|scope| {
        let build = scope.spawn(|| builder.build(&target, Purpose::Submit));
        let judging = args.judging.prepare(&target, &builder, origins);
        (join(build), judging)
    });
    let (judging, build) = (judging?, build?);
    let Some(solver) = build.announce() else {
        return Ok(Outcome::SolverAtFault);
    };

    let unlimited = args.duration.map(|_| u64::MAX);
    let stress = Stress {
        warden: &warden()?,
        rules: &judging.rules,
        generator: judging
            .helpers
            .program(Role::Generator)
            .expect("it was among the origins"),
        solver,
        reference: judging.helpers.program(Role::Reference),
        seed: args.seed.unwrap_or_else(fresh_seed),
        sizes: args.size.map_or(1..=args.max_size, |size| size..=size),
        cases: args
            .cases
            .map(NonZero::get)
            .or(unlimited)
            .unwrap_or(DEFAULT_CASES),
        duration: args.duration.map(|limit| limit.0),
        jobs: args.jobs.map_or_else(
            || thread::available_parallelism().map_or(1, NonZero::get),
            usize::from,
        ),
    };
    report::status(
        "Stressing",
        format!("{} from seed {}", target.name(), stress.seed),
    );
    if stress.reference.is_none() && judging.rules.interactor.is_none() {
        report::note("there is no reference, so only crashes and broken limits can be found");
    }

    let (bar, started) = (progress_bar(stress.cases), Instant::now());
    let result = stress.run(|progress| match progress {
        Progress::Passed(_) => bar.inc(1),
        Progress::Shrinking => bar.set_message("one failed; looking for a smaller input"),
    });
    bar.finish_and_clear();
    let finding = result.map_err(|error| {
        let sample = if let Error::Helper(failure) = &error {
            failure.sample
        } else {
            None
        };
        let occasion = sample.map(|sample| format!("in `{}`", repeating(sample)));
        judging.explain(error, &occasion.unwrap_or_default())
    })?;
    let Some(finding) = finding else {
        let (cases, seconds) = (
            text::grouped(bar.position() as usize),
            started.elapsed().as_secs_f64(),
        );
        print(&format!(
            "{GREEN}no failure{GREEN:#} in {cases} cases ({seconds:.1} s)\n"
        ))?;
        return Ok(Outcome::Success);
    };

    let case = Suite::of(&target, args.tests.as_deref())
        .save(&finding.input, finding.expected.as_deref())?;
    print(&show::verdict_line(&case.name, 0, &finding.report))?;
    let autopsy = Autopsy::new(
        &target,
        &build,
        &case,
        &finding.report,
        &judging.rules,
        &builder,
    );
    print(&show::failure(&autopsy, &judging.rules.limits))?;
    let (path, command) = (
        report::shown(&case.input),
        text::safe_line(&repeating(finding.sample)),
    );
    print(&format!("saved as {path}\nrepeat with: {command}\n"))?;
    Ok(Outcome::SolverAtFault)
}

impl Args {
    fn generator(&self, target: &Target) -> Result<Origin> {
        let (flag, problem) = (self.generator.as_deref(), target.problem.as_ref());
        Origin::choose(Role::Generator, flag, problem, |p| &p.settings.generator)?.ok_or_else(|| {
            report::failure(
                format!("{} has no generator", target.name()),
                "write generator.rs in the problem's folder, or pass --generator; it gets a seed and a size from 1 to 100, and prints an input",
            )
        })
    }

    fn reference(&self, target: &Target) -> Result<Option<Origin>> {
        let problem = target.problem.as_ref();
        if let Some(typed) = &self.reference {
            let is_name = typed.chars().all(|c| c.is_alphanumeric() || c == '_');
            return match problem.filter(|_| is_name && !PathBuf::from(typed).is_file()) {
                Some(problem) => problem.solver_file(Some(typed)).map(Origin::Rust),
                None => Origin::of_flag(Role::Reference, typed),
            }
            .map(Some);
        }
        let Some((problem, key)) = problem.and_then(|p| Some((p, p.settings.reference.as_ref()?)))
        else {
            return Ok(None);
        };
        // The reference itself is held against the default solver.
        let candidates = [problem.solver_file_of_key(key)?, problem.solver_file(None)?];
        let other = candidates.into_iter().find(|file| *file != target.file);
        Ok(other.filter(|_| !self.no_reference).map(Origin::Rust))
    }
}

fn fresh_seed() -> u64 {
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    (now.as_micros() % 1_000_000_000) as u64
}

fn progress_bar(cases: u64) -> ProgressBar {
    let template = match cases {
        u64::MAX => "{spinner} {human_pos} cases in {elapsed} {msg}",
        _ => "[{bar:30}] {human_pos}/{human_len} cases in {elapsed} {msg}",
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(cases).with_style(style.progress_chars("=> "))
}

/// This very command, changed to run one sample alone.
fn repeating(Sample { seed, size }: Sample) -> String {
    const CHOOSE_SAMPLES: [&str; 5] = ["--seed", "--size", "--max-size", "--cases", "--duration"];
    let mut words = vec!["solder".to_owned()];
    let mut typed = env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = typed.next() {
        if CHOOSE_SAMPLES.contains(&word.as_str()) {
            typed.next();
        } else if !word
            .split_once('=')
            .is_some_and(|(flag, _)| CHOOSE_SAMPLES.contains(&flag))
        {
            words.push(shlex::try_quote(&word).map_or(word.clone(), Into::into));
        }
    }
    format!("{} --seed {seed} --size {size} --cases 1", words.join(" "))
}
