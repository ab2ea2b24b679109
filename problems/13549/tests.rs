use kit::random::Random;

use super::{dijkstra, zero_one};
use crate::oracle::{answer, any_magnitude, check_cases, check_pairs, line_costs, Solver};

const SOLVERS: [Solver; 2] = [zero_one::solve, dijkstra::solve];

fn least_time(solver: Solver, n: usize, k: usize) -> usize {
    answer(solver, &format!("{n} {k}")).parse().unwrap()
}

#[test]
fn known_cases() {
    let cases = [
        ("5 17", "2"),
        ("0 0", "0"),
        ("2 7", "1"),
        ("0 100000", "6"),
        ("100000 0", "100000"),
    ];
    check_cases(&SOLVERS, &cases);
}

#[test]
fn the_order_of_the_moves_does_not_matter() {
    check_cases(&SOLVERS, &[("4 6", "1"), ("1 2", "0")]);
}

#[test]
fn every_small_pair() {
    for solver in SOLVERS {
        check_pairs(0..=64, 64, 2, 0, |n, k| least_time(solver, n, k));
    }
}

#[test]
#[ignore = "slow: run `just prove`"]
fn prove_a_short_line_and_random_pairs() {
    check_pairs(0..=300, 300, 2, 0, |n, k| least_time(zero_one::solve, n, k));
    let mut random = Random::new(13549);
    for _ in 0..100 {
        let n = any_magnitude(&mut random, 100_000);
        let costs = line_costs(n, 100_000, 2, 0);
        for _ in 0..20 {
            let k = random.int(0..=100_000);
            let time = least_time(zero_one::solve, n, k);
            assert_eq!(time, costs[k] as usize, "from {n} to {k}");
        }
    }
}
