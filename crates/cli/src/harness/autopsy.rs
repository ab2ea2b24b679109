//! A second run of a failed case, with overflow checks and debug assertions on.

use std::path::Path;
use std::time::Duration;

use solder_judge::{Case, Check, Comparison, Ending, Limit, Referee, Report, Rules};

use super::build::{Build, Builder, Purpose};
use super::locate::Panic;
use super::warden;
use crate::target::Target;

/// All that is known about a failed case.
pub struct Autopsy<'a> {
    pub build: &'a Build,
    pub solver: &'a Path,
    pub case: &'a Case,
    pub report: &'a Report,
    /// The panic of the run itself.
    pub panic: Option<Panic>,
    /// A panic that only the second run has.
    pub hidden_panic: Option<Panic>,
}

impl<'a> Autopsy<'a> {
    pub fn new(
        target: &'a Target,
        build: &'a Build,
        case: &'a Case,
        report: &'a Report,
        rules: &Rules,
        builder: &Builder,
    ) -> Self {
        let (_, panic) = Panic::split(&report.run.stderr.text, &build.bundle);
        let asleep = report.run.ending == Ending::Exceeded(Limit::WallTime);
        let second = (!asleep)
            .then(|| run_with_checks(target, build, case, rules, builder))
            .flatten();
        let (panic, hidden_panic) = match (panic, second) {
            // The same panic again, now with the calls that led to it.
            (Some(first), Some(second)) if first.message == second.message => (Some(second), None),
            both => both,
        };
        Self {
            build,
            solver: &target.file,
            case,
            report,
            panic,
            hidden_panic,
        }
    }
}

/// The verdict stands whatever happens here, so an error only means that there is nothing to add.
fn run_with_checks(
    target: &Target,
    build: &Build,
    case: &Case,
    rules: &Rules,
    builder: &Builder,
) -> Option<Panic> {
    let (checked, _) = builder
        .compile(build.bundle.clone(), target, Purpose::Diagnose)
        .ok()?;
    // The checks take time, and a backtrace takes memory too.
    let mut rules = rules.clone();
    rules.limits.time += Duration::from_secs(1);
    rules.limits.memory += 128 << 20;
    rules.check = Check::Compare(match rules.check {
        Check::Compare(comparison) => comparison,
        Check::Checker(_) => Comparison::default(),
    });
    let solver = checked.program()?.env("RUST_BACKTRACE", "1");
    let report = Referee::start(&warden().ok()?, &rules)
        .ok()?
        .judge(&solver, case)
        .ok()?;
    Panic::split(&report.run.stderr.text, &checked.bundle).1
}
