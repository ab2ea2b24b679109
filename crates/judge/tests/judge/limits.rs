use solder_judge::*;

use crate::support::*;

fn run(script: &str) -> Report {
    judge(&rules(), &sh(script), "5\n", Some("5\n")).unwrap()
}

fn run_hurried(script: &str) -> Report {
    let mut rules = rules();
    hurried(&mut rules.limits);
    judge(&rules, &sh(script), "5\n", Some("5\n")).unwrap()
}

#[test]
fn the_output_decides_a_clean_run() {
    assert_eq!(run("cat").verdict, Verdict::Accepted);
    assert_eq!(run("echo 6").verdict, Verdict::WrongAnswer);
    assert_eq!(
        judge(&rules(), &sh("cat"), "5\n", None).unwrap().verdict,
        Verdict::NotCompared
    );
}

#[test]
fn a_right_answer_does_not_excuse_a_crash() {
    let exited = run("cat; echo why >&2; exit 3");
    assert_eq!(
        (exited.verdict, &*exited.run.stderr.text),
        (Verdict::RuntimeError, "why\n")
    );
    let killed = run("cat; kill -SEGV $$");
    assert_eq!(killed.verdict, Verdict::RuntimeError);
    assert!(killed.run.ending.to_string().contains("SIGSEGV"));
}

#[test]
fn spinning_and_sleeping_are_both_stopped() {
    assert_eq!(
        run_hurried("while :; do :; done").run.ending,
        Ending::Exceeded(Limit::CpuTime)
    );
    assert_eq!(
        run_hurried("sleep 600").run.ending,
        Ending::Exceeded(Limit::WallTime)
    );
}

#[test]
fn a_child_counts_against_the_limits() {
    let spinning = run_hurried("(while :; do :; done) & wait");
    assert_eq!(spinning.run.ending, Ending::Exceeded(Limit::CpuTime));
    let growing = run("tail /dev/zero; cat");
    assert_eq!(growing.verdict, Verdict::MemoryLimit);
    assert!((64 * MIB..1024 * MIB).contains(&growing.run.usage.memory));
}

#[test]
fn endless_output_is_stopped() {
    assert_eq!(run("yes").verdict, Verdict::OutputLimit);
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_a_run() {
    let start = "sleep 600 & echo $! >&2; (setsid sleep 600 & echo $! >&2); sleep 0.1";
    for report in [run(start), run_hurried(&format!("{start}; sleep 600"))] {
        let pids: Vec<_> = report.run.stderr.text.lines().collect();
        assert_eq!(pids.len(), 2);
        for pid in pids {
            assert!(
                !std::path::Path::new("/proc").join(pid).exists(),
                "{pid} lives"
            );
        }
    }
}

#[test]
fn a_solver_that_echoes_as_it_reads_does_not_deadlock() {
    let text = "1\n".repeat(1 << 19);
    assert_eq!(
        judge(&rules(), &sh("cat"), &text, Some(&text))
            .unwrap()
            .verdict,
        Verdict::Accepted
    );
}

#[test]
fn our_own_memory_is_not_the_solvers() {
    let held = std::hint::black_box(vec![1u8; 100 << 20]);
    let memory = run("cat").run.usage.memory;
    assert!(
        (1..10 * MIB).contains(&memory),
        "{memory} bytes while we hold {}",
        held.len()
    );
}

#[test]
fn a_solver_gets_a_tidy_input() {
    for saved in ["\u{feff}1 2\r\n", "1 2 \t\n\n", "1 2"] {
        let report = judge(&rules(), &sh("wc -c"), saved, Some("\u{feff}4 \r\n")).unwrap();
        assert_eq!(report.verdict, Verdict::Accepted, "{saved:?}");
    }
}

#[test]
fn a_problem_may_count_trailing_blanks() {
    let report = judge(&rules(), &sh("wc -c"), "a  \r\n", Some("4")).unwrap();
    assert_eq!(report.verdict, Verdict::Accepted);
}

#[test]
fn what_cannot_be_judged_is_an_error() {
    assert!(matches!(
        judge(&rules(), &sh("cat"), b"\xFF\xFE5\0", None),
        Err(Error::Utf16(_))
    ));
    assert!(matches!(
        judge(&rules(), &Program::new("/no/such"), "", None),
        Err(Error::Start { .. })
    ));
}
