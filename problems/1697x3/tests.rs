use kit::random::Random;

use super::{bfs, thirding};
use crate::backward::fewest_steps;
use crate::oracle::{answer, any_magnitude, check_cases, check_pairs, Solver};

const SOLVERS: [Solver; 2] = [thirding::solve, bfs::solve];

#[test]
fn known_cases() {
    check_cases(&SOLVERS, &[("1 2", "1"), ("0 4", "3"), ("0 7", "4")]);
}

#[test]
fn every_small_pair() {
    for solver in SOLVERS {
        check_pairs(0..=81, 81, 3, 1, |n, k| {
            answer(solver, &format!("{n} {k}")).parse().unwrap()
        });
    }
}

#[test]
#[ignore = "slow: run `just prove`"]
fn prove_a_short_line_and_random_starts() {
    let thirding = fewest_steps::<3>;
    check_pairs(0..=3000, 3000, 3, 1, thirding);
    let mut random = Random::new(3);
    let starts = (0..200).map(|_| any_magnitude(&mut random, 100_000));
    check_pairs(starts, 100_000, 3, 1, thirding);
}
