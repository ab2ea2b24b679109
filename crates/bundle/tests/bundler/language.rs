//! The language cases in `tests/cases`. A new file there is a new test, and `CASE=macros/` picks
//! those whose path holds that text.
//!
//! A case is a [`Project`] whose file `stdout` holds what cargo's build prints. Above its files
//! stand a `#` comment that says what it is about, and any of these lines:
//!
//! | Line | Meaning |
//! |---|---|
//! | `absent: a b` | Names that pruning must remove |
//! | `present: text` | Text that a readable bundle must keep |
//! | `judge-edition: 2021` | The one edition that the judge offers |
//! | `may-decline: word` | A refusal or a warning with this word and a place passes too |
//! | `warns: word` | There is a warning with this word |
//! | `warns-unpruned: word` | The same, about code that pruning removes |
//!
//! Any other warning fails the case.

use std::env;
use std::path::Path;

use fs_err as fs;
use solder_bundle::{Diagnostic, Edition, Request, bundle};

use crate::project::{File, Project};
use crate::run::{Mode, Submission, check_all};

#[test]
fn bundles_behave_like_their_sources() {
    check_all(cases(), |text| check(&text));
}

#[test]
#[ignore = "tests the cases, not the bundler: run `just cases`"]
fn cargo_prints_what_the_cases_expect() {
    check_all(cases(), |text| {
        let printed = Project::new(&text).cargo_output();
        Expectation::parse(&text).check_output(&printed)
    });
}

fn cases() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let filter = env::var("CASE").unwrap_or_default();
    let entries = |folder| fs::read_dir(folder).unwrap().map(|e| e.unwrap().path());
    let mut cases = Vec::new();
    for path in entries(root.clone()).flat_map(entries) {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        if name.contains(&filter) {
            cases.push((name, fs::read_to_string(path).unwrap()));
        }
    }
    assert!(!cases.is_empty(), "no case matches {filter:?}");
    cases.sort();
    cases
}

/// Bundles a case in every mode, and holds each bundle against what the case expects.
pub fn check(case: &str) -> Result<(), String> {
    let expectation = Expectation::parse(case);
    let project = Project::new(case);
    let mut compiled = String::new();
    for mode in Mode::ALL {
        let mut request = mode.apply(project.request());
        request.editions.extend(expectation.judge_edition);
        let outcome = expectation.check(&request, mode, &mut compiled);
        outcome.map_err(|fault| format!("the {mode:?} bundle {fault}"))?;
    }
    Ok(())
}

#[derive(Default)]
struct Expectation<'a> {
    stdout: String,
    absent: Vec<&'a str>,
    present: Vec<&'a str>,
    judge_edition: Option<Edition>,
    may_decline: Option<&'a str>,
    warns: Option<&'a str>,
    warns_unpruned: Option<&'a str>,
}

impl<'a> Expectation<'a> {
    fn parse(case: &'a str) -> Self {
        let stdout = File::all(case).find(|file| file.path == "stdout");
        let mut expectation = Self {
            stdout: String::from_utf8(stdout.expect("a `stdout` file").bytes()).unwrap(),
            ..Self::default()
        };
        let header = case.lines().take_while(|line| !line.starts_with("//- "));
        for line in header.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.split_once(": ") {
                Some(("absent", names)) => expectation.absent.extend(names.split(' ')),
                Some(("present", text)) => expectation.present.push(text),
                Some(("may-decline", word)) => expectation.may_decline = Some(word),
                Some(("warns", word)) => expectation.warns = Some(word),
                Some(("warns-unpruned", word)) => expectation.warns_unpruned = Some(word),
                Some(("judge-edition", year)) => {
                    let edition = Edition::ALL.into_iter().find(|e| e.as_str() == year);
                    expectation.judge_edition = Some(edition.expect("an edition"));
                }
                _ => panic!("unknown line in a case's header: {line}"),
            }
        }
        expectation
    }

    /// `compiled` is the last source that ran, which need not run again.
    fn check(&self, request: &Request, mode: Mode, compiled: &mut String) -> Result<(), String> {
        let bundle = match bundle(request) {
            Ok(bundle) => bundle,
            Err(error) if self.excuses(&error.diagnostic) => return Ok(()),
            Err(error) => return Err(format!("is refused: {error}")),
        };
        self.check_warnings(&bundle.warnings, mode)?;
        if bundle.source != *compiled {
            let output = Submission::new(&bundle).output("");
            match output.and_then(|printed| self.check_output(&printed)) {
                Ok(()) => compiled.clone_from(&bundle.source),
                Err(_) if bundle.warnings.iter().any(|w| self.excuses(w)) => return Ok(()),
                Err(fault) => return Err(fault),
            }
        }
        self.check_text(&bundle.source, mode)
    }

    fn check_warnings(&self, warnings: &[Diagnostic], mode: Mode) -> Result<(), String> {
        let required = self
            .warns_unpruned
            .filter(|_| mode == Mode::Whole)
            .or(self.warns);
        if let Some(word) = required
            && !warnings
                .iter()
                .any(|warning| warning.message.contains(word))
        {
            return Err(format!("has no warning about `{word}`"));
        }
        let allowed = [required, self.may_decline];
        let is_allowed = |warning: &Diagnostic| {
            allowed
                .iter()
                .flatten()
                .any(|word| warning.message.contains(word))
        };
        match warnings.iter().find(|warning| !is_allowed(warning)) {
            Some(warning) => Err(format!("comes with a warning: {warning}")),
            None => Ok(()),
        }
    }

    fn excuses(&self, diagnostic: &Diagnostic) -> bool {
        let names_cause = |word| diagnostic.message.contains(word);
        diagnostic.place.is_some() && self.may_decline.is_some_and(names_cause)
    }

    fn check_output(&self, printed: &str) -> Result<(), String> {
        if printed == self.stdout {
            return Ok(());
        }
        Err(format!("prints\n{printed}and not\n{}", self.stdout))
    }

    fn check_text(&self, source: &str, mode: Mode) -> Result<(), String> {
        let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
        if mode != Mode::Whole
            && let Some(name) = words.find(|word| self.absent.contains(word))
        {
            return Err(format!("keeps `{name}`"));
        }
        if mode != Mode::Minified
            && let Some(text) = self.present.iter().find(|&text| !source.contains(text))
        {
            return Err(format!("loses `{text}`"));
        }
        Ok(())
    }
}
