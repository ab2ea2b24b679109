//! Scores the inputs in parallel, and records each result as soon as it is known.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use solder_judge::{
    Case, Ending, Judgement, Limit, Objection, Program, Referee, Rules, Run, Scorer, Verdict,
    Warden,
};

use super::crowding::{Gate, Harm};
use super::fingerprint::Fingerprint;
use super::history::Recorder;
use super::record::{self, CaseResult};
use super::score::Score;
use crate::build::locate::{self, Panic};
use crate::build::{Bundle, advise};
use crate::config::limits::TimeLimit;
use crate::judging::{limits, warden};
use crate::threads;
use crate::ui;

/// If the scorer fails on this many inputs at the start, the others are not tried.
const HOPELESS: usize = 3;
const REASON_CHARACTERS: usize = 200;
const TOO_BUSY: &str = "the machine is too busy to tell whether the solver ends in time";

pub struct ScoreRunner<'a> {
    pub solver: Program,
    pub bundle: &'a Bundle,
    pub scorer: &'a Scorer,
    /// Their check is the scorer.
    pub rules: Rules,
    pub jobs: usize,
    /// `None` if the run is not saved.
    pub recorder: Option<&'a Recorder>,
    /// The bytes of output that may still be kept.
    pub space: AtomicU64,
}

/// A case that has just ended.
pub struct Finished {
    pub result: CaseResult,
    /// What the program that failed has said.
    pub said: String,
    /// The file that has the solver's output, if it is kept.
    pub output: Option<PathBuf>,
}

