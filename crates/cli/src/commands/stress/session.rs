//! The steps of a stress run, and what it says and saves at the end.

use std::time::Instant;

use anyhow::Result;
use solder_judge::{DelayedInterrupt, JudgeError, Role, Sample, Trial, Tried, Verdict, Warden};

use super::command_to_repeat;
use crate::hunting::description::{self, Description, Limits};
use crate::hunting::extreme::{Extremes, Found};
use crate::hunting::overflow::{self, Checked, Compared, Comparison, Wrapping};
use crate::hunting::search::{Finding, Inputs, Plan, Search, Worst};
use crate::hunting::{reducing, reference};
use crate::judging::helpers::HelperSource;
use crate::judging::runner::Runner;
use crate::judging::warden;
use crate::render::progress::StressBar;
use crate::render::terminal::Terminal;
use crate::render::{evidence, stress};
use crate::suite::Suite;
use crate::ui::{self, Outcome, report, text};

const SAME_INPUT: &str = "on the same input";
const ANOTHER_INPUT: &str = "on another input";

pub struct Session<'a> {
    pub runner: Runner<'a>,
    pub suite: Suite,
    pub trial: Trial<'a>,
    pub plan: Plan,
    /// The reference that `--extreme` leaves out of its trial. It is built only after an overflow.
    pub spare_reference: Option<HelperSource>,
}

/// A reduced failure. A Ctrl-C during the reduction ends solder when this is dropped.
struct Reduced {
    finding: Finding,
    _interrupt: DelayedInterrupt,
}

