//! Whether to trust the reference, and how large an input it can take.

use std::time::Duration;

use anyhow::Result;
use solder_hunt::{Extent, Facts};
use solder_judge::{Ending, Limit, Objection, Referee, Run, Trial, Verdict, Warden};

use super::description;
use crate::judging::rules::Judging;
use crate::judging::warden;
use crate::suite::Suite;
use crate::ui::{self, text};

pub const TIME_FOR_SMALL_INPUT: Duration = Duration::from_millis(500);
/// Many quick cases find more than a few slow ones.
pub const SLOW: Duration = Duration::from_millis(40);

/// A brute force may be unable to run a sample, but it must not answer one wrongly.
/// `setting` is where the user can name another reference.
pub fn check_on_samples(
    trial: &Trial<'_>,
    judging: &Judging,
    suite: &Suite,
    setting: &str,
) -> Result<()> {
    let Some(reference) = trial
        .reference
        .as_ref()
        .filter(|_| trial.rules.interactor.is_none())
    else {
        return Ok(());
    };
    let mut warden = Warden::start(&warden::program()?)?;
    // An earlier reference may have written the other tests. And `--tests` may name a new folder.
    let samples = description::small_samples(suite).unwrap_or_default();
    for case in samples.iter().filter(|case| Suite::is_sample(case)) {
        let mut rules = judging.rules_for(case);
        (rules.limits, rules.limits.time) = (trial.reference_limits, TIME_FOR_SMALL_INPUT / 2);
        let Ok(judgement) = Referee::new(&mut warden, &rules).judge(reference, case) else {
            continue;
        };
        if judgement.verdict == Verdict::WrongAnswer && judgement.points.is_none() {
            let line = match &judgement.objection {
                Some(Objection::Mismatch(mismatch)) => {
                    format!(", in line {} of its output", mismatch.actual.line)
                }
                _ => String::new(),
            };
            return Err(ui::failure(
                format!(
                    "the reference gives a wrong answer on {}{line}",
                    text::safe_line(&case.name)
                ),
                format!(
                    "the reference is at fault, not the solver; fix it, or choose another with {setting}"
                ),
            ));
        }
    }
    Ok(())
}

pub fn ran_out(run: &Run) -> bool {
    matches!(
        run.ending,
        Ending::Exceeded(Limit::CpuTime | Limit::WallTime | Limit::Memory)
    ) || run.filled_stack
        || run.stderr.text.contains("capacity overflow")
}

/// The inputs that the reference can take. It gets lower each time that one is too large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ceiling {
    length: i128,
    magnitude: i128,
    /// Those of the smallest inputs.
    least_length: i128,
    least_magnitude: i128,
}

impl Ceiling {
    const SHORT: i128 = 8;
    const SMALL: i128 = 1000;

    pub fn new(facts: &Facts) -> Self {
        let tiny = (0..8).flat_map(|seed| solder_hunt::small(facts, seed, 1));
        let tiny = Vec::from_iter(tiny.map(|input| Extent::of(facts, &input)));
        Self {
            length: i128::MAX,
            magnitude: i128::MAX,
            least_length: tiny.iter().map(|it| it.length).min().unwrap_or(0),
            least_magnitude: tiny.iter().map(|it| it.magnitude).min().unwrap_or(0),
        }
    }

    pub fn allows(&self, extent: Extent) -> bool {
        extent.length <= self.length && extent.magnitude <= self.magnitude
    }

    /// Whether any brute force should take such an input.
    pub fn is_tiny(&self, extent: Extent) -> bool {
        extent.length <= self.least_length + Self::SHORT
            && extent.magnitude <= self.least_magnitude + Self::SMALL
    }

    pub fn below(mut self, extent: Extent) -> Self {
        let small = self.least_magnitude + Self::SMALL;
        if extent.magnitude > small {
            self.magnitude = (extent.magnitude.isqrt()).max(small);
        } else if extent.length > self.least_length + 2 {
            self.length = extent.length - 1 - extent.length / 8;
        } else {
            self.magnitude = extent.magnitude / 2 - 1;
        }
        self
    }
}
