//! Errors, warnings and notes on stderr, in rustc's style.

use std::env;
use std::fmt::Display;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use solder_bundle::{Cause, Diagnostic, Place};

use crate::text;

/// An error for exit 2 that says what to do.
pub fn failure(message: impl Into<String>, remedy: impl Into<String>) -> anyhow::Error {
    failure_at(None, message, remedy)
}

/// A [`failure`] that shows a line of a file.
pub fn failure_at(
    place: Option<Place>,
    message: impl Into<String>,
    remedy: impl Into<String>,
) -> anyhow::Error {
    let diagnostic = Diagnostic {
        message: message.into(),
        place,
        remedy: remedy.into(),
    };
    anyhow::Error::new(solder_bundle::Error {
        cause: Cause::Environment,
        diagnostic: Box::new(diagnostic),
    })
}

/// Prints an error. Only `main` and the commands that keep going after one need this.
pub fn error(error: &anyhow::Error) {
    match error.downcast_ref::<solder_bundle::Error>() {
        Some(error) => diagnostic(Level::ERROR, &error.diagnostic),
        None => diagnostic(Level::ERROR, &unplaced(format!("{error:#}"), "")),
    }
}

/// Prints a warning that has no place. The remedy may be empty.
pub fn warning(message: impl Into<String>, remedy: impl Into<String>) {
    diagnostic(Level::WARNING, &unplaced(message, remedy));
}

pub fn note(message: impl Into<String>) {
    diagnostic(Level::NOTE, &unplaced(message, ""));
}

/// Prints a line of progress as cargo does, such as `Created 1697`.
pub fn status(verb: &str, detail: impl Display) {
    const VERB: Style = AnsiColor::Green.on_default().bold();
    let detail = text::safe(&detail.to_string());
    anstream::eprintln!("{VERB}{verb:>10}{VERB:#} {detail}");
}

pub fn diagnostic(level: Level<'_>, diagnostic: &Diagnostic) {
    anstream::eprintln!("{}", render(level, diagnostic));
}

/// The text has colours, so print it through `anstream`.
pub fn render(level: Level<'_>, diagnostic: &Diagnostic) -> String {
    let mut group = Group::with_title(level.secondary_title(prose(&diagnostic.message)));
    if let Some(place) = &diagnostic.place {
        group = group.element(snippet(place));
    }
    if !diagnostic.remedy.is_empty() {
        group = group.element(Level::HELP.message(prose(&diagnostic.remedy)));
    }
    Renderer::styled().render(&[group])
}

/// Safe text, in which a word that is a path below the current folder starts from there.
fn prose(text: &str) -> String {
    text::safe(&match env::current_dir() {
        Ok(here) => text.replace(&format!(" {}{MAIN_SEPARATOR}", here.display()), " "),
        Err(_) => text.to_owned(),
    })
}

fn snippet(place: &Place) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    // Escaping moves the bytes, so the highlight is measured on escaped prefixes.
    let line = text::safe(&place.text);
    let moved = |offset| {
        place
            .text
            .get(..offset)
            .map_or(line.len(), |s| text::safe(s).len())
    };
    let start = moved(place.highlight.start);
    let highlight = start..moved(place.highlight.end).max(start);
    Snippet::source(line)
        .path(shown(&place.path))
        .line_start(place.line)
        .annotation(AnnotationKind::Primary.span(highlight))
}

fn unplaced(message: impl Into<String>, remedy: impl Into<String>) -> Diagnostic {
    Diagnostic {
        message: message.into(),
        place: None,
        remedy: remedy.into(),
    }
}

/// A path for the terminal: [`relative`] and safe.
pub fn shown(path: &Path) -> String {
    text::safe_line(&relative(path).to_string_lossy())
}

/// The path from the current folder, unless that is a long climb.
pub fn relative(path: &Path) -> PathBuf {
    const LONGEST_CLIMB: usize = 3;
    let here = env::current_dir().unwrap_or_default();
    let below_root = here.ancestors().filter(|dir| dir.parent().is_some());
    for (climb, base) in below_root.take(LONGEST_CLIMB + 1).enumerate() {
        if let Ok(rest) = path.strip_prefix(base) {
            let mut relative: PathBuf = std::iter::repeat_n("..", climb).collect();
            relative.extend(rest);
            return if path == here { ".".into() } else { relative };
        }
    }
    path.to_owned()
}
