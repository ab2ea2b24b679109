//! Looks for a generated input that a solver fails on, and then for a smaller one.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Excerpt, Program, Referee, Report, Role, Rules, text};

/// Sizes climb from 1 to the largest over this many cases, and start again.
const ROUND: u64 = 1000;
const SHRINK_CASES: u64 = 400;
const SHRINK_TIME: Duration = Duration::from_secs(5);

/// A stress run.
#[derive(Clone, Debug)]
pub struct Stress<'a> {
    /// A program that calls [`serve_as_warden`](crate::serve_as_warden).
    pub warden: &'a Program,
    pub rules: &'a Rules,
    /// Gets a [`Sample`]'s seed and size as two more arguments, and prints an input.
    pub generator: Program,
    pub solver: Program,
    /// Without one, only a crash, a limit, a checker or an interactor can fail the solver.
    pub reference: Option<Program>,
    /// The first case's seed. Each case has the next.
    pub seed: u64,
    /// From the first case's size to the largest.
    pub sizes: std::ops::RangeInclusive<u8>,
    pub cases: u64,
    pub duration: Option<Duration>,
    pub jobs: usize,
}

/// The arguments that make the generator print one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    pub seed: u64,
    pub size: u8,
}

/// An input that the solver fails on.
#[derive(Clone, Debug)]
pub struct Finding {
    pub sample: Sample,
    pub input: Vec<u8>,
    /// The reference's output.
    pub expected: Option<Vec<u8>>,
    pub report: Report,
}

/// News from a stress run.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Passed(Sample),
    /// A case failed, and the search for a smaller one starts.
    Shrinking,
}

/// What a case has to beat to be of interest.
#[derive(Clone, Copy)]
enum Goal {
    Any,
    ShorterThan(usize),
}

