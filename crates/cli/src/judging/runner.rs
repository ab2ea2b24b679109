//! Runs one compiled solver on cases.

use std::io;
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::Result;
use solder_judge::{Case, Ending, JudgeError, Judgement, Limit, Program, Referee, Rules, Warden};

use super::events::{Event, JudgedCase, Observer, Tally};
use super::rules::Judging;
use super::subtasks::Sums;
use super::{diagnosis, first_try};
use crate::build::builder::{Build, Builder};
use crate::build::locate::Panic;
use crate::build::recipe::{Code, Purpose, Recipe, has_debug_prints};
use crate::threads;
use crate::ui::{Blame, Failure, Message};
use crate::workspace::target::Target;

/// A compiled solver, and the rules that it is judged by.
pub struct Runner<'a> {
    pub target: &'a Target,
    pub builder: &'a Builder,
    pub build: &'a Build,
    pub program: Program,
    pub judging: &'a Judging,
}

/// The builds that are made when the first case needs them.
#[derive(Default)]
struct LaterBuilds {
    /// For the cases that are too large for a quick build. It has `None` if that failed.
    optimised: OnceLock<Option<Build>>,
    /// The judge's own build.
    exact: Mutex<Option<Build>>,
}

impl Runner<'_> {
    /// Runs the cases on all the wardens at once, and reports their events in order. It stops at a
    /// case that cannot be judged.
    pub fn run(
        &self,
        cases: &[Case],
        wardens: &mut [Warden],
        observer: &mut dyn Observer,
    ) -> Result<Tally> {
        let later = LaterBuilds::default();
        let (mut tally, mut sums) = (Tally::default(), Sums::new(self.judging.package.as_ref()));
        observer.observe(Event::Started(cases))?;
        threads::map_in_order(
            cases,
            wardens,
            |warden, case| self.judge(warden, case, &later),
            |case, result| -> Result<()> {
                let judged = result.map_err(|error| match error.downcast::<JudgeError>() {
                    Ok(error) => {
                        let when = format!("on case {}", case.name);
                        (self.judging).explain(error, &when, case.expected.is_some(), observer)
                    }
                    Err(other) => other,
                })?;
                tally.add(judged.judgement.verdict);
                sums.add(case, &judged.judgement);
                Ok(self.report(&judged, &self.program_of(judged.code, &later)?, observer)?)
            },
        )?;
        if let Some(subtasks) = sums.finish() {
            observer.observe(Event::Summed(&subtasks))?;
        }
        Ok(tally)
    }

    /// A case that this runner's build has run on.
    pub fn judged<'c>(&'c self, case: &'c Case, judgement: Judgement) -> JudgedCase<'c> {
        let rules = self.judging.rules_for(case);
        JudgedCase {
            target: self.target,
            bundle: &self.build.bundle,
            limits: rules.limits,
            full_points: rules.full_points,
            case,
            judgement,
            code: self.build.recipe.code,
            first_try: None,
            overflow: None,
        }
    }

    /// Reports the events of a case that `solver` has been judged on.
    pub fn report(
        &self,
        judged: &JudgedCase<'_>,
        solver: &Program,
        observer: &mut dyn Observer,
    ) -> io::Result<()> {
        observer.observe(Event::Judged(judged))?;
        if judged.judgement.verdict.is_failure() && observer.wants_details() {
            diagnosis::explain(
                judged,
                solver,
                self.builder,
                &self.judging.rules_for(judged.case),
                observer,
            )?;
        }
        Ok(())
    }

    fn judge<'c>(
        &'c self,
        warden: &mut Warden,
        case: &'c Case,
        later: &LaterBuilds,
    ) -> Result<JudgedCase<'c>> {
        let (recipe, rules) = (self.build.recipe, self.judging.rules_for(case));
        let mut judge =
            |solver: &Program, rules: &Rules| Referee::new(warden, rules).judge(solver, case);
        if recipe.is_exact() {
            return Ok(self.judged(case, judge(&self.program, &rules)?));
        }
        let counts = |judgement: &_, code| first_try::counts(judgement, code, rules.limits.memory);
        let prints = recipe.debug_prints && has_debug_prints(&self.build.bundle);
        // Once the judge's build exists, a first try is useful only for its checks or its prints.
        let optimised_helps = || prints || later.exact.lock().is_ok_and(|exact| exact.is_none());
        let (mut first_try, mut overflow) = (None, None);
        let mut wants_optimised = match recipe.code {
            Code::Quick => !first_try::is_small(case),
            code => code == Code::Optimised,
        };
        if !wants_optimised {
            let judgement = judge(&self.program, &first_try::rules(&rules, recipe.code))?;
            if counts(&judgement, recipe.code) {
                return Ok(self.judged(case, judgement));
            }
            if recipe.code == Code::Quick {
                let (_, panic) = Panic::split(&judgement.run.stderr.text, &self.build.bundle);
                overflow = panic.filter(Panic::is_overflow);
                // The judge's build would not print the rest.
                wants_optimised =
                    prints && judgement.run.ending == Ending::Exceeded(Limit::CpuTime);
            }
            first_try = Some(judgement);
        }
        if wants_optimised
            && optimised_helps()
            && let Some(program) = self.optimised_program(later)
        {
            let code = Code::Optimised;
            let judgement = judge(&program, &first_try::rules(&rules, code))?;
            if counts(&judgement, code) {
                return Ok(JudgedCase {
                    code,
                    ..self.judged(case, judgement)
                });
            }
            first_try = Some(judgement);
        }
        let judgement = judge(&self.exact_program(&later.exact)?, &rules)?;
        let mut judged = JudgedCase {
            code: Code::Release,
            first_try,
            ..self.judged(case, judgement)
        };
        judged.overflow =
            overflow.map(|panic| diagnosis::placed(panic, &judged, self.builder, &rules));
        Ok(judged)
    }

    /// The program that gave a verdict. Its build exists already.
    fn program_of(&self, code: Code, later: &LaterBuilds) -> Result<Program> {
        Ok(match code {
            Code::Release if self.build.recipe.code != code => self.exact_program(&later.exact)?,
            Code::Optimised => self
                .optimised_program(later)
                .unwrap_or(self.program.clone()),
            _ => self.program.clone(),
        })
    }

    fn optimised_program(&self, later: &LaterBuilds) -> Option<Program> {
        if self.build.recipe.code == Code::Optimised {
            return Some(self.program.clone());
        }
        let recipe = Recipe {
            code: Code::Optimised,
            purpose: Purpose::Rerun,
            ..self.build.recipe
        };
        // The solver may have been saved again since the first build.
        let is_same = |build: &Build| build.bundle.source == self.build.bundle.source;
        let build = || self.builder.build(self.target, recipe).ok().filter(is_same);
        later.optimised.get_or_init(build).as_ref()?.program()
    }

    fn exact_program(&self, exact: &Mutex<Option<Build>>) -> Result<Program> {
        let mut exact = exact.lock().unwrap_or_else(PoisonError::into_inner);
        let build = match &mut *exact {
            Some(build) => build,
            None => exact.insert(self.builder.judges_build(self.build, self.target)?),
        };
        build.program().ok_or_else(|| {
            build.announce();
            anyhow::Error::new(Failure {
                blame: Blame::Solver,
                message: Message::new(
                    "the solver does not compile with the judge's flags",
                    "`solder test --release` uses them for every case",
                ),
            })
        })
    }
}