impl Session<'_> {
    pub fn try_random(&self, description: Option<&Description>) -> Result<Outcome> {
        let generator = self.runner.judging.helpers.program(Role::Generator);
        let limits = description
            .iter()
            .flat_map(|it| &it.limits)
            .map(Inputs::Layout);
        let all = Vec::from_iter(generator.iter().map(Inputs::Generator).chain(limits));
        let (started, mut worst) = (Instant::now(), Worst::default());
        for (at, &inputs) in all.iter().enumerate() {
            let search = Search {
                trial: &self.trial,
                inputs,
                plan: self.plan.share(at, all.len()),
                is_wanted: |judgement| judgement.verdict.is_failure(),
            };
            let found = self.search(&search, &mut worst);
            let Some(Reduced { finding, .. }) =
                &found.map_err(|error| self.explain(error, &self.trial))?
            else {
                continue;
            };
            // A crash is what a solver does with an input that is not valid, such as a divisor of 1.
            let is_doubtful = inputs.limits().is_some_and(|limits| limits.is_bold);
            if !is_doubtful || finding.tried.judgement.verdict == Verdict::WrongAnswer {
                return self.save(&finding.tried, inputs.limits(), Some(finding.sample), "");
            }
            report::note(format!(
                "the solver crashes or exceeds a limit on this input, which goes well beyond the samples; \
                 check whether the statement allows it:\n{}",
                String::from_utf8_lossy(&finding.tried.input).trim_end()
            ));
        }
        if worst.cases == 0 && description.is_some() {
            return Err(ui::failure(
                "no input could be judged: the reference or the validator failed on each one",
                "check the limits in constraints.txt, or give a slow reference more time with --helper-time-limit",
            ));
        }
        let elapsed = started.elapsed();
        if let Some(outcome) = self.look_for_overflow(all[0])? {
            return Ok(outcome);
        }
        self.tell_of_guess(all[0].limits(), "the inputs rest");
        ui::print_styled(&stress::no_failure(&worst, elapsed))?;
        Ok(Outcome::Success)
    }

    fn search(&self, search: &Search<'_>, worst: &mut Worst) -> Result<Option<Reduced>> {
        let bar = StressBar::new(search.plan.budget.known_cases());
        let show = |progress| bar.show(progress);
        let Some(finding) = search.run(worst, &show)? else {
            return Ok(None);
        };
        let _interrupt = DelayedInterrupt::begin();
        let solver = &self.runner.target.file;
        let finding = reducing::reduce(search, solver, finding, &_interrupt, &show)?;
        Ok(Some(Reduced {
            finding,
            _interrupt,
        }))
    }

    fn explain(&self, error: anyhow::Error, trial: &Trial<'_>) -> anyhow::Error {
        let error = match error.downcast::<JudgeError>() {
            Ok(error) => error,
            Err(other) => return other,
        };
        let sample = error.helper_failure().and_then(|failure| failure.sample);
        let when = sample.map_or(String::new(), |it| {
            format!("in `{}`", command_to_repeat(it))
        });
        let has_answer = trial.reference.is_some();
        (self.runner.judging).explain(error, &when, has_answer, &mut Terminal::default())
    }

    /// It needs no reference, so it also tries the inputs that were too large for one.
    fn look_for_overflow(&self, inputs: Inputs<'_>) -> Result<Option<Outcome>> {
        let Some(checked) = Checked::build(&self.runner)? else {
            return Ok(None);
        };
        let search = Search {
            trial: &checked.trial(&self.trial),
            inputs,
            plan: self.plan.brief(),
            is_wanted: overflow::is_overflow,
        };
        let found = self.search(&search, &mut Worst::default());
        let Some(reduced) = found.map_err(|error| self.explain(error, &self.trial))? else {
            return Ok(None);
        };
        let finding = &reduced.finding;
        let (comparison, compared) = self.compare(&finding.tried.input)?;
        let (limits, sample) = (inputs.limits(), Some(finding.sample));
        let outcome = self.judge_overflow(&checked, &finding.tried, &compared, limits, sample)?;
        drop(reduced);
        // With a reference in the usual trial, the first search has compared every answer.
        if outcome.is_some() || self.trial.reference.is_some() {
            return Ok(outcome);
        }
        match self.comparison_for_the_rest(comparison, &compared)? {
            Some(comparison) => self.compare_all(&comparison, inputs),
            None => Ok(None),
        }
    }

    /// An overflow that does no harm hides those after it, so only the answers can show them.
    fn comparison_for_the_rest<'s>(
        &'s self,
        mut comparison: Comparison<'s>,
        compared: &Compared,
    ) -> Result<Option<Comparison<'s>>> {
        let mut has_answer = compared.tried.expected.is_some();
        if let Some(source) = &self.spare_reference
            && (has_answer || compared.reference_overflowed)
            && comparison.reference_overflows_on_a_sample(&self.suite)?
        {
            comparison = self.with_spare(source, Wrapping::Meant)?;
            let again = self.judge_with(&comparison, &compared.tried.input)?.tried;
            has_answer = again.expected.is_some();
            comparison.proven(again, SAME_INPUT)?;
        } else if compared.reference_overflowed {
            return Err(overflow::hidden(SAME_INPUT));
        }
        if !has_answer || comparison.wrapping == Wrapping::Meant {
            report::note(
                "this overflow hides any other; write it with `wrapping_mul` and the like, \
                 so that solder can look further",
            );
        }
        Ok(has_answer.then_some(comparison))
    }

    fn compare_all(
        &self,
        comparison: &Comparison<'_>,
        inputs: Inputs<'_>,
    ) -> Result<Option<Outcome>> {
        let search = Search {
            trial: &comparison.trial,
            inputs,
            plan: self.plan.clone(),
            is_wanted: |judgement| judgement.verdict.is_failure(),
        };
        match self.search(&search, &mut Worst::default()) {
            Ok(None) => Ok(None),
            Ok(Some(reduced)) => {
                let tried = comparison.proven(reduced.finding.tried, ANOTHER_INPUT)?;
                // This input alone may not overflow, so no command would compare it again.
                self.save(&tried, inputs.limits(), None, "").map(Some)
            }
            Err(error) => match error.downcast_ref() {
                Some(JudgeError::Helper(failure)) if failure.role == Role::Reference => {
                    overflow::give_up_comparing(
                        overflow::tells_of_overflow(&failure.run),
                        ANOTHER_INPUT,
                    )?;
                    Ok(None)
                }
                _ => Err(self.explain(error, &comparison.trial)),
            },
        }
    }

    /// Judges with the usual trial, and with the spare reference if that can be trusted.
    fn compare(&self, input: &[u8]) -> Result<(Comparison<'_>, Compared)> {
        let comparison = (self.spare_reference.as_ref())
            .map(|source| self.with_spare(source, Wrapping::Panics))
            .and_then(|comparison| comparison.inspect_err(report::as_warning).ok())
            .unwrap_or_else(|| Comparison::usual(&self.trial));
        let compared = self.judge_with(&comparison, input)?;
        Ok((comparison, compared))
    }

    fn with_spare(&self, source: &HelperSource, wrapping: Wrapping) -> Result<Comparison<'_>> {
        let comparison =
            Comparison::with_reference(&self.trial, source.clone(), wrapping, &self.runner)?;
        let (judging, setting) = (self.runner.judging, "`reference` in problem.toml");
        reference::check_on_samples(&comparison.trial, judging, &self.suite, setting)?;
        Ok(comparison)
    }

    fn judge_with(&self, comparison: &Comparison<'_>, input: &[u8]) -> Result<Compared> {
        let compared = comparison.judge(&mut Warden::start(&warden::program()?)?, input);
        compared.map_err(|error| self.explain(error, &comparison.trial))
    }

    /// Wrapping may be intended, so an overflow is a failure only if nothing shows that it is.
    fn judge_overflow(
        &self,
        checked: &Checked,
        overflowed: &Tried,
        compared: &Compared,
        limits: Option<&Limits>,
        sample: Option<Sample>,
    ) -> Result<Option<Outcome>> {
        let (solver, input) = (&self.runner.target.file, &overflowed.input);
        let panic = checked.panic(&overflowed.judgement);
        let shown = panic.map_or(String::new(), |it| evidence::overflow(&it, input, solver));
        let tried = &compared.tried;
        let is_guess = limits.is_some_and(Limits::is_guess);
        let excuse = match tried.judgement.verdict {
            verdict if verdict.is_failure() => {
                return self.save(tried, limits, sample, "").map(Some);
            }
            Verdict::Accepted => "the answer is right all the same",
            _ if checked.wraps_on_a_passed_sample(&self.trial, &self.suite, overflowed)? => {
                "it does so on a sample too, where the answer is right"
            }
            _ if is_guess && self.trial.reference.is_some() => {
                "the input rests on a guess, and the reference has no answer for it"
            }
            _ => {
                let outcome = self.save(tried, limits, sample, &shown)?;
                if compared.reference_overflowed {
                    report::note("the reference overflows too, so its answer shows nothing");
                }
                report::note("if the number is meant to wrap, use `wrapping_mul` and the like");
                return Ok(Some(outcome));
            }
        };
        report::note(format!("a number overflows, but {excuse}"));
        report::styled(&shown);
        Ok(None)
    }

    pub fn try_largest(&self, description: &Description) -> Result<Outcome> {
        let limits = description.written_limits()?;
        let checked = Checked::build(&self.runner)?;
        let mut extremes =
            Extremes::new(&self.trial, checked.as_ref(), description, self.plan.seed)?;
        while let Some(found) = extremes
            .next_finding()
            .map_err(|error| self.explain(error, extremes.trial()))?
        {
            match (found, &checked) {
                (Found::Failure(run, slowness), _) => {
                    ui::print_styled(&stress::extreme_failure(&run, slowness.as_ref()))?;
                    return self.save(&run.tried, Some(limits), None, "");
                }
                (Found::Overflow(tried), Some(checked)) => {
                    let (comparison, compared) = self.compare(&tried.input)?;
                    if let Some(outcome) =
                        self.judge_overflow(checked, &tried, &compared, Some(limits), None)?
                    {
                        return Ok(outcome);
                    }
                    if let Some(comparison) = self.comparison_for_the_rest(comparison, &compared)? {
                        extremes.compare_the_rest(comparison);
                    }
                }
                (Found::Overflow(_), None) => {}
            }
        }
        let summary = extremes.finish()?;
        let file = description::own_folder(self.runner.target).join("slowest.in");
        fs_err::create_dir_all(file.with_file_name(""))?;
        fs_err::write(&file, &summary.slowest.tried.input)?;
        self.tell_of_guess(Some(limits), "the inputs rest");
        ui::print_styled(&stress::extreme_summary(&summary, &self.trial.rules.limits))?;
        ui::print(format!(
            "the slowest input is saved as {}\n",
            ui::shown(&file)
        ))?;
        Ok(Outcome::Success)
    }

    /// `overflow` is shown for an input on which the solver's own build does not fail.
    fn save(
        &self,
        tried: &Tried,
        limits: Option<&Limits>,
        sample: Option<Sample>,
        overflow: &str,
    ) -> Result<Outcome> {
        let (runner, target) = (&self.runner, self.runner.target);
        // An input that may not be valid must not become a test, where it would block `submit`.
        let apart = (limits.filter(|it| it.is_guess()))
            .map(|_| Suite::of(target, Some(&description::own_folder(target))));
        let suite = apart.as_ref().unwrap_or(&self.suite);
        let case = suite.save(&tried.input, tried.expected.as_deref())?;
        if tried.judgement.verdict.is_failure() {
            let judged = runner.judged(&case, tried.judgement.clone());
            runner.report(&judged, &runner.program, &mut Terminal::default())?;
        }
        ui::print_styled(overflow)?;
        self.tell_of_guess(limits, "this input may not be valid, because it rests");
        ui::print(format!("saved as {}\n", ui::shown(&case.input)))?;
        if let Some(sample) = sample {
            ui::print(format!(
                "repeat with: {}\n",
                text::safe_line(&command_to_repeat(sample))
            ))?;
        }
        Ok(Outcome::SolverAtFault)
    }

    fn tell_of_guess(&self, limits: Option<&Limits>, subject: &str) {
        if let Some(limits) = limits.filter(|limits| limits.is_guess()) {
            let file = ui::shown(&description::constraints_file(self.runner.target));
            report::note(format!(
                "{subject} on these limits, which are guessed from the samples:\n{}\
                 `solder stress --save-guess` writes them to {file}; \
                 correct them there, and delete the comment above them",
                limits.guessed
            ));
        }
    }
}
