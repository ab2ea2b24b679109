use kit::random::Random;

use super::bfs;
use super::checker::{check, Rejection};
use crate::oracle::{answer, any_magnitude, line_costs};

fn check_routes(n: usize, last: usize, goals: impl IntoIterator<Item = usize>) {
    let costs = line_costs(n, last, 2, 1);
    for k in goals {
        let input = format!("{n} {k}");
        let verdict = check(&input, &answer(bfs::solve, &input), &costs[k].to_string());
        assert_eq!(verdict, Ok(()), "{input}");
    }
}

#[test]
fn every_small_pair() {
    (0..=64).for_each(|n| check_routes(n, 64, 0..=64));
}

#[test]
fn the_checker_accepts_any_fastest_route() {
    for actual in ["4\n5 10 9 18 17\n", "4 \r\n5 4 8 16 17"] {
        let verdict = check("\u{feff}5 17\r\n", actual, "\u{feff}4\r\n5 10 9 18 17");
        assert_eq!(verdict, Ok(()));
    }
}

#[test]
fn the_checker_rejects_all_else() {
    let rejection = |actual, expected| check("5 17", actual, expected).unwrap_err().0;
    let wrong = [
        "4",
        "-1",
        "3 5 10 9 18 17",
        "4 5 10 9 18 19",
        "4 3 4 8 16 17",
        "4 5 10 11 18 17",
        "4 5 9223372036854775807 9 18 17",
        "5 5 10 20 19 18 17",
    ];
    for actual in wrong {
        assert_eq!(rejection(actual, "4"), Rejection::Wrong, "{actual}");
    }
    assert_eq!(rejection("", "4"), Rejection::BadFormat);
    assert_eq!(rejection("four", "4"), Rejection::BadFormat);
    assert_eq!(rejection("4 5 10 9 18 17", "5"), Rejection::Failed);
    assert_eq!(rejection("4 5 10 9 18 17", ""), Rejection::Failed);
}

#[test]
#[ignore = "slow: run `just prove`"]
fn prove_a_short_line_and_random_pairs() {
    (0..=300).for_each(|n| check_routes(n, 300, 0..=300));
    let mut random = Random::new(13913);
    for _ in 0..100 {
        let n = any_magnitude(&mut random, 100_000);
        check_routes(n, 100_000, (0..20).map(|_| random.int(0..=100_000)));
    }
}
