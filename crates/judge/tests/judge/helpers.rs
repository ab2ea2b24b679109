use solder_judge::*;

use crate::support::*;

fn checked(protocol: Protocol, checker: &str, solver: &str) -> Result<Report, Error> {
    let mut rules = rules();
    hurried(&mut rules.helper_limits);
    rules.check = Check::Checker(Helper {
        program: sh(checker),
        protocol,
    });
    judge(&rules, &sh(solver), "input\n", Some("answer\n"))
}

fn interact(protocol: Protocol, interactor: &str, solver: &str) -> Result<Report, Error> {
    let mut rules = rules();
    hurried(&mut rules.limits);
    hurried(&mut rules.helper_limits);
    rules.interactor = Some(Helper {
        program: sh(interactor),
        protocol,
    });
    judge(&rules, &sh(solver), "21\n", None)
}

fn rejection(report: Report) -> String {
    assert_eq!(report.verdict, Verdict::WrongAnswer);
    match report.objection {
        Some(Objection::Rejected { message, .. }) => message,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_testlib_checker_gets_input_output_and_answer() {
    let report = checked(Protocol::Testlib, r#"cat "$@" >&2; exit 1"#, "echo output").unwrap();
    assert_eq!(rejection(report), "input\noutput\nanswer\n");
    assert_eq!(
        checked(Protocol::Testlib, "exit 0", "echo x")
            .unwrap()
            .verdict,
        Verdict::Accepted
    );
}

#[test]
fn a_kattis_checker_reads_the_output_and_leaves_feedback() {
    let checker = r#"cat "$1" "$2" - > "$3"judgemessage.txt; exit 43"#;
    let report = checked(Protocol::Kattis, checker, "echo output").unwrap();
    assert_eq!(rejection(report), "input\nanswer\noutput\n");
    assert_eq!(
        checked(Protocol::Kattis, "exit 42", "echo x")
            .unwrap()
            .verdict,
        Verdict::Accepted
    );
}

#[test]
fn with_no_answer_a_checker_may_reject_but_not_accept() {
    let checker = Helper {
        program: sh(r#"grep -q valid "$2" && cmp "$2" "$3""#),
        protocol: Protocol::Testlib,
    };
    let rules = Rules {
        check: Check::Checker(checker),
        ..rules()
    };
    let verdict = |solver| judge(&rules, &sh(solver), "", None).unwrap().verdict;
    assert_eq!(verdict("echo valid"), Verdict::NotCompared);
    assert_eq!(verdict("echo junk"), Verdict::WrongAnswer);
}

#[test]
fn a_broken_checker_is_blamed() {
    for (protocol, checker) in [
        (Protocol::Testlib, "exit 3"),
        (Protocol::Testlib, "exit 101"),
        (Protocol::Testlib, "kill -SEGV $$"),
        (Protocol::Testlib, "sleep 600"),
        (Protocol::Kattis, "exit 0"),
    ] {
        assert_eq!(
            blamed(checked(protocol, checker, "echo answer")).role,
            Role::Checker
        );
    }
}

const ASKS_FOR_DOUBLE: &str =
    r#"cat "$1"; read reply; [ "$reply" = 42 ] || { echo no >&2; exit 1; }"#;

#[test]
fn an_interactor_decides() {
    let right = interact(
        Protocol::Testlib,
        ASKS_FOR_DOUBLE,
        "read n; echo $((2 * n))",
    )
    .unwrap();
    assert_eq!(right.verdict, Verdict::Accepted);
    let turns = [
        (Speaker::Interactor, "21\n".to_owned()),
        (Speaker::Solver, "42\n".to_owned()),
    ];
    assert_eq!(right.transcript.unwrap().turns, turns);
    let kattis = interact(Protocol::Kattis, "read reply; exit $reply", "echo 42").unwrap();
    assert_eq!(kattis.verdict, Verdict::Accepted);
}

#[test]
fn the_side_that_fails_first_gives_the_verdict() {
    let crashed = interact(Protocol::Testlib, ASKS_FOR_DOUBLE, "exit 9").unwrap();
    assert_eq!(crashed.verdict, Verdict::RuntimeError);
    let cut_off = interact(
        Protocol::Testlib,
        ASKS_FOR_DOUBLE,
        "read n; echo 0; read more || exit 9",
    );
    assert_eq!(rejection(cut_off.unwrap()), "no\n");
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_is_blamed_on_whoever_causes_it() {
    let ending = |solver| {
        interact(Protocol::Testlib, ASKS_FOR_DOUBLE, solver)
            .unwrap()
            .run
            .ending
    };
    assert_eq!(ending("read n; read more"), Ending::Deadlocked);
    assert_eq!(ending("sleep 600"), Ending::Exceeded(Limit::WallTime));
    for interactor in ["sleep 600", "while :; do :; done", "kill -ABRT $$"] {
        let failure = blamed(interact(Protocol::Testlib, interactor, "read n || exit 9"));
        assert_eq!(failure.role, Role::Interactor);
    }
}

#[test]
fn a_flood_leaves_a_short_transcript() {
    let report = interact(Protocol::Testlib, "cat > /dev/null", "yes").unwrap();
    assert_eq!(report.verdict, Verdict::OutputLimit);
    assert!(report.transcript.unwrap().omitted > 2 * MIB);
}

#[test]
fn a_checker_reads_what_the_interactor_wrote() {
    let testlib = |script| Helper {
        program: sh(script),
        protocol: Protocol::Testlib,
    };
    let rules = Rules {
        interactor: Some(testlib(r#"cat > "$2""#)),
        check: Check::Checker(testlib(r#"cat "$2" >&2; exit 1"#)),
        ..rules()
    };
    assert_eq!(
        rejection(judge(&rules, &sh("echo 7"), "", None).unwrap()),
        "7\n"
    );
}
