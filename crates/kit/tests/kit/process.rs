//! `kit::run` in a real process, optimised as on a judge.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{mpsc, OnceLock};
use std::{thread, time::Duration};

const SOLVERS: &str = "tests/programs/solvers.rs";

/// Builds kit and the solvers with plain `rustc`.
fn build(name: &str, flags: &[&str]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let rustc = |arguments: &[&str]| {
        let mut command = Command::new("rustc");
        command.arg("--edition=2021").args(flags).args(arguments);
        command.arg("--out-dir").arg(&folder).arg("-L").arg(&folder);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    rustc(&["src/lib.rs", "--crate-type=lib", "--crate-name=kit"]);
    rustc(&[SOLVERS, "--extern=kit"]);
    folder.join("solvers")
}

fn judged() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| build("kit-judged", &["-O"]))
}

fn local() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| build("kit-local", &["--cfg=solder_debug", "--cfg=solder_threads", "-g"]))
}

fn start(command: &mut Command) -> Child {
    for name in ["RUST_BACKTRACE", "SOLDER_DEBUG"] {
        if command.get_envs().all(|(set, _)| set != name) {
            command.env_remove(name);
        }
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit code, stdout and stderr.
fn run(command: &mut Command, input: &str) -> (Option<i32>, String, String) {
    let mut child = start(command);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

/// The lines of its stdout, as they come.
fn lines_of(child: &mut Child) -> mpsc::Receiver<String> {
    let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
    thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap())));
    lines
}

fn success(stdout: &str, stderr: &str) -> (Option<i32>, String, String) {
    (Some(0), stdout.into(), stderr.into())
}

#[test]
fn output_is_flushed_on_return_and_from_a_plain_main() {
    for solver in ["double", "plain main"] {
        assert_eq!(run(Command::new(judged()).arg(solver), "4 0"), success("8\ndone", ""));
    }
}

#[test]
fn the_output_is_sent_before_a_read_waits() {
    let mut child = start(Command::new(judged()).arg("double"));
    let (mut stdin, answers) = (child.stdin.take().unwrap(), lines_of(&mut child));
    for (question, answer) in [("8\n", "16"), ("21\r\n", "42"), ("0\n", "done")] {
        stdin.write_all(question.as_bytes()).unwrap();
        assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_output_is_sent_even_if_the_judge_stops_in_a_token() {
    let mut child = start(Command::new(judged()).arg("prompt"));
    let answers = lines_of(&mut child);
    child.stdin.as_mut().unwrap().write_all(b"5\nguess:").unwrap();
    assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap(), "6");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_read_flushes_and_blames_the_solver_s_line() {
    let source = std::fs::read_to_string(SOLVERS).unwrap();
    let bad_tokens = ["read 12a", "float 1,5", "char ab", "tuple 1 -1", "array 1 256", "index 0"];
    let more = ["vec 1 x", "grid 1 2 x", "byte_grid ab c", "parse yes", "macro 1 1 0"];
    let lists = ["read_array 1 x", "parse_vec true 1", "indices 1 0", "edges 1 0", "weighted_edges 1 1 x"];
    let early_ends = ["one_char", "from_str", "read", "bytes", "chars", "line", "byte_grid", "macro"];
    for input in [&bad_tokens[..], &more, &lists, &early_ends].concat() {
        let words: Vec<_> = input.split(' ').collect();
        let arm = format!("{:?} =>", words[0]);
        let line = 1 + source.lines().position(|line| line.contains(&arm)).unwrap();
        let cause = match words[1..].last() {
            Some(token) => format!("cannot read {token:?} as "),
            None => "the input ended".to_owned(),
        };
        let (code, stdout, stderr) = run(Command::new(judged()).arg("misread"), input);
        assert_eq!((code, stdout.as_str()), (Some(101), "so far"), "{input}");
        assert!(stderr.contains(&format!("solvers.rs:{line}:")), "{input}: {stderr}");
        assert!(stderr.contains(&cause), "{input}: {stderr}");
        assert_eq!(stderr.matches("panicked").count(), 1, "{input}: {stderr}");
    }
}

#[test]
fn recursion_a_million_frames_deep() {
    assert_eq!(run(Command::new(judged()).arg("recurse"), "1000000"), success("1000000\n", ""));
}

#[test]
#[cfg(target_os = "linux")]
fn deep_recursion_under_a_judge_s_limits() {
    // Less address space than the usual stack takes; and a main stack that grows as far as it may.
    for limit in ["-v 400000", "-s $(ulimit -Hs)"] {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("ulimit {limit} && exec \"$0\" recurse")).arg(judged());
        assert_eq!(run(&mut shell, "1000000"), success("1000000\n", ""), "{limit}");
    }
}

#[test]
fn debug_prints_only_under_solder() {
    assert_eq!(run(Command::new(judged()).arg("debug"), "5 7"), success("2 0\n", ""));
    let printed = "a = [5, 7], evaluated.replace(1) = 0\n";
    assert_eq!(run(Command::new(local()).arg("debug"), "5 7"), success("2 1\n", printed));
}

#[test]
fn the_environment_switches_debug_off() {
    let mut command = Command::new(local());
    assert_eq!(run(command.arg("debug").env("SOLDER_DEBUG", "0"), "5 7"), success("2 0\n", ""));
}

#[test]
fn a_backtrace_shows_the_solver_s_frames() {
    let (_, _, stderr) = run(Command::new(local()).arg("misread").env("RUST_BACKTRACE", "1"), "read x");
    assert!(stderr.contains("thread 'main'"), "{stderr}");
    assert_eq!(stderr.matches("stack backtrace:").count(), 1, "{stderr}");
    let mut frames = stderr.lines().skip_while(|line| !line.ends_with("solvers::misread"));
    assert!(frames.nth(1).is_some_and(|place| place.contains("solvers.rs:")), "{stderr}");
}

#[test]
fn a_read_in_debug_fails_and_names_its_line() {
    let (code, _, stderr) = run(Command::new(local()).arg("read in debug"), "5");
    assert_eq!(code, Some(101));
    assert!(stderr.contains("solvers.rs:") && stderr.contains("must not read input"), "{stderr}");
}

#[test]
fn exit_sends_the_output() {
    assert_eq!(run(Command::new(judged()).arg("exit"), ""), (Some(3), "so far".into(), "".into()));
}

#[test]
fn threads_share_both_streams() {
    assert_eq!(run(Command::new(local()).arg("threads"), "1 a a 2"), success("1\na a\na a\n2\n", ""));
}

#[test]
fn a_shared_output_passes_each_value_on_whole() {
    assert!(run(Command::new(local()).arg("share lines"), "") == success(&"123\n".repeat(50_000), ""));
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_stack_of_256_mib_needs_no_thread() {
    for (kib, thread) in [(262_144, "first"), (262_140, "second")] {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("ulimit -s {kib} && exec \"$0\" 'name the thread'")).arg(judged());
        assert_eq!(run(&mut shell, ""), success(thread, ""));
    }
}
