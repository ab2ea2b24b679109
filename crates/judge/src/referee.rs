//! Judges one solver on one case.

use std::path::{Path, PathBuf};

use crate::helper::{Files, Ruling};
use crate::runner::Runner;
use crate::text::{self, Blanks};
use crate::{
    Case, Comparison, Error, Excerpt, Helper, Limits, Objection, Program, Report, Role, Speaker,
    Verdict,
};

/// How a problem is judged.
#[derive(Clone, Debug)]
pub struct Rules {
    pub limits: Limits,
    /// For a checker, an interactor, a generator and a reference.
    pub helper_limits: Limits,
    pub check: Check,
    /// With an interactor, a comparison does not apply. A checker reads what the interactor wrote.
    pub interactor: Option<Helper>,
}

impl Rules {
    pub(crate) fn blanks(&self) -> Blanks {
        match self.check {
            Check::Compare(Comparison::Exact) => Blanks::Keep,
            _ => Blanks::Trim,
        }
    }
}

/// What decides whether an output is right.
#[derive(Clone, Debug)]
pub enum Check {
    Compare(Comparison),
    Checker(Helper),
}

/// Judges cases, one at a time.
pub struct Referee<'a> {
    pub(crate) runner: Runner,
    rules: &'a Rules,
}

impl<'a> Referee<'a> {
    /// `warden` is a program that calls [`serve_as_warden`](crate::serve_as_warden).
    pub fn start(warden: &Program, rules: &'a Rules) -> Result<Self, Error> {
        Ok(Self {
            runner: Runner::start(warden)?,
            rules,
        })
    }

    pub fn judge(&mut self, solver: &Program, case: &Case) -> Result<Report, Error> {
        let blanks = self.rules.blanks();
        let report = self.judge_tidied(solver, case, blanks)?;
        // Blanks that end a line are nearly always an accident, but some problems count them.
        if blanks == Blanks::Trim
            && matches!(report.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && has_trailing_blanks(&case.input)?
            && let Ok(as_saved) = self.judge_tidied(solver, case, Blanks::Keep)
            && !as_saved.verdict.is_failure()
        {
            return Ok(as_saved);
        }
        Ok(report)
    }

    fn judge_tidied(
        &mut self,
        solver: &Program,
        case: &Case,
        blanks: Blanks,
    ) -> Result<Report, Error> {
        let input = self.tidied(&case.input, "input", blanks)?;
        let answer = case
            .expected
            .as_ref()
            .map(|path| self.tidied(path, "answer", blanks));
        self.judge_files(solver, input, answer.transpose()?)
    }

    /// The file itself if it is tidy, or else a tidy copy.
    fn tidied(&self, path: &Path, name: &str, blanks: Blanks) -> Result<PathBuf, Error> {
        let saved = text::read_test_file(path)?;
        let tidy = text::tidy(&saved, blanks);
        if *tidy == *saved {
            return Ok(std::path::absolute(path)?);
        }
        let copy = self.runner.scratch(name);
        fs_err::write(&copy, tidy)?;
        Ok(copy)
    }

    pub(crate) fn judge_files(
        &mut self,
        solver: &Program,
        input: PathBuf,
        answer: Option<PathBuf>,
    ) -> Result<Report, Error> {
        let has_answer = answer.is_some();
        let files = Files {
            input,
            output: self.runner.scratch("output"),
            answer: answer.unwrap_or_else(|| self.runner.scratch("no-answer")),
            feedback: self.runner.scratch("feedback"),
        };
        if let Some(interactor) = &self.rules.interactor {
            if !has_answer {
                fs_err::write(&files.answer, "")?;
            }
            return self.interact(solver, interactor, &files);
        }
        let run = self.runner.run(
            solver.clone(),
            self.rules.limits,
            Some(&files.input),
            &files.output,
        )?;
        let mut report = Report::new(run);
        report.output = Excerpt::head(&files.output)?;
        if report.verdict.is_failure() {
            return Ok(report);
        }
        match (&self.rules.check, has_answer) {
            (Check::Compare(comparison), true) => {
                let expected = fs_err::read(&files.answer)?;
                let mismatch = comparison.first_mismatch(&expected, &fs_err::read(&files.output)?);
                report.decide(mismatch.map(Objection::Mismatch));
            }
            (Check::Compare(_), false) => {}
            (Check::Checker(checker), true) => report.decide(self.check(checker, &files)?),
            // Held against itself, an output may be found invalid, but never right.
            (Check::Checker(checker), false) => {
                let answer = files.output.clone();
                if let Some(objection) = self.check(checker, &Files { answer, ..files })? {
                    report.decide(Some(objection));
                }
            }
        }
        Ok(report)
    }

    fn check(&mut self, checker: &Helper, files: &Files) -> Result<Option<Objection>, Error> {
        let (limits, stdout) = (
            self.rules.helper_limits,
            self.runner.scratch("checker-stdout"),
        );
        let mut run =
            self.runner
                .run(checker.call(files)?, limits, checker.stdin(files), &stdout)?;
        // Checkers written for oj give their reasons on stdout.
        run.stderr.text.insert_str(0, &Excerpt::head(&stdout)?.text);
        match checker.ruling(Role::Checker, &run, files) {
            Ruling::Given(objection) => Ok(objection),
            Ruling::Void => Err(Role::Checker.blame(run, None)),
        }
    }

    fn interact(
        &mut self,
        solver: &Program,
        interactor: &Helper,
        files: &Files,
    ) -> Result<Report, Error> {
        fs_err::write(&files.output, "")?;
        let interaction = self.runner.interact(
            (solver.clone(), self.rules.limits),
            (interactor.call(files)?, self.rules.helper_limits),
        )?;
        let mut report = Report::new(interaction.solver);
        report.transcript = Some(interaction.transcript);
        let solver_failed = report.verdict.is_failure();
        if solver_failed && interaction.first_to_leave == Speaker::Solver {
            return Ok(report);
        }
        match interactor.ruling(Role::Interactor, &interaction.interactor, files) {
            Ruling::Void => {
                return Err(Role::Interactor.blame(interaction.interactor, report.transcript));
            }
            Ruling::Given(None) if solver_failed => {}
            Ruling::Given(None) => report.decide(match &self.rules.check {
                Check::Checker(checker) => self.check(checker, files)?,
                Check::Compare(_) => None,
            }),
            Ruling::Given(objection) => report.decide(objection),
        }
        Ok(report)
    }
}

fn has_trailing_blanks(path: &Path) -> Result<bool, Error> {
    let saved = text::read_test_file(path)?;
    Ok(text::tidy(&saved, Blanks::Keep) != text::tidy(&saved, Blanks::Trim))
}
