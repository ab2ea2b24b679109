use super::{bfs, table};
use crate::oracle::{answer, check_cases, costs, Solver};

const SOLVERS: [Solver; 2] = [table::solve, bfs::solve];

/// The answers up to `last`, found by undoing steps from 1.
fn answers(last: usize) -> Vec<u32> {
    costs(1, last + 1, |x| [(x + 1, 1), (2 * x, 1), (3 * x, 1)])
}

#[test]
fn known_cases() {
    check_cases(
        &SOLVERS,
        &[("1", "0"), ("2", "1"), ("10", "3"), ("30", "4")],
    );
}

#[test]
fn every_small_number() {
    for (n, steps) in answers(500).into_iter().enumerate().skip(1) {
        for solver in SOLVERS {
            assert_eq!(answer(solver, &n.to_string()), steps.to_string(), "{n}");
        }
    }
}

/// An entry depends only on those below it, so the largest table holds every smaller one.
#[test]
#[ignore = "slow: run `just prove`"]
fn prove_every_number() {
    const LAST: usize = 1_000_000;
    let (table, answers) = (table::steps_up_to(LAST), answers(LAST));
    for n in 1..=LAST {
        assert_eq!(u32::from(table[n]), answers[n], "{n}");
    }
}
