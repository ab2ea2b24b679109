use kit::random::Random;

use super::{plain, tuned};
use crate::oracle::{any_magnitude, check_cases};

/// The answer for each K in `0..=last`. This keeps the exact set of positions at each second, and
/// knows nothing of parity.
fn meetings(n: usize, last: usize) -> Vec<Option<usize>> {
    let mut answers = vec![None; last + 1];
    let mut here: Vec<bool> = (0..=last).map(|x| x == n).collect();
    let (mut second, mut lead) = (0, 0);
    while lead <= last {
        for (answer, &is_met) in answers.iter_mut().zip(&here[lead..]) {
            if is_met {
                answer.get_or_insert(second);
            }
        }
        let was_at = |x: usize| here.get(x) == Some(&true);
        let is_next =
            |x: usize| was_at(x.wrapping_sub(1)) || was_at(x + 1) || (x % 2 == 0 && was_at(x / 2));
        here = (0..=last).map(is_next).collect();
        second += 1;
        lead += second;
    }
    answers
}

fn check_line(last: usize, solver: fn(usize, usize, usize) -> Option<usize>) {
    for n in 0..=last {
        for (k, answer) in meetings(n, last).into_iter().enumerate() {
            assert_eq!(solver(n, k, last), answer, "{n} {k} within 0..={last}");
        }
    }
}

#[test]
fn known_cases() {
    let cases = [
        ("5 17", "2"),
        ("17 5", "4"),
        ("6 6", "0"),
        ("1 500000", "-1"),
        ("250000 499999", "1"),
        ("1 10", "6"),
        ("3 0", "2"),
        ("0 1", "5"),
        ("34 0", "8"),
        ("1 2", "3"),
        ("27297 339652", "425"),
        ("8725 328744", "-1"),
        ("250000 499998", "-1"),
        ("500000 500000", "0"),
    ];
    check_cases(&[tuned::solve, plain::solve], &cases);
}

#[test]
fn every_pair_on_short_lines() {
    for last in (1..=20).chain([99, 100]) {
        check_line(last, plain::first_meeting);
        check_line(last, tuned::first_meeting);
    }
}

#[test]
#[ignore = "slow: run `just prove`"]
fn prove_a_short_line_and_random_pairs() {
    const LAST: usize = 500_000;
    check_line(2000, tuned::first_meeting);
    let mut random = Random::new(17071);
    for _ in 0..30 {
        let n = any_magnitude(&mut random, LAST);
        let answers = meetings(n, LAST);
        for _ in 0..2000 {
            let k = random.int(0..=LAST);
            assert_eq!(tuned::first_meeting(n, k, LAST), answers[k], "{n} {k}");
        }
    }
}
