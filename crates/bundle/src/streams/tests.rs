use crate::options::StreamLibrary;
use crate::testing::Sample;

static NAMES: StreamLibrary = StreamLibrary {
    package: "lib",
    files: Vec::new,
    reader: "Input",
    writer: "Output",
    run: "run",
    shared_input: "shared",
    prelude: &["input"],
    print: "later",
    println: "later_line",
    flushed_println: "flushed_line",
    dbg: "quiet",
    exit: "leave",
    stdout: "inner::flushed",
    threads_cfg: "threads",
    helper_cfg: "helper",
    one_reader: "one reader",
    one_writer: "one writer",
    update: "update",
};

const OLD_LIBRARY: &str = "pub struct Input; pub struct Output;
impl Input { pub fn stdin() -> Self { std::io::stdin(); Input } }
impl Output { pub fn stdout() -> Self { std::io::stdout(); Output } }
pub fn run(solve: fn(&mut Input, &mut Output)) { #[cfg(threads)] shares_threads(); }
fn shares_threads() {}";

const STAND_INS: &str = "pub fn leave() {} pub fn shared() {} pub mod inner { pub fn flushed() {} }
#[macro_export] macro_rules! later { ($($all:tt)*) => {} }
#[macro_export] macro_rules! later_line { ($($all:tt)*) => {} }
#[macro_export] macro_rules! flushed_line { ($($all:tt)*) => {} }
#[macro_export] macro_rules! quiet { ($($all:tt)*) => {} }
#[macro_export] macro_rules! input { ($($all:tt)*) => { $crate::shared() } }";

/// The stand-ins that the bundle has, or else the remedy and the line of the refusal.
fn outcome_of(program: &str, library: &str) -> String {
    let mut sample = Sample::new(program, library);
    sample.options.stream_library = Some(&NAMES);
    match sample.bundle() {
        Ok(bundle) => {
            let stand_ins = ["later as", "later_line as", "flushed_line as", "quiet as"];
            let others = ["lib::leave", "inner::flushed", "shares_threads"];
            let found = stand_ins
                .iter()
                .chain(&others)
                .filter(|text| bundle.contains(**text));
            Vec::from_iter(found.map(|text| text.trim_end_matches(" as"))).join(" ")
        }
        Err(error) => format!(
            "{} at {}",
            error.diagnostic.remedy,
            error.diagnostic.place.unwrap().line
        ),
    }
}

/// `body` starts on line 2.
fn solver(body: &str) -> String {
    let start =
        "use lib::{Input, Output}; use std::{io::*, process}; fn main() { lib::run(solve) }";
    format!("{start} fn solve(input: &mut Input, out: &mut Output) {{\n{body} }}")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        let outcome = outcome_of(&solver(body), &format!("{OLD_LIBRARY}{STAND_INS}"));
        assert_eq!(outcome, *expected, "{body}");
    }
}

#[test]
fn printing_and_exiting_go_through_the_buffer() {
    check(&[
        ("out.put(1);", ""),
        ("print!(); println!(); dbg!();", "later later_line quiet"),
        ("fn print() {} print!();", "later"),
        ("out.put(1); process::exit(0);", "lib::leave"),
        (
            "use std::process::exit as quit; out.put(1); quit(0);",
            "lib::leave",
        ),
        (
            "macro_rules! quit { () => { ::std::process::exit(0) } } println!(); quit!();",
            "later_line lib::leave",
        ),
        ("out.put(1); let exit = |_| (); exit(0);", ""),
        ("process::exit(0);", ""),
        (
            "out.put(1); println!(); stdout().flush();",
            "later_line inner::flushed",
        ),
        (
            "println!(); Write::flush(&mut stdout());",
            "later_line inner::flushed",
        ),
        (
            "std::thread::spawn(|| println!());",
            "later_line shares_threads",
        ),
        ("out.put(1); std::thread::spawn(|| dbg!());", "quiet"),
        (
            "use std::*;\ndbg!();",
            "remove the call, or move `use std::*` to the top of the file at 3",
        ),
        ("use std::*; std::dbg!();", ""),
    ]);
}

