//! Runs the solver for `solder_hunt`'s reducers.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use solder_hunt::{Attempt, Boldness, Choice, Facts, Generated, reduce_choices, steer};
use solder_judge::{DelayedInterrupt, Program, Sample, Trial, Tried, Verdict, Warden};

use super::search::{Finding, Inputs, Progress, Search, with_arguments};
use crate::files;
use crate::judging::warden;

const TIME: Duration = Duration::from_secs(20);
/// A text that is not valid can make the solver or the reference run until its limit.
const SCOUTING_TIME: Duration = Duration::from_secs(2);
/// How many of a generator's inputs show the facts that it keeps to.
const EXAMPLES: u8 = 30;
/// For a generator whose choices cannot be seen.
const MORE_SEEDS: u64 = 400;
/// If a larger input is too slow, its size is the cause. A reduced one would only just fail.
const SMALL_BYTES: usize = 2000;

/// The file through which `kit::random` takes and gives its choices.
const CHOICES_VARIABLE: &str = "SOLDER_CHOICES";

struct Reduction<'a> {
    search: &'a Search<'a>,
    warden: Warden,
    best: Finding,
    deadline: Instant,
    interrupt: &'a DelayedInterrupt,
    progress: &'a dyn Fn(Progress),
}

/// Looks for a failing text that the generator can be steered to. Nothing that it finds is kept.
struct Scout<'r, 'a> {
    reduction: &'r mut Reduction<'a>,
    smallest: Option<Vec<u8>>,
    deadline: Instant,
}

/// `solver` is the solver's source file.
pub fn reduce(
    search: &Search<'_>,
    solver: &Path,
    finding: Finding,
    interrupt: &DelayedInterrupt,
    progress: &dyn Fn(Progress),
) -> Result<Finding> {
    let (sample, bytes) = (finding.sample, finding.tried.input.len());
    let verdict = finding.tried.judgement.verdict;
    if bytes > SMALL_BYTES && matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
        return Ok(finding);
    }
    progress(Progress::Reduced { bytes });
    let mut reduction = Reduction {
        search,
        warden: Warden::start(&warden::program()?)?,
        best: finding,
        deadline: Instant::now() + TIME,
        interrupt,
        progress,
    };
    match search.inputs {
        Inputs::Layout(limits) => {
            if let Ok(failing) = solder_hunt::small(&limits.facts, sample.seed, sample.size) {
                solder_hunt::reduce_input(&limits.facts, failing, sample.size, &mut reduction);
            }
        }
        Inputs::Generator(generator) => {
            let mut warden = Warden::start(&warden::program()?)?;
            let mut generate = |values: &[u64], offset: u64| {
                let seed = sample.seed.wrapping_add(offset);
                let generator = with_arguments(generator, Sample { seed, ..sample });
                replay(search.trial, &mut warden, generator, values)
            };
            match generate(&[], 0).filter(|failing| !failing.choices.is_empty()) {
                Some(failing) => {
                    let mut best = reduce_choices(failing, &mut generate, &mut reduction);
                    let goal = reduction.smaller_text(generator, solver);
                    while let Some(nearer) = (goal.as_ref())
                        .and_then(|goal| steer(&best, goal, &mut generate, &mut reduction))
                    {
                        best = reduce_choices(nearer, &mut generate, &mut reduction);
                    }
                }
                None => reduction.try_more_seeds(generator),
            }
        }
    }
    Ok(reduction.best)
}

/// `None` if the generator fails on these values, or does not use a `kit::random` that takes them.
fn replay(
    trial: &Trial<'_>,
    warden: &mut Warden,
    generator: Program,
    values: &[u64],
) -> Option<Generated> {
    let file = warden.scratch("choices");
    let _ = fs_err::remove_file(&file);
    fs_err::write(
        &file,
        String::from_iter(values.iter().map(|it| format!("{it}\n"))),
    )
    .ok()?;
    let (input, _) = trial
        .generate(warden, generator.env(CHOICES_VARIABLE, &file))
        .ok()?;
    let choice = |line: &str| {
        let (value, most) = line.split_once(' ')?;
        Some(Choice {
            value: value.parse().ok()?,
            most: most.parse().ok()?,
        })
    };
    let choices = fs_err::read_to_string(file)
        .ok()?
        .lines()
        .map(choice)
        .collect::<Option<_>>()?;
    Some(Generated { input, choices })
}