impl ScoreRunner<'_> {
    /// `count` is called at the end of each case, on any thread. `show` gets the cases in order.
    pub fn run(
        &self,
        inputs: &[Case],
        count: impl Fn() + Sync,
        mut show: impl FnMut(&Finished) -> Result<()>,
    ) -> Result<Vec<CaseResult>> {
        let gate = Gate::new(self.jobs);
        let work =
            |warden: &mut Warden, input| self.score(warden, input, &gate).inspect(|_| count());
        let mut results = Vec::new();
        let finish = |_, finished: Result<Finished>| -> Result<()> {
            let finished = finished?;
            show(&finished)?;
            results.push(finished.result);
            let scorer_failed = |case: &CaseResult| case.verdict == Verdict::ScorerFailed;
            if results.len() == HOPELESS.min(inputs.len()) && results.iter().all(scorer_failed) {
                return Err(self.no_verdict(&results, "every input that it got"));
            }
            Ok(())
        };
        threads::map_in_order(inputs, &mut warden::start(inputs, self.jobs)?, work, finish)?;
        Ok(results)
    }

    /// The error that ends a run in which `inputs` got no verdict.
    pub fn no_verdict(&self, cases: &[CaseResult], inputs: &str) -> anyhow::Error {
        if (cases.iter()).any(|case| case.reason.as_deref() == Some(TOO_BUSY)) {
            return ui::failure(
                TOO_BUSY,
                "a case waited for a core even when it ran alone; stop other programs, and try again",
            );
        }
        let arguments = self.scorer.arguments.join(" ");
        let limit = TimeLimit(self.rules.helper_limits.time);
        let mut remedy = format!(
            "the scorer, not the solver, must print `Score = N` and exit \
             with 0 within {limit} (--helper-time-limit)\n"
        );
        remedy += &match cases.iter().any(|case| case.score.is_some()) {
            true => "it scored other outputs, so these are probably not valid: \
                     some scorers crash on an output that is too short or has a wrong word"
                .into(),
            false => format!(
                "but some scorers crash on an output that is not valid, so look at that too\n\
                 it gets the arguments `{arguments}`; \
                 to change them, write {{input}}, {{output}} or {{solver}} after it in --scorer"
            ),
        };
        ui::failure(format!("the scorer failed on {inputs}"), remedy)
    }

    fn score(&self, warden: &mut Warden, input: &Case, gate: &Gate) -> Result<Finished> {
        let output = self.file_for(input, record::OUTPUT_DIR)?;
        let mut referee = Referee::new(warden, &self.rules);
        if let Some(output) = &output {
            referee.output.clone_from(output);
        }
        let (judgement, harm) = gate.run(|| {
            let judgement = referee.judge(&self.solver, input).map_err(advise)?;
            let harm = match judgement.verdict {
                Verdict::TimeLimit => Harm::None,
                _ => Harm::of(&judgement.run.usage, self.rules.limits.time),
            };
            anyhow::Ok((judgement, harm))
        })?;
        let (run, fingerprint) = (&judgement.run, Fingerprint::of(input).map_err(advise)?);
        let kept_bytes = match &output {
            Some(output) => self.keep(input, output, &run.stderr.text)?,
            None => None,
        };
        let (verdict, points, failure) = match (judgement.verdict, harm) {
            (Verdict::Accepted, Harm::Verdict) => {
                let failure = (TOO_BUSY.into(), String::new());
                (Verdict::ScorerFailed, None, Some(failure))
            }
            (verdict, _) => (verdict, judgement.points, self.failure(&judgement)),
        };
        let (reason, said) = failure.unzip();
        let result = CaseResult {
            case: input.name.clone(),
            input: fingerprint.hash(),
            first_line: fingerprint.first_line(),
            verdict,
            score: points.map(Score),
            cpu_ms: run.usage.cpu.as_millis() as u64,
            wall_ms: run.usage.wall.as_millis() as u64,
            memory_kib: run.usage.memory >> 10,
            reason: reason.map(|reason| reason.chars().take(REASON_CHARACTERS).collect()),
            kept_bytes: kept_bytes.unwrap_or(0),
        };
        if let Some(recorder) = self.recorder {
            recorder.add(&result)?;
        }
        Ok(Finished {
            result,
            said: said.unwrap_or_default(),
            output: output.filter(|_| kept_bytes.is_some()),
        })
    }

    fn file_for(&self, input: &Case, folder: &str) -> Result<Option<PathBuf>> {
        let Some(recorder) = self.recorder else {
            return Ok(None);
        };
        let file = (recorder.place.dir.join(folder)).join(format!("{}.txt", input.name));
        let missing = file.parent().filter(|dir| !dir.exists());
        missing.map(fs_err::create_dir_all).transpose()?;
        Ok(Some(file))
    }

    /// Keeps the output and the stderr, and returns their size. If they do not fit, it keeps neither.
    fn keep(&self, input: &Case, output: &Path, stderr: &str) -> Result<Option<u64>> {
        let bytes = output.metadata().map_or(0, |file| file.len()) + stderr.len() as u64;
        let take = |space: u64| space.checked_sub(bytes);
        if (self
            .space
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, take))
        .is_err()
        {
            fs_err::remove_file(output).ok();
            return Ok(None);
        }
        if !stderr.is_empty()
            && let Some(file) = self.file_for(input, record::STDERR_DIR)?
        {
            fs_err::write(file, locate::relocate(stderr, self.bundle))?;
        }
        Ok(Some(bytes))
    }

    /// Why there is no score, and what the program that failed has said.
    fn failure(&self, judgement: &Judgement) -> Option<(String, String)> {
        if let Some(scorer) = &judgement.failed_scorer {
            let reason = match scorer.ending {
                Ending::Exited(0) => "the scorer printed no line `Score = N`".into(),
                ending => format!("the scorer {ending}"),
            };
            return Some((reason, scorer.stderr.text.clone()));
        }
        if let Some(Objection::Rejected { message, .. }) = &judgement.objection {
            // AtCoder's tools give the reason last.
            let (before, last) = message.rsplit_once('\n').unwrap_or(("", message));
            let reason = match last {
                "" => "the scorer gave 0; if that is a real score, use --allow-zero".into(),
                last => format!("the scorer rejects the output: {last}"),
            };
            return Some((reason, before.into()));
        }
        (judgement.verdict.is_failure()).then(|| self.solver_failure(&judgement.run))
    }

    fn solver_failure(&self, run: &Run) -> (String, String) {
        let (said, panic) = Panic::split(&run.stderr.text, self.bundle);
        let ended = limits::how_solver_ended(run.ending, &self.rules.limits);
        let reason = match (run.ending, panic) {
            (Ending::Exceeded(Limit::CpuTime), _) => ended + " (--time-limit)",
            (Ending::Exceeded(Limit::Memory), _) => ended + " (--memory-limit)",
            (Ending::Exceeded(Limit::Output), _) => ended + " (--output-limit)",
            (Ending::Exceeded(Limit::WallTime), _) if self.scorer.starts_solver() => {
                ended + "; end each message with a newline, and flush it"
            }
            (Ending::Exceeded(Limit::WallTime), _) | (_, None) => ended,
            (_, Some(panic)) => {
                let place = panic.places.first();
                let at = place.map(|place| format!(" at {}", locate::shown(place)));
                let message = panic.message.lines().next().unwrap_or_default();
                format!("the solver panicked{}: {message}", at.unwrap_or_default())
            }
        };
        (reason, locate::relocate(said, self.bundle))
    }
}