impl Stress<'_> {
    /// The result depends on the seed and not on `jobs`, unless time runs out.
    pub fn run(&self, progress: impl Fn(Progress) + Sync) -> Result<Option<Finding>, Error> {
        let jobs = self.cases.min(self.jobs.max(1) as u64);
        let mut referees = (0..jobs)
            .map(|_| Referee::start(self.warden, self.rules))
            .collect::<Result<Vec<_>, _>>()?;
        let deadline = self
            .duration
            .and_then(|duration| Instant::now().checked_add(duration));
        let (smallest, round) = (*self.sizes.start(), self.cases.min(ROUND));
        let first = first_in_parallel(&mut referees, 0..self.cases, deadline, |referee, index| {
            let size = climb(smallest, *self.sizes.end(), index % round, round);
            let sample = Sample {
                seed: self.seed.wrapping_add(index),
                size,
            };
            let finding = self.try_sample(referee, sample, Goal::Any)?;
            if finding.is_none() {
                progress(Progress::Passed(sample));
            }
            Ok(finding)
        })?;
        match first {
            Some((_, finding)) if self.cases > 1 => {
                progress(Progress::Shrinking);
                self.shrink(&mut referees, finding).map(Some)
            }
            first => Ok(first.map(|(_, finding)| finding)),
        }
    }

    /// Tries new seeds at sizes up to the finding's. Only the generator knows what input is valid,
    /// so an input is never edited.
    fn shrink(&self, referees: &mut [Referee<'_>], mut best: Finding) -> Result<Finding, Error> {
        let deadline = Some(Instant::now() + SHRINK_TIME);
        let (first, mut next) = (best.sample, 0);
        loop {
            let goal = Goal::ShorterThan(best.input.len());
            let smaller =
                first_in_parallel(referees, next..SHRINK_CASES, deadline, |referee, index| {
                    let size = climb(*self.sizes.start(), first.size, index, SHRINK_CASES);
                    self.try_sample(
                        referee,
                        Sample {
                            seed: first.seed.wrapping_add(1 + index),
                            size,
                        },
                        goal,
                    )
                })?;
            let Some((index, finding)) = smaller else {
                return Ok(best);
            };
            (next, best) = (index + 1, finding);
        }
    }

    fn try_sample(
        &self,
        referee: &mut Referee<'_>,
        sample: Sample,
        goal: Goal,
    ) -> Result<Option<Finding>, Error> {
        let mut result = self.judge_sample(referee, sample, goal);
        if let Err(Error::Helper(failure)) = &mut result {
            failure.sample = Some(sample);
            if failure.role != Role::Generator {
                failure.input = Excerpt::head(&referee.runner.scratch("input")).ok();
            }
        }
        result
    }

    fn judge_sample(
        &self,
        referee: &mut Referee<'_>,
        sample: Sample,
        goal: Goal,
    ) -> Result<Option<Finding>, Error> {
        let (input_path, answer_path) = (
            referee.runner.scratch("input"),
            referee.runner.scratch("answer"),
        );
        let mut consult = |role: Role, program, stdin, stdout| {
            let run = referee
                .runner
                .run(program, self.rules.helper_limits, stdin, stdout)?;
            if run.ending.is_success() {
                Ok(())
            } else {
                Err(role.blame(run, None))
            }
        };
        let arguments = [sample.seed.to_string(), sample.size.to_string()];
        consult(
            Role::Generator,
            self.generator.clone().args(arguments),
            None,
            &input_path,
        )?;
        // The solver gets what it would get from a saved case.
        let printed = fs_err::read(&input_path)?;
        let input = text::tidy(&printed, self.rules.blanks());
        if matches!(goal, Goal::ShorterThan(length) if input.len() >= length) {
            return Ok(None);
        }
        if *input != *printed {
            fs_err::write(&input_path, &input)?;
        }
        let reference = self
            .reference
            .as_ref()
            .filter(|_| self.rules.interactor.is_none());
        if let Some(reference) = reference {
            consult(
                Role::Reference,
                reference.clone(),
                Some(&input_path),
                &answer_path,
            )?;
        }
        let answer = reference.map(|_| answer_path.clone());
        let report = referee.judge_files(&self.solver, input_path.clone(), answer.clone())?;
        if !report.verdict.is_failure() {
            return Ok(None);
        }
        let expected = answer.map(fs_err::read).transpose()?;
        Ok(Some(Finding {
            sample,
            input: input.into_owned(),
            expected,
            report,
        }))
    }
}

/// The size for one `step` of `steps`. It stays small for long, as most bugs show on small inputs.
fn climb(smallest: u8, largest: u8, step: u64, steps: u64) -> u8 {
    let sizes = u64::from(largest.saturating_sub(smallest)) + 1;
    let last = (steps - 1).max(1);
    smallest + (sizes * step * step / (last * last)).min(sizes - 1) as u8
}

/// The lowest index for which `attempt` finds something or fails. Each referee gets a thread.
fn first_in_parallel(
    referees: &mut [Referee<'_>],
    indices: std::ops::Range<u64>,
    deadline: Option<Instant>,
    attempt: impl Fn(&mut Referee<'_>, u64) -> Result<Option<Finding>, Error> + Sync,
) -> Result<Option<(u64, Finding)>, Error> {
    let (next, end) = (AtomicU64::new(indices.start), AtomicU64::new(indices.end));
    let work = |referee: &mut Referee<'_>| {
        while deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                break;
            }
            if let Some(result) = attempt(referee, index).transpose() {
                end.fetch_min(index, Ordering::Relaxed);
                return Some((index, result));
            }
        }
        None
    };
    let first = thread::scope(|scope| {
        let workers: Vec<_> = referees
            .iter_mut()
            .map(|referee| scope.spawn(|| work(referee)))
            .collect();
        let results = workers.into_iter().filter_map(|worker| {
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        results.min_by_key(|(index, _)| *index)
    });
    first
        .map(|(index, result)| Ok((index, result?)))
        .transpose()
}
