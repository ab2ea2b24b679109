use std::thread;

use super::{bfs, first_step, halving};
use crate::backward::fewest_steps;
use crate::oracle::{answer, check_cases, check_pairs, Solver};

const SOLVERS: [Solver; 3] = [halving::solve, bfs::solve, first_step::solve];

#[test]
fn known_cases() {
    let cases = [
        ("5 17", "4"),
        ("0 0", "0"),
        ("0 1", "1"),
        ("100000 0", "100000"),
    ];
    check_cases(&SOLVERS, &cases);
}

#[test]
fn every_small_pair() {
    for solver in SOLVERS {
        check_pairs(0..=64, 64, 2, 1, |n, k| {
            answer(solver, &format!("{n} {k}")).parse().unwrap()
        });
    }
}

#[test]
#[ignore = "takes minutes: run `just prove`"]
fn prove_every_pair() {
    const LAST: usize = 100_000;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for core in 0..cores {
            let starts = (core..=LAST).step_by(cores);
            scope.spawn(|| check_pairs(starts, LAST, 2, 1, fewest_steps::<2>));
        }
    });
}
