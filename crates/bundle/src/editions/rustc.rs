//! Has rustc check one crate with the migration lints on, and reads what it says.

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticLevel, DiagnosticSpan};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::cargo::Tool;
use crate::draft::Edit;
use crate::{Cause, Edition, Error};

/// A crate in one file: a stretch of the bundle, between lines that make it compile by itself.
#[derive(Debug)]
pub struct Unit {
    pub name: String,
    pub before: String,
    pub text: String,
    pub after: String,
    pub edition: Edition,
    pub dependencies: Vec<String>,
}

/// A lint or an error.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub code: String,
    pub message: String,
    pub offset: usize,
    pub is_in_template: bool,
    /// Empty unless rustc is sure of a fix.
    pub fix: Vec<Edit>,
}

pub enum Outcome {
    Lints(Vec<Finding>),
    /// It compiles only under its own, newer edition.
    NeedsItsEdition(Finding),
    /// It does not compile under its own edition either.
    Broken(Finding),
}

impl Finding {
    /// This finding if it lies in `range`, with its fix only if that does too.
    pub fn within(mut self, range: &Range<usize>) -> Option<Self> {
        if !self
            .fix
            .iter()
            .all(|edit| range.contains(&edit.range.start))
        {
            self.fix.clear();
        }
        range.contains(&self.offset).then_some(self)
    }

    pub fn moved_by(mut self, distance: usize) -> Self {
        self.offset += distance;
        for Edit { range, .. } in &mut self.fix {
            *range = range.start + distance..range.end + distance;
        }
        self
    }
}

pub struct Compiler {
    rustc: PathBuf,
    arguments: Vec<OsString>,
    folder: TempDir,
}

impl Compiler {
    pub fn new(rustc: &Path, arguments: &[OsString]) -> Result<Self, Error> {
        Ok(Self {
            rustc: rustc.to_owned(),
            arguments: arguments.to_vec(),
            folder: TempDir::new().map_err(unwritable)?,
        })
    }

    /// The lints about moving `unit` up to edition `newest`, or the first error.
    pub fn compile(
        &self,
        unit: &Unit,
        newest: Edition,
    ) -> Result<Result<Vec<Finding>, Finding>, Error> {
        let file = format!("{}.rs", unit.name);
        fs_err::write(
            self.folder.path().join(&file),
            [&unit.before, &unit.text, "\n", &unit.after].concat(),
        )
        .map_err(unwritable)?;
        let mut command = Command::new(&self.rustc);
        command
            .current_dir(&self.folder)
            .arg(&file)
            .args(["--edition", unit.edition.as_str()])
            .args(&self.arguments);
        command.args([
            "--crate-type=lib",
            "--emit=metadata",
            "--error-format=json",
            "--cap-lints=allow",
            "-L.",
        ]);
        command.arg("-Cdebug-assertions=off");
        command.args(
            unit.dependencies
                .iter()
                .map(|name| format!("--extern={name}=lib{name}.rmeta")),
        );
        let crossed = Edition::ALL
            .into_iter()
            .filter(|&edition| unit.edition < edition && edition <= newest);
        command.args(crossed.map(|edition| format!("--force-warn=rust-{edition}-compatibility")));
        let output = Tool::Rustc.output(&mut command)?;
        let said = String::from_utf8_lossy(&output.stderr);
        let mut diagnostics = said
            .lines()
            .filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
        if output.status.success() {
            return Ok(Ok(diagnostics
                .filter_map(|lint| unit.finding(&lint))
                .collect()));
        }
        let error = diagnostics.find(|diagnostic| diagnostic.level == DiagnosticLevel::Error);
        let error = error.ok_or_else(|| Tool::Rustc.failed(&output.stderr, self.folder.path()))?;
        let unplaced = Finding {
            code: String::new(),
            message: error.message.clone(),
            offset: 0,
            is_in_template: false,
            fix: Vec::new(),
        };
        Ok(Err(unit.finding(&error).unwrap_or(unplaced)))
    }
}

impl Unit {
    fn finding(&self, diagnostic: &Diagnostic) -> Option<Finding> {
        let primary = diagnostic.spans.iter().find(|span| span.is_primary)?;
        let mut spans = std::iter::successors(Some(primary), |span| {
            span.expansion.as_ref().map(|call| &call.span)
        });
        Some(Finding {
            code: diagnostic
                .code
                .as_ref()
                .map(|code| code.code.clone())
                .unwrap_or_default(),
            message: diagnostic.message.clone(),
            offset: spans.find_map(|span| self.range(span))?.start,
            is_in_template: self.range(primary).is_some()
                && primary
                    .expansion
                    .as_ref()
                    .is_some_and(|call| call.macro_decl_name.ends_with('!')),
            fix: diagnostic
                .children
                .iter()
                .find_map(|help| self.fix(help))
                .unwrap_or_default(),
        })
    }

    fn fix(&self, help: &Diagnostic) -> Option<Vec<Edit>> {
        let edit = |span: &DiagnosticSpan| {
            let is_sure = span.suggestion_applicability == Some(Applicability::MachineApplicable);
            Some(Edit {
                range: self.range(span)?,
                text: span.suggested_replacement.clone().filter(|_| is_sure)?,
            })
        };
        help.spans
            .iter()
            .map(edit)
            .collect::<Option<Vec<_>>>()
            .filter(|edits| !edits.is_empty())
    }

    /// The bytes of `text` that a span covers.
    fn range(&self, span: &DiagnosticSpan) -> Option<Range<usize>> {
        let within = |offset: u32| {
            (offset as usize)
                .checked_sub(self.before.len())
                .filter(|&offset| offset <= self.text.len())
        };
        (span.file_name == format!("{}.rs", self.name))
            .then_some(within(span.byte_start)?..within(span.byte_end)?)
    }
}

fn unwritable(error: std::io::Error) -> Error {
    let message = format!("cannot write a temporary file to check editions: {error}");
    crate::Diagnostic::new(message, "make room in the folder for temporary files")
        .blame(Cause::Environment)
}