#[test]
fn only_stds_own_functions_count() {
    check(&[
        (
            "out.put(1); impl Tour { fn go() { Self::exit(0) } } Tour::go();",
            "",
        ),
        ("out.put(1); fn go<T: Visit>() { T::exit(0) } go();", ""),
        ("input.read(); fn go<T: Source>() { T::stdin() } go();", ""),
        (
            "out.put(1); use process::exit; struct Maze { exit: u8 } Maze::new();",
            "",
        ),
        ("out.put(1); struct Io { stdout: u8 } Io::new();", ""),
    ]);
    let library = format!("{OLD_LIBRARY}{STAND_INS}");
    for (import, call) in [
        ("", "process::exit"),
        ("use process::*;", "exit"),
        ("use process::exit;", "exit"),
        ("use process::exit as quit;", "quit"),
    ] {
        let program =
            format!("use std::*; {import} fn main() {{ lib::Output::stdout(); {call}(0) }}");
        assert_eq!(outcome_of(&program, &library), "lib::leave", "{import}");
    }
}

#[test]
fn an_explicit_macro_of_std_is_another_writer() {
    let library = format!("{OLD_LIBRARY}{STAND_INS}");
    for call in ["std::println!();", "use std::*; println!();"] {
        assert_eq!(outcome_of(&solver(call), &library), "", "{call}");
        let refusal = outcome_of(&solver(&format!("out.put(1);\n{call}")), &library);
        assert!(refusal.ends_with("such as `use std::*` at 3"), "{refusal}");
    }
}

#[test]
fn threads_share_the_output_if_they_can_reach_it() {
    for (task, expected) in [
        ("lib::leave()", "lib::leave shares_threads"),
        ("Output::stdout()", "shares_threads"),
        ("input!()", "shares_threads"),
        ("1 + 1", ""),
    ] {
        check(&[(
            &format!("out.put(1); std::thread::spawn(|| {task});"),
            expected,
        )]);
    }
}

#[test]
fn a_second_stream_is_refused_only_if_the_first_is_used() {
    check(&[
        ("out.put(1);\nstdout().lock();", "one writer at 3"),
        ("write(out);\nFile::from_raw_fd(1);", "one writer at 3"),
        ("input.read();\nstdin();", "one reader at 3"),
        ("input!();\nFile::open(\"/dev/stdin\");", "one reader at 3"),
        (
            "fn each(o: &mut Output) { o.put(1) } each(out);\nstdout();",
            "one writer at 3",
        ),
        (
            "fn each(_o: &mut Output) {} each(out); stdout(); println!();",
            "",
        ),
        (
            "let mut out = BufWriter::new(stdout()); out.flush(); println!();",
            "",
        ),
        (
            "let mut input = String::new(); stdin().read_line(&mut input); println!();",
            "",
        ),
        (
            "inner::solve(out);\nstdout(); } mod inner { pub fn solve(to: impl Write) {}",
            "one writer at 3",
        ),
        ("use other::{input, marker}; stdin();", ""),
        ("out.put(1); stdin(); println!();", "flushed_line"),
        (
            "input.read(); stdin().is_terminal(); } fn unused() { stdin();",
            "",
        ),
    ]);
}

#[test]
fn outside_a_solver_println_is_never_late() {
    let library = format!("{OLD_LIBRARY}{STAND_INS}");
    for (body, expected) in [
        ("println!()", ""),
        ("lib::Input::stdin(); println!()", ""),
        ("lib::Output::stdout(); println!()", "flushed_line"),
        (
            "lib::run(|_, out| { out.put(1); stdout() })",
            "one writer at 1",
        ),
        ("lib::run(|input, _| { input.read(); stdout() })", ""),
    ] {
        let program = format!("use std::io::stdout; fn main() {{ {body} }}");
        assert_eq!(outcome_of(&program, &library), expected, "{body}");
    }
}

#[test]
fn an_older_library_takes_only_what_it_gets_right() {
    for (body, expected) in [
        ("println!(); dbg!(); process::exit(0);", ""),
        ("out.put(1);\nprintln!();", "update at 3"),
        ("out.put(1);\nprocess::exit(0);", "update at 3"),
        ("out.put(1); process::exit(1);", ""),
        ("if true { out.put(1); out.flush(); process::exit(0); }", ""),
        ("out.flush(); if true { process::exit(0); } out.put(1);", ""),
        ("out.flush(); out.put(1);\nprocess::exit(0);", "update at 3"),
        (
            "out.flush(); loop {\nif true { process::exit(0); } out.put(1); }",
            "update at 3",
        ),
        ("if true { out.flush(); }\nprocess::exit(0);", "update at 3"),
    ] {
        assert_eq!(outcome_of(&solver(body), OLD_LIBRARY), expected, "{body}");
    }
}
