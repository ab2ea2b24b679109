//! The solver, built with overflow checks.

use anyhow::Result;
use solder_judge::{
    JudgeError, Judgement, Program, Referee, Role, Rules, Trial, Tried, Verdict, Warden,
};

use super::description;
use crate::build::builder::Build;
use crate::build::locate::Panic;
use crate::build::recipe::{Code, Purpose, Recipe, Symbols};
use crate::judging::runner::Runner;
use crate::judging::warden;
use crate::suite::Suite;

pub struct Checked {
    build: Build,
    program: Program,
    rules: Rules,
}

pub fn is_overflow(judgement: &Judgement) -> bool {
    judgement.verdict == Verdict::RuntimeError
        && judgement.run.stderr.text.contains(" with overflow")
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

    pub fn is_at_same_place(&self, overflow: &Judgement, other: &Tried) -> bool {
        let place = |judgement: &Judgement| self.panic(judgement)?.places.into_iter().next();
        place(overflow) == place(&other.judgement)
    }

    /// Whether the same line overflows on a sample that the solver's own build gets right.
    pub fn wraps_on_a_passed_sample(
        &self,
        usual: &Trial<'_>,
        suite: &Suite,
        overflowed: &Tried,
    ) -> Result<bool> {
        let mut warden = Warden::start(&warden::program()?)?;
        for case in description::small_samples(suite).unwrap_or_default() {
            let mut judge = |solver, rules| Referee::new(&mut warden, rules).judge(solver, &case);
            let checked = judge(&self.program, &self.rules)?;
            if is_overflow(&checked)
                && self.is_at_same_place(&checked, overflowed)
                && judge(&usual.solver, usual.rules)?.verdict == Verdict::Accepted
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Judges the solver's own build, against the reference if that has an answer.
pub fn judge_unchecked(trial: &Trial<'_>, input: &[u8]) -> Result<Tried> {
    let warden = &mut Warden::start(&warden::program()?)?;
    Ok(match trial.judge(warden, input) {
        Err(JudgeError::Helper(failure)) if failure.role == Role::Reference => Trial {
            reference: None,
            ..trial.clone()
        }
        .judge(warden, input)?,
        other => other?,
    })
}
