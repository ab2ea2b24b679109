//! Tests the solvers of one problem: finds the cases, builds everything, and runs each solver.

use std::path::Path;
use std::thread;

use anyhow::Result;
use solder_judge::{Case, Evidence, Warden};

use super::events::{Event, Observer, Tally};
use super::rules::Judging;
use super::runner::Runner;
use super::{first_try, warden};
use crate::build::builder::{Build, Builder};
use crate::build::recipe::{Code, Recipe};
use crate::cache;
use crate::config::judging_flags::JudgingFlags;
use crate::suite::Suite;
use crate::threads::join;
use crate::ui::{self, Outcome, report};
use crate::workspace::target::Target;

pub struct Tester<'a> {
    pub builder: &'a Builder,
    pub flags: &'a JudgingFlags,
    /// The folder of tests, if it is not the target's own.
    pub tests: Option<&'a Path>,
    /// The names, folders or patterns of the cases to run. If there are none, every case runs.
    pub cases: &'a [String],
    /// How many cases run at the same time.
    pub jobs: usize,
    pub evidence: Evidence,
}

impl Tester<'_> {
    /// Returns the names of the solvers that failed. All `targets` must share one problem.
    pub fn test(
        &self,
        targets: &[Target],
        recipe: Recipe,
        observer: &mut dyn Observer,
    ) -> Result<Vec<String>> {
        let build = |target: &Target, cases: &[Case]| {
            self.builder
                .build(target, first_try::recipe_for(cases, recipe))
        };
        self.test_builds(targets, &build, observer)
    }

    /// As [`test`](Self::test), where `build` makes the build of each solver for these cases.
    pub fn test_builds(
        &self,
        targets: &[Target],
        build: &(impl Fn(&Target, &[Case]) -> Result<Build> + Sync),
        observer: &mut dyn Observer,
    ) -> Result<Vec<String>> {
        let Some(first) = targets.first() else {
            return Ok(Vec::new());
        };
        let first = &first.for_tests(self.tests);
        let suite = Suite::of(first, self.tests);
        let cases = suite.select(self.cases);
        // A package's checker takes long to compile, and a mistake in `--case` should not wait.
        let package = if cases.is_ok() {
            suite.package()?
        } else {
            None
        };
        let found = cases.as_deref().unwrap_or_default();
        // These builds end before any case runs, so that they do not disturb the times.
        let (judging, wardens, builds) = thread::scope(|scope| {
            let start = |target| scope.spawn(move || build(target, found));
            let builds: Vec<_> = targets
                .iter()
                .filter(|_| cases.is_ok() || self.cases.is_empty())
                .map(start)
                .collect();
            let judging = Judging::prepare(self.flags, first, package, self.builder, Vec::new());
            let wardens = warden::start(found, self.jobs);
            (
                judging,
                wardens,
                builds.into_iter().map(join).collect::<Vec<_>>(),
            )
        });
        let (mut judging, cases) = match (judging, cases) {
            (Ok(judging), Ok(cases)) => (judging, cases),
            (Err(error), _) | (_, Err(error)) => {
                builds.into_iter().for_each(show_compile_errors);
                return Err(error);
            }
        };
        judging.rules.evidence = self.evidence;
        let (mut wardens, mut failed) = (wardens?, Vec::new());
        for (target, build) in targets.iter().zip(builds) {
            let outcome = match report::unless_solver_at_fault(build)? {
                Some(build) => {
                    self.test_build(target, &build, &judging, &cases, &mut wardens, observer)?
                }
                None => compile_error(target, observer)?,
            };
            if outcome == Outcome::SolverAtFault {
                failed.push(target.name());
            }
        }
        Ok(failed)
    }

    fn test_build(
        &self,
        target: &Target,
        build: &Build,
        judging: &Judging,
        cases: &[Case],
        wardens: &mut [Warden],
        observer: &mut dyn Observer,
    ) -> Result<Outcome> {
        let outcome = match build.announce() {
            Some(program) => {
                let runner = Runner {
                    target,
                    builder: self.builder,
                    build,
                    program,
                    judging,
                };
                let tally = runner.run(cases, wardens, observer)?;
                conclude(target, tally, build.recipe.code, observer)?
            }
            None => compile_error(target, observer)?,
        };
        // `bundle --copy` warns about a bundle that failed. Passing only some cases does not clear
        // that.
        if outcome == Outcome::SolverAtFault || self.cases.is_empty() {
            cache::record_test(&build.bundle.source, outcome)?;
        }
        Ok(outcome)
    }
}

/// For a solver that cannot be judged, as when it has no tests yet.
fn show_compile_errors(build: Result<Build>) {
    if let Ok(Some(build)) = report::unless_solver_at_fault(build)
        && build.program().is_none()
    {
        build.announce();
    }
}

fn compile_error(target: &Target, observer: &mut dyn Observer) -> Result<Outcome> {
    observer.observe(Event::CompileError(target))?;
    Ok(Outcome::SolverAtFault)
}

fn conclude(
    target: &Target,
    tally: Tally,
    code: Code,
    observer: &mut dyn Observer,
) -> Result<Outcome> {
    if tally.not_compared == tally.total() {
        return Err(ui::nothing_to_judge(
            format!(
                "nothing was compared for {}: no case has an expected output",
                target.name()
            ),
            "put the right output for NAME.in in NAME.out",
        ));
    }
    observer.observe(Event::Finished(target, tally, code))?;
    Ok(Outcome::of(tally.failed))
}
