//! Errors and warnings as data. The caller decides how they look.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// Something that the user should know, with the place and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub place: Option<Place>,
    pub remedy: String,
}

/// A stretch of one line in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub path: PathBuf,
    /// Counted from one.
    pub line: usize,
    /// Counted from one, in characters.
    pub column: usize,
    /// The whole line, without its ending.
    pub text: String,
    /// The bytes of `text` to underline.
    pub highlight: Range<usize>,
}

/// Why there is no bundle.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{diagnostic}")]
pub struct Error {
    pub cause: Cause,
    pub diagnostic: Box<Diagnostic>,
}

/// Who is at fault for an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The source would not compile under cargo either.
    Source,
    /// The source may be fine, but one file cannot carry it.
    Refused,
    /// A file, cargo or rustc was missing or failed.
    Environment,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}\nhelp: {}", self.message, self.remedy)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}
