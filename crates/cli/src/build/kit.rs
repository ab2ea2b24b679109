//! What is special about `kit`: the names that the bundler needs, and fixes for common mistakes.

use solder_bundle::StreamLibrary;
use solder_judge::diagnostic::Diagnostic;

use crate::workspace::prelude;

pub static STREAMS: StreamLibrary = StreamLibrary {
    package: "solder-kit",
    files: || {
        let files = ::kit::SOURCE.files();
        files.filter_map(|file| file.contents_utf8()).collect()
    },
    reader: "Input",
    writer: "Output",
    run: "run",
    shared_input: "macros::take_turn",
    prelude: prelude::MACROS,
    print: "buffered_print",
    println: "buffered_println",
    flushed_println: "flushed_println",
    dbg: "local_dbg",
    exit: "exit",
    stdout: "routed::stdout",
    threads_cfg: "solder_threads",
    helper_cfg: "solder_helper",
    one_reader: "read only through kit: `input.read()`, `input.line()` and kit's `input!` share one reader",
    one_writer: "write only through kit: `out` and `println!` share one buffer, and `out` is an `io::Write`",
    update: "run `solder update-kit`",
};

/// Makes `kit::run` tell of unread input. No bundle has that code, so only a source build does.
pub const UNREAD_NOTE_CFG: &str = r#"feature="unread-note""#;

/// The words of one of rustc's errors, and the fix that rustc cannot know.
const FIXES: &[(&[&str], &str)] = &[
    (
        &["named `unwrap` found for unit type"],
        "remove `.unwrap()`: with `out`, `write!`, `writeln!` and `flush` return nothing",
    ),
    (
        &["named `expect` found for unit type"],
        "remove `.expect(..)`: with `out`, `write!`, `writeln!` and `flush` return nothing",
    ),
    (
        &["named `ok` found for unit type"],
        "remove `.ok()`: with `out`, `write!`, `writeln!` and `flush` return nothing",
    ),
    (
        &["`?` operator", "cannot be applied to type `()`"],
        "remove the `?`: with `out`, `write!`, `writeln!` and `flush` return nothing",
    ),
    (
        &["`Fn` closure"],
        "if this is in `debug!`, do it before: the judge skips its arguments, so they must not change anything",
    ),
    (
        &["cannot find", "`fastout`"],
        "remove `#[fastout]`: with kit, `println!` is already buffered",
    ),
    (
        &["kit::fastout`"],
        "remove `#[fastout]`: with kit, `println!` is already buffered",
    ),
    (
        &["kit::derive_readable`"],
        "implement `kit::Readable` for the type, or read it as a tuple",
    ),
];

/// What solvers import. rustc suggests none of it in a crate that has `extern crate kit`.
const IMPORTS: &[&str] = &[
    "ByteGrid",
    "Fixed",
    "Input",
    "Output",
    "Readable",
    "Row",
    "Writable",
    "output_of",
    "marker::Bytes",
    "marker::Chars",
    "marker::Isize1",
    "marker::Usize1",
    "random::Random",
    "search::Routes",
    "search::breadth_first",
    "search::dijkstra",
    "search::zero_one",
];

pub fn fix_for(error: &Diagnostic, bundle: &str) -> Option<String> {
    if !bundle.contains(STREAMS.package) {
        return None;
    }
    let mut text = error.message.clone();
    for span in &error.spans {
        text.extend(span.label.as_deref());
    }
    let fits = |(words, _): &&(&[&str], &str)| words.iter().all(|word| text.contains(word));
    let fix = FIXES.iter().find(fits).map(|&(_, fix)| fix.into());
    fix.or_else(|| missing_import(error, bundle))
}

fn missing_import(error: &Diagnostic, bundle: &str) -> Option<String> {
    let [before, name, after] = Vec::from_iter(error.message.split('`'))[..] else {
        return None;
    };
    let is_missing = after == " in this scope" || before.ends_with("undeclared type ");
    let path = (IMPORTS.iter()).find(|path| path.rsplit("::").next() == Some(name))?;
    let spans = error.children.iter().flat_map(|child| &child.spans);
    let mut suggestions = spans.filter_map(|span| span.suggested_replacement.as_deref());
    let is_suggested = suggestions.any(|code| as_typed(code, bundle).contains("use kit::"));
    (is_missing && !before.contains("macro") && !is_suggested)
        .then(|| format!("kit has this name: `use kit::{path};`"))
}

/// rustc may reach kit through the crate's root, or by the name that only solder's builds have.
pub fn as_typed(suggestion: &str, bundle: &str) -> String {
    if !bundle.contains(STREAMS.package) {
        return suggestion.into();
    }
    let other_paths = ["crate::kit::", "solder_stream_library::"];
    (other_paths.iter()).fold(suggestion.into(), |code, path| code.replace(path, "kit::"))
}

#[cfg(test)]
mod tests {
    use super::IMPORTS;

    #[test]
    fn each_import_is_public_in_kit() {
        for path in IMPORTS {
            let (module, name) = path.split_once("::").unwrap_or(("lib", path));
            let file = ::kit::SOURCE.get_file(format!("{module}.rs")).unwrap();
            let mut lines = file.contents_utf8().unwrap().lines();
            let offers = |line: &str| {
                let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
                line.starts_with("pub ") && words.any(|word| word == name)
            };
            assert!(lines.any(offers), "{path}");
        }
    }
}
