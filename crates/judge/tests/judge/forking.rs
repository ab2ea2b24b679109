use std::path::Path;

use solder_judge::*;

use crate::support::*;

/// Does what its input says. Its last word is how many times this copy of its statics has run.
const OBEDIENT: &str = r#"use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, hint::black_box, process};

static RUNS: AtomicU32 = AtomicU32::new(1);

fn main() {
    match std::io::read_to_string(std::io::stdin()).unwrap().trim() {
        "panic" => panic!("as told"),
        "abort" => process::abort(),
        "spin" => loop { black_box(0); },
        "grow" => loop { std::mem::forget(black_box(vec![1u8; 1 << 20])) },
        "stray" => print!("{} ", process::Command::new("setsid").args(["sleep", "600"]).spawn().unwrap().id()),
        "thread" => std::thread::spawn(|| print!("threaded ")).join().unwrap(),
        _ => env::args().skip(1).for_each(|word| print!("{word} ")),
    }
    println!("{}", RUNS.fetch_add(1, Ordering::Relaxed));
}"#;

#[test]
fn each_forked_run_is_like_a_fresh_one() {
    let dir = tempfile::tempdir().unwrap();
    let build = Build {
        source: OBEDIENT,
        arguments: &["--edition=2021".into()],
        start: Start::Forked,
    };
    let cache = Cache::new(dir.path().join("cache"), u64::MAX);
    let compiled = Compiler::new("rustc").unwrap().compile(build, &cache);
    let built = compiled.unwrap().built.unwrap();
    let mut rules = rules();
    hurried(&mut rules.limits);
    let mut referee = Referee::start(&warden(), &rules).unwrap();
    let mut run = |order: &str, arguments: &[&str]| {
        std::fs::write(dir.path().join("1.in"), order).unwrap();
        let case = &find_cases(dir.path()).unwrap()[0];
        let program = built.program().args(arguments);
        referee.judge(&program, case).unwrap()
    };

    let too_long_to_send = "x".repeat(4000);
    for words in [&["a", "b c"][..], &["", "d"], &["e"], &[&too_long_to_send]] {
        assert_eq!(run("", words).output.text, words.join(" ") + " 1\n");
    }
    for (order, ending) in [
        ("panic", Ending::Exited(101)),
        ("abort", Ending::Crashed(6)),
        ("spin", Ending::Exceeded(Limit::CpuTime)),
        ("thread", Ending::Exited(0)),
    ] {
        assert_eq!(run(order, &[]).run.ending, ending, "{order}");
    }
    assert!(run("panic", &[]).run.stderr.text.contains("as told"));
    assert_eq!(run("grow", &[]).verdict, Verdict::MemoryLimit);
    let printed = run("stray", &[]).output.text;
    let stray = printed.strip_suffix(" 1\n").unwrap();
    assert!(!Path::new("/proc").join(stray).exists());
    assert!(run("", &[]).run.usage.memory < 8 * MIB);
}
