//! Tries random inputs, from small to large, until one fails.

use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use solder_hunt::Extent;
use solder_judge::{
    Excerpt, HelperFailure, JudgeError, Judgement, Program, Role, Sample, Trial, Tried, Warden,
};

use super::description::Limits;
use super::reference::{self, Ceiling};
use crate::judging::warden;
use crate::threads;

/// Sizes climb from the smallest to the largest over this many cases, and start again.
const ROUND: u64 = 1000;

#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    /// It gets a seed and a size as two more arguments, and prints an input.
    Generator(&'a Program),
    Layout(&'a Limits),
}

#[derive(Clone)]
pub struct Plan {
    /// The first case's seed. Each later case adds one to it.
    pub seed: u64,
    pub sizes: RangeInclusive<u8>,
    pub budget: Budget,
    pub jobs: usize,
}

/// The first `least` cases always run. Up to `most` do, until `time` is over.
#[derive(Clone, Copy)]
pub struct Budget {
    least: u64,
    most: u64,
    time: Duration,
}

pub struct Search<'a> {
    pub trial: &'a Trial<'a>,
    pub inputs: Inputs<'a>,
    pub plan: Plan,
    pub is_wanted: fn(&Judgement) -> bool,
}

pub struct Finding {
    pub sample: Sample,
    pub tried: Tried,
}

#[derive(Clone, Copy)]
pub enum Progress {
    Passed,
    Reduced { bytes: usize },
}

/// About the cases that passed.
#[derive(Default)]
pub struct Worst {
    pub cases: usize,
    pub slowest: Option<(Duration, Sample)>,
}

/// What became of one case.
enum Step {
    Tried(Box<Tried>),
    Skipped,
    /// The reference needs a generator's size to be at most this.
    LowerSize(u8),
    LowerCeiling(Ceiling),
}

impl<'a> Inputs<'a> {
    pub fn limits(self) -> Option<&'a Limits> {
        match self {
            Self::Generator(_) => None,
            Self::Layout(limits) => Some(limits),
        }
    }
}

impl Budget {
    pub fn new(cases: Option<u64>, duration: Option<Duration>) -> Self {
        let (least, most, time) = match (cases, duration) {
            (None, None) => (ROUND, 10 * ROUND, Duration::from_secs(3)),
            (Some(cases), None) => (cases, cases, Duration::ZERO),
            (cases, Some(time)) => (1, cases.unwrap_or(u64::MAX), time),
        };
        Self { least, most, time }
    }

    /// `u64::MAX` if the clock decides.
    pub fn known_cases(&self) -> u64 {
        if self.least == self.most {
            self.most
        } else {
            u64::MAX
        }
    }
}

impl Plan {
    /// For search number `at`, when several guesses share this plan.
    pub fn share(&self, at: usize, searches: usize) -> Self {
        let (Budget { least, most, time }, searches) = (self.budget, searches as u64);
        let most = most.div_ceil(searches);
        let least = least.min(most);
        // One case is a repeat, and may have come from any of the guesses.
        let skipped = if most == 1 {
            0
        } else {
            at as u64 * most.min(1 << 30)
        };
        Self {
            seed: self.seed.wrapping_add(skipped),
            budget: Budget {
                least,
                most,
                time: time / searches as u32,
            },
            ..self.clone()
        }
    }

    /// For the second search, with overflow checks.
    pub fn brief(&self) -> Self {
        let budget = Budget::new(
            Some(self.budget.most.min(300)),
            Some(Duration::from_secs(3)),
        );
        Self {
            budget,
            ..self.clone()
        }
    }

    /// The size grows slowly at first, because most bugs appear on small inputs.
    fn sample(&self, index: u64) -> Sample {
        let round = self.budget.most.min(ROUND);
        let (step, last) = (index % round, (round - 1).max(1));
        let sizes = self.sizes.len() as u64;
        Sample {
            seed: self.seed.wrapping_add(index),
            size: self.sizes.start() + (sizes * step * step / (last * last)).min(sizes - 1) as u8,
        }
    }
}

pub fn with_arguments(generator: &Program, sample: Sample) -> Program {
    (generator.clone()).args([sample.seed.to_string(), sample.size.to_string()])
}

