//! Errors, warnings and notes on stderr, in rustc's style.

use std::env;
use std::fmt::Display;
use std::io::Write;
use std::path::MAIN_SEPARATOR;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::error::{Blame, Message, SourceLine};
use super::{paths, text};

/// Prints an error. Only `main` and the commands that keep going after an error need this.
pub fn error(error: &anyhow::Error) {
    print(Level::ERROR, &Message::of(error));
}

/// Prints an error that is the solver's fault, so that the caller can give the verdict CE.
pub fn unless_solver_at_fault<T>(result: anyhow::Result<T>) -> anyhow::Result<Option<T>> {
    match result {
        Err(fault) if Blame::of(&fault) == Blame::Solver => {
            error(&fault);
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// Prints a warning that points at no line. The remedy may be empty.
pub fn warning(text: impl Into<String>, remedy: impl Into<String>) {
    print(Level::WARNING, &Message::new(text, remedy));
}

/// Prints an error that the command can go on without.
pub fn as_warning(error: &anyhow::Error) {
    let Message { text, remedy, .. } = Message::of(error);
    warning(text, remedy);
}

pub fn note(text: impl Into<String>) {
    print(Level::NOTE, &Message::new(text, ""));
}

/// Prints a line of progress as cargo does, such as `Created 1697`.
pub fn status(verb: &str, detail: impl Display) {
    const VERB: Style = AnsiColor::Green.on_default().bold();
    let detail = text::safe(&detail.to_string());
    styled(&format!("{VERB}{verb:>10}{VERB:#} {detail}\n"));
}

pub fn print(level: Level<'_>, message: &Message) {
    styled(&(render(level, message) + "\n"));
}

/// Prints text that may have colours. Unlike `eprint!`, it does not panic if stderr cannot be
/// written: the message is lost, and the exit code still tells the result.
pub fn styled(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// The text has colours, so print it with [`styled`].
pub fn render(level: Level<'_>, message: &Message) -> String {
    let mut group = Group::with_title(level.secondary_title(for_terminal(&message.text)));
    if let Some(line) = &message.line {
        group = group.element(snippet(line));
    }
    if !message.remedy.is_empty() {
        group = group.element(Level::HELP.message(for_terminal(&message.remedy)));
    }
    Renderer::styled().render(&[group])
}

/// Escapes the text, and makes each path below the current folder relative.
fn for_terminal(text: &str) -> String {
    text::safe(&match env::current_dir() {
        Ok(here) => text.replace(&format!(" {}{MAIN_SEPARATOR}", here.display()), " "),
        Err(_) => text.to_owned(),
    })
}

fn snippet(source: &SourceLine) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    // Escaping makes the text longer, so the highlight has to move with it.
    let line = text::safe(&source.text);
    let moved = |offset| {
        source
            .text
            .get(..offset)
            .map_or(line.len(), |s| text::safe(s).len())
    };
    let start = moved(source.highlight.start);
    let highlight = start..moved(source.highlight.end).max(start);
    Snippet::source(line)
        .path(paths::shown(&source.path))
        .line_start(source.number)
        .annotation(AnnotationKind::Primary.span(highlight))
}
