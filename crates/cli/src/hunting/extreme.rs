//! Runs the largest input of each shape, one at a time, so that the times are right.

use std::collections::HashSet;
use std::slice;
use std::time::Duration;

use anyhow::Result;
use solder_hunt::{Extent, Growth, Misfit, SHAPES, Shape};
use solder_judge::{Trial, Tried, Verdict, Warden};
use xxhash_rust::xxh3::xxh3_64;

use super::description::Description;
use super::overflow::{self, Checked, Compared, Comparison};
use crate::judging::warden;
use crate::ui::report;

/// The growth is measured from this many halvings below the full size.
const HALVINGS: u32 = 12;
/// A run this long is measured well, and the next one would take much longer.
const LONG_ENOUGH: Duration = Duration::from_millis(150);

pub struct Extremes<'a> {
    trial: &'a Trial<'a>,
    /// `None` after the first overflow.
    checked: Option<Trial<'a>>,
    /// For the shapes after an overflow that does no harm.
    comparison: Option<Comparison<'a>>,
    description: &'a Description,
    seed: u64,
    warden: Warden,
    shapes: slice::Iter<'static, Shape>,
    /// Many shapes give the same input, if the layout is simple.
    seen: HashSet<u64>,
    summary: Option<Summary>,
    misfit: Misfit,
}

#[derive(Clone)]
pub struct ShapedRun {
    pub shape: &'static str,
    /// The name and the value of the input's largest size.
    pub size: Option<(String, usize)>,
    pub tried: Tried,
}

pub struct Slowness {
    pub growth: Growth,
    /// At the full size.
    pub seconds: f64,
}

pub enum Found {
    Failure(ShapedRun, Option<Slowness>),
    /// The run of the build with overflow checks.
    Overflow(Tried),
}

pub struct Summary {
    pub inputs: usize,
    /// How many of their answers a reference has confirmed.
    pub compared: usize,
    pub slowest: ShapedRun,
    /// The run that took the most memory.
    pub largest: ShapedRun,
}

impl<'a> Extremes<'a> {
    pub fn new(
        trial: &'a Trial<'a>,
        checked: Option<&'a Checked>,
        description: &'a Description,
        seed: u64,
    ) -> Result<Self> {
        Ok(Self {
            trial,
            checked: checked.map(|checked| checked.trial(trial)),
            comparison: None,
            description,
            seed,
            warden: Warden::start(&warden::program()?)?,
            shapes: SHAPES.iter(),
            seen: HashSet::new(),
            summary: None,
            misfit: Misfit::Layout,
        })
    }

    pub fn next_finding(&mut self) -> Result<Option<Found>> {
        while let Some(&shape) = self.shapes.next() {
            let Some(run) = self.run(shape, 1)? else {
                continue;
            };
            match run.tried.judgement.verdict {
                Verdict::TimeLimit => {
                    let slowness = self.slowness(shape, &run)?;
                    return Ok(Some(Found::Failure(run, slowness)));
                }
                verdict if verdict.is_failure() => return Ok(Some(Found::Failure(run, None))),
                _ => self.count(&run),
            }
            let time = run.tried.judgement.run.usage.cpu.as_millis();
            report::status("Passed", format!("{time:>4} ms {}", shape.name));
            if let Some(checked) = &self.checked {
                let tried = checked.judge(&mut self.warden, &run.tried.input)?;
                if overflow::is_overflow(&tried.judgement) {
                    self.checked = None;
                    return Ok(Some(Found::Overflow(tried)));
                }
            }
        }
        Ok(None)
    }

    pub fn compare_the_rest(&mut self, comparison: Comparison<'a>) {
        self.comparison = Some(comparison);
    }

    /// The one that judges the next shape.
    pub fn trial(&self) -> &Trial<'a> {
        (self.comparison.as_ref()).map_or(self.trial, |comparison| &comparison.trial)
    }

    fn judge(&mut self, input: &[u8], shape: &str) -> Result<Tried> {
        let Some(comparison) = &self.comparison else {
            return Ok(self.trial.judge(&mut self.warden, input)?);
        };
        let Compared {
            tried,
            reference_overflowed,
        } = comparison.judge(&mut self.warden, input)?;
        let has_answer = tried.expected.is_some();
        let tried = comparison.proven(tried, shape)?;
        if tried.judgement.verdict.is_failure() {
            // The search ends here, and the runs that measure the growth need no answers.
            self.comparison = None;
        } else if !has_answer {
            overflow::give_up_comparing(reference_overflowed, shape)?;
            self.comparison = None;
        }
        Ok(tried)
    }

    pub fn finish(self) -> Result<Summary> {
        (self.summary).ok_or_else(|| self.description.cannot_generate(self.misfit))
    }

    /// `None` if there is no such input, or it has been tried.
    fn run(&mut self, shape: Shape, divisor: u32) -> Result<Option<ShapedRun>> {
        let facts = &self.description.limits[0].facts;
        if !shape.suits(facts) {
            return Ok(None);
        }
        let input = match solder_hunt::extreme(facts, shape, divisor, self.seed) {
            Ok(input) => input,
            Err(Misfit::TooLarge) => {
                return Err(self.description.cannot_generate(Misfit::TooLarge));
            }
            Err(misfit) => {
                self.misfit = misfit;
                return Ok(None);
            }
        };
        let (extent, text) = (Extent::of(facts, &input), input.text(&facts.layout));
        drop(input);
        if !self.seen.insert(xxh3_64(text.as_bytes()))
            || self
                .trial
                .objection(&mut self.warden, text.as_bytes())?
                .is_some()
        {
            return Ok(None);
        }
        let tried = self.judge(text.as_bytes(), shape.name)?;
        Ok(Some(ShapedRun {
            shape: shape.name,
            size: (extent.length > 0).then(|| (extent.name(facts), extent.length as usize)),
            tried,
        }))
    }

    fn slowness(&mut self, shape: Shape, full: &ShapedRun) -> Result<Option<Slowness>> {
        let mut runs = Vec::new();
        for halvings in (1..=HALVINGS).rev() {
            let Some(ShapedRun {
                size: Some((_, size)),
                tried,
                ..
            }) = self.run(shape, 1 << halvings)?
            else {
                continue;
            };
            if tried.judgement.verdict.is_failure() {
                break;
            }
            let time = tried.judgement.run.usage.cpu;
            runs.push((size as f64, time.as_secs_f64()));
            if time > LONG_ENOUGH {
                break;
            }
        }
        let slowness = Growth::fit(&runs)
            .zip(full.size.as_ref())
            .map(|(growth, (_, size))| Slowness {
                growth,
                seconds: growth.seconds_at(*size as f64),
            });
        // A growth that does not explain the failure was not measured well.
        Ok(slowness.filter(|it| it.seconds >= self.trial.rules.limits.time.as_secs_f64()))
    }

    fn count(&mut self, run: &ShapedRun) {
        let usage = |run: &ShapedRun| run.tried.judgement.run.usage;
        let summary = self.summary.get_or_insert_with(|| Summary {
            inputs: 0,
            compared: 0,
            slowest: run.clone(),
            largest: run.clone(),
        });
        summary.inputs += 1;
        summary.compared += usize::from(run.tried.expected.is_some());
        if usage(run).cpu > usage(&summary.slowest).cpu {
            summary.slowest = run.clone();
        }
        if usage(run).memory > usage(&summary.largest).memory {
            summary.largest = run.clone();
        }
    }
}