impl Search<'_> {
    /// The result depends on the seed and not on the number of jobs, unless time runs out.
    pub fn run(
        &self,
        worst: &mut Worst,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Option<Finding>> {
        let (mut plan, program) = (self.plan.clone(), warden::program()?);
        let Budget { least, most, time } = plan.budget;
        let wardens = (0..most.min(plan.jobs.max(1) as u64)).map(|_| Warden::start(&program));
        let mut wardens = wardens.collect::<Result<Vec<_>, _>>()?;
        let mut ceiling = self
            .inputs
            .limits()
            .map(|limits| Ceiling::new(&limits.facts));
        let (started, worst, mut next) = (Instant::now(), Mutex::new(worst), 0);
        let goes_on = |index| index < least || (index < most && started.elapsed() < time);
        loop {
            let attempt = |warden: &mut Warden, index| {
                let sample = plan.sample(index);
                match self.step(warden, sample, ceiling) {
                    Ok(Step::Skipped) => None,
                    Ok(Step::Tried(tried)) if !(self.is_wanted)(&tried.judgement) => {
                        let mut worst = worst.lock().unwrap_or_else(PoisonError::into_inner);
                        worst.add(tried.judgement.run.usage.cpu, sample);
                        progress(Progress::Passed);
                        None
                    }
                    other => Some((sample, other)),
                }
            };
            let Some((index, (sample, step))) =
                threads::first_in_parallel(&mut wardens, next, goes_on, attempt)
            else {
                return Ok(None);
            };
            match step? {
                Step::Tried(tried) => {
                    return Ok(Some(Finding {
                        sample,
                        tried: *tried,
                    }));
                }
                Step::LowerSize(size) => plan.sizes = *plan.sizes.start()..=size,
                Step::LowerCeiling(lower) => ceiling = Some(lower),
                Step::Skipped => {}
            }
            next = index + 1;
        }
    }

    fn step(
        &self,
        warden: &mut Warden,
        sample: Sample,
        ceiling: Option<Ceiling>,
    ) -> Result<Step, JudgeError> {
        let mut input = Vec::new();
        let mut step = match (self.inputs, ceiling) {
            (Inputs::Generator(generator), _) => {
                self.try_printed(warden, generator, sample, &mut input)
            }
            (Inputs::Layout(limits), Some(ceiling)) => {
                self.try_made(warden, limits, ceiling, sample, &mut input)
            }
            (Inputs::Layout(_), None) => Ok(Step::Skipped),
        };
        if let Some(failure) = step.as_mut().err().and_then(JudgeError::helper_failure_mut) {
            let (text, omitted) = (String::from_utf8_lossy(&input).into(), 0);
            (failure.sample, failure.input) = (Some(sample), Some(Excerpt { text, omitted }));
        }
        step
    }

    fn try_printed(
        &self,
        warden: &mut Warden,
        generator: &Program,
        sample: Sample,
        input: &mut Vec<u8>,
    ) -> Result<Step, JudgeError> {
        let generated;
        (*input, generated) = self
            .trial
            .generate(warden, with_arguments(generator, sample))?;
        if let Some(validator) = self.trial.objection(warden, input)? {
            return Err(JudgeError::InvalidInput {
                failure: HelperFailure::new(Role::Generator, generated, None),
                validator: validator.into(),
            });
        }
        let smallest = *self.plan.sizes.start();
        match self.trial.judge(warden, input) {
            Err(JudgeError::Helper(it))
                if it.role == Role::Reference
                    && reference::ran_out(&it.run)
                    && sample.size > smallest =>
            {
                Ok(Step::LowerSize(smallest + (sample.size - smallest) / 2))
            }
            other => Ok(Step::Tried(other?.into())),
        }
    }

    fn try_made(
        &self,
        warden: &mut Warden,
        limits: &Limits,
        ceiling: Ceiling,
        sample: Sample,
        input: &mut Vec<u8>,
    ) -> Result<Step, JudgeError> {
        let Ok(made) = solder_hunt::small(&limits.facts, sample.seed, sample.size) else {
            return Ok(Step::Skipped);
        };
        let extent = Extent::of(&limits.facts, &made);
        *input = made.text(&limits.facts.layout).into();
        if !ceiling.allows(extent) || self.trial.objection(warden, input)?.is_some() {
            return Ok(Step::Skipped);
        }
        let (lower, is_tiny) = (
            Step::LowerCeiling(ceiling.below(extent)),
            ceiling.is_tiny(extent),
        );
        match self.trial.judge(warden, input) {
            Err(JudgeError::Helper(failure)) if failure.role == Role::Reference => {
                if reference::ran_out(&failure.run) {
                    Ok(lower)
                } else if limits.is_guess() {
                    Ok(Step::Skipped)
                } else if is_tiny {
                    Err(JudgeError::Helper(failure))
                } else {
                    // Such as at `assert!(n <= 20)`.
                    Ok(lower)
                }
            }
            Ok(tried)
                if tried.reference_time > reference::SLOW
                    && !is_tiny
                    && !(self.is_wanted)(&tried.judgement) =>
            {
                Ok(lower)
            }
            other => Ok(Step::Tried(other?.into())),
        }
    }
}

impl Worst {
    fn add(&mut self, time: Duration, sample: Sample) {
        self.cases += 1;
        if self.slowest.is_none_or(|(longest, _)| time > longest) {
            self.slowest = Some((time, sample));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Budget, Plan};

    #[test]
    fn sizes_grow_from_the_smallest_to_the_largest() {
        let budget = Budget::new(Some(30), None);
        let plan = Plan {
            seed: 1,
            sizes: 1..=100,
            budget,
            jobs: 1,
        };
        let sizes = Vec::from_iter((0..30).map(|index| plan.sample(index).size));
        assert!(sizes.is_sorted() && (sizes[0], sizes[29]) == (1, 100));
    }
}
