//! The solver, built with overflow checks, and the ways to tell whether an overflow does harm.

use anyhow::Result;
use solder_judge::{
    JudgeError, Judgement, Program, Referee, Role, Rules, Run, Trial, Tried, Verdict, Warden,
};

use super::description;
use crate::build::builder::Build;
use crate::build::locate::Panic;
use crate::build::recipe::{Code, Purpose, Recipe, Symbols};
use crate::judging::helpers::{BuiltHelper, HelperSource};
use crate::judging::runner::Runner;
use crate::judging::warden;
use crate::suite::Suite;
use crate::ui::{self, report};

pub struct Checked {
    build: Build,
    program: Program,
    rules: Rules,
}

/// Judges the solver's own build, against the reference if that has an answer.
pub struct Comparison<'a> {
    pub trial: Trial<'a>,
    pub wrapping: Wrapping,
    _reference: Option<BuiltHelper>,
}

/// What an overflow does in the reference of a [`Comparison`].
#[derive(Clone, Copy, PartialEq)]
pub enum Wrapping {
    /// For a reference that is not known to wrap. With the solver's types, it would wrap alike.
    Panics,
    /// For one that wraps on a sample. It may also wrap by mistake.
    Meant,
}

pub struct Compared {
    pub tried: Tried,
    /// Then it has no answer, and `tried` was judged without one.
    pub reference_overflowed: bool,
}

pub fn is_overflow(judgement: &Judgement) -> bool {
    judgement.verdict == Verdict::RuntimeError && tells_of_overflow(&judgement.run)
}

/// Says why no more answers are compared, or fails if the reason is an overflow.
pub fn give_up_comparing(reference_overflowed: bool, when: &str) -> Result<()> {
    if reference_overflowed {
        return Err(hidden(when));
    }
    report::note(format!(
        "the reference has no answer {when}, so no more answers are compared"
    ));
    Ok(())
}

/// The error for an overflow of the reference, after a harmless one of the solver.
pub fn hidden(when: &str) -> anyhow::Error {
    ui::failure(
        format!("the reference overflows {when}, so the solver may do so too"),
        "the solver's first overflow hides any other; write it with `wrapping_mul` and the like, \
         or give the reference wider types",
    )
}

pub fn tells_of_overflow(run: &Run) -> bool {
    run.stderr.text.contains(" with overflow")
}

impl Checked {
    /// `None` if the solver does not compile with the checks.
    pub fn build(runner: &Runner<'_>) -> Result<Option<Self>> {
        let recipe = Recipe {
            code: Code::Checked,
            symbols: Symbols::Lines,
            ..Recipe::release(Purpose::Rerun)
        };
        let (build, _) =
            (runner.builder).compile(runner.build.bundle.clone(), runner.target, recipe)?;
        let mut rules = runner.judging.rules.clone();
        // A checker is needed only if it writes the input of a later pass.
        if rules.passes == 1 {
            rules.remove_checker();
        }
        Ok(build.program().map(|program| Self {
            build,
            program,
            rules,
        }))
    }

    pub fn trial(&self, usual: &Trial<'_>) -> Trial<'_> {
        Trial {
            rules: &self.rules,
            solver: self.program.clone(),
            reference: None,
            reference_limits: usual.reference_limits,
            validator: usual.validator.clone(),
        }
    }

    pub fn panic(&self, judgement: &Judgement) -> Option<Panic> {
        Panic::split(&judgement.run.stderr.text, &self.build.bundle).1
    }

    /// Whether the same line overflows on a sample that the solver's own build gets right.
    pub fn wraps_on_a_passed_sample(
        &self,
        usual: &Trial<'_>,
        suite: &Suite,
        overflowed: &Tried,
    ) -> Result<bool> {
        let place = |judgement: &Judgement| self.panic(judgement)?.places.into_iter().next();
        let mut warden = Warden::start(&warden::program()?)?;
        for case in description::small_samples(suite).unwrap_or_default() {
            let mut judge = |solver, rules| Referee::new(&mut warden, rules).judge(solver, &case);
            let checked = judge(&self.program, &self.rules)?;
            if is_overflow(&checked)
                && place(&checked).is_some_and(|it| Some(it) == place(&overflowed.judgement))
                && judge(&usual.solver, usual.rules)?.verdict == Verdict::Accepted
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<'a> Comparison<'a> {
    pub fn usual(trial: &Trial<'a>) -> Self {
        Self {
            trial: trial.clone(),
            wrapping: Wrapping::Panics,
            _reference: None,
        }
    }

    pub fn with_reference(
        usual: &Trial<'a>,
        source: HelperSource,
        wrapping: Wrapping,
        runner: &Runner<'_>,
    ) -> Result<Self> {
        let code = match wrapping {
            Wrapping::Panics => Code::Checked,
            Wrapping::Meant => Code::Release,
        };
        let reference =
            BuiltHelper::with_code(Role::Reference, source, code, runner.target, runner.builder)?;
        Ok(Self {
            trial: Trial {
                reference: Some(reference.program.clone()),
                ..usual.clone()
            },
            wrapping,
            _reference: Some(reference),
        })
    }

    pub fn reference_overflows_on_a_sample(&self, suite: &Suite) -> Result<bool> {
        let mut warden = Warden::start(&warden::program()?)?;
        for case in description::small_samples(suite).unwrap_or_default() {
            let on_sample = self.judge(&mut warden, &fs_err::read(&case.input)?)?;
            if on_sample.reference_overflowed {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The answer of a reference that wraps proves nothing. So it is dropped, and a different
    /// answer is an error that blames neither program.
    pub fn proven(&self, tried: Tried, when: &str) -> Result<Tried> {
        match (self.wrapping, tried.judgement.verdict) {
            (Wrapping::Panics, _) => Ok(tried),
            (Wrapping::Meant, Verdict::WrongAnswer) => Err(ui::failure(
                format!("the solver and the reference disagree {when}, and both overflow"),
                "one of them is wrong; write what is meant to wrap with `wrapping_mul` and the like, \
                 so that solder can find the other overflow",
            )),
            (Wrapping::Meant, _) => Ok(Tried {
                expected: None,
                ..tried
            }),
        }
    }

    pub fn judge(&self, warden: &mut Warden, input: &[u8]) -> Result<Compared> {
        let (tried, reference_overflowed) = match self.trial.judge(warden, input) {
            Err(JudgeError::Helper(failure)) if failure.role == Role::Reference => {
                let alone = Trial {
                    reference: None,
                    ..self.trial.clone()
                };
                (alone.judge(warden, input)?, tells_of_overflow(&failure.run))
            }
            other => (other?, false),
        };
        Ok(Compared {
            tried,
            reference_overflowed,
        })
    }
}