impl Reduction<'_> {
    /// Some small inputs of the generator, and last the failing one.
    fn examples(&mut self, generator: &Program) -> Option<Vec<String>> {
        let (trial, Sample { seed, size }) = (self.search.trial, self.best.sample);
        let as_example = |input: Vec<u8>| {
            let text = String::from_utf8(input).ok();
            text.filter(|text| text.len() <= SMALL_BYTES)
        };
        let failing = as_example(self.best.tried.input.clone())?;
        let others = (1..=EXAMPLES).filter_map(|number| {
            let sample = Sample {
                seed: seed.wrapping_add(number.into()),
                size: number.min(size),
            };
            let generated = trial.generate(&mut self.warden, with_arguments(generator, sample));
            as_example(generated.ok()?.0)
        });
        Some(others.chain([failing]).collect())
    }

    /// Reduces the text of the best input, within the facts that the examples share.
    fn smaller_text(&mut self, generator: &Program, solver: &Path) -> Option<Vec<u8>> {
        let (examples, size) = (self.examples(generator)?, self.best.sample.size);
        let texts = Vec::from_iter(examples.iter().map(String::as_str));
        let (layout, mut inputs) = solder_hunt::learn(&files::read(solver).ok()?, &texts).ok()?;
        let guessed = solder_hunt::guess(&layout, &inputs, Boldness::Careful);
        let (facts, failing) = (Facts::parse(&layout, &guessed).ok()?, inputs.pop()?);
        let mut scout = Scout {
            reduction: self,
            smallest: None,
            deadline: Instant::now() + SCOUTING_TIME,
        };
        solder_hunt::reduce_input(&facts, failing, size, &mut scout);
        scout.smallest
    }

    /// Another verdict would be another bug. An input that a helper fails on is passed over.
    fn same_failure(&mut self, input: &[u8]) -> Option<Tried> {
        let trial = self.search.trial;
        if !matches!(trial.objection(&mut self.warden, input), Ok(None)) {
            return None;
        }
        trial.judge(&mut self.warden, input).ok().filter(|tried| {
            (self.search.is_wanted)(&tried.judgement)
                && tried.judgement.verdict == self.best.tried.judgement.verdict
        })
    }

    fn try_more_seeds(&mut self, generator: &Program) {
        let (plan, first) = (&self.search.plan, self.best.sample);
        let smallest = *plan.sizes.start();
        // One case is the repeat of an input that was chosen in this way.
        let seeds = if plan.budget.known_cases() == 1 {
            0
        } else {
            MORE_SEEDS
        };
        for index in 0..seeds {
            if self.is_over() {
                break;
            }
            let sample = Sample {
                seed: first.seed.wrapping_add(1 + index),
                size: smallest + (u64::from(first.size - smallest + 1) * index / seeds) as u8,
            };
            let generated =
                (self.search.trial).generate(&mut self.warden, with_arguments(generator, sample));
            if generated.is_ok_and(|(input, _)| {
                input.len() < self.best.tried.input.len() && self.fails(&input)
            }) {
                self.best.sample = sample;
            }
        }
    }
}

impl Attempt for Scout<'_, '_> {
    fn fails(&mut self, input: &[u8]) -> bool {
        let fails = self.reduction.same_failure(input).is_some();
        if fails {
            self.smallest = Some(input.to_vec());
        }
        fails
    }

    fn is_over(&self) -> bool {
        self.reduction.is_over() || Instant::now() > self.deadline
    }
}

impl Attempt for Reduction<'_> {
    fn fails(&mut self, input: &[u8]) -> bool {
        let Some(tried) = self.same_failure(input) else {
            return false;
        };
        (self.progress)(Progress::Reduced { bytes: input.len() });
        self.best.tried = tried;
        true
    }

    fn is_over(&self) -> bool {
        self.interrupt.was_received() || Instant::now() > self.deadline
    }
}
