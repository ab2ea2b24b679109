use kit::random::Random;

use super::{bisect, interactor};
use crate::oracle::answer;

fn replies(n: u32, secret: u32, guesses: &str) -> Result<String, String> {
    let mut replies = Vec::new();
    interactor::play(n, secret, guesses.as_bytes(), &mut replies).map_err(|e| e.to_string())?;
    Ok(String::from_utf8(replies).unwrap())
}

/// Plays a game with no pipes: the solver is run again for each reply, and a final `correct` stops
/// it after its next guess. The interactor then judges all the guesses, and must give those replies.
fn check_game(n: u32, secret: u32) {
    let mut heard = format!("{n}\n");
    for _ in 0..u32::BITS {
        let transcript = format!("{heard}correct\n");
        let guesses = answer(bisect::solve, &transcript);
        let guess: u32 = guesses.lines().last().unwrap().parse().unwrap();
        if guess == secret {
            return assert_eq!(replies(n, secret, &guesses), Ok(transcript), "{n} {secret}");
        }
        heard += if secret > guess {
            "higher\n"
        } else {
            "lower\n"
        };
    }
    panic!("{secret} was never found in 1..={n}");
}

fn check_games_up_to(last: u32) {
    for n in 1..=last {
        (1..=n).for_each(|secret| check_game(n, secret));
    }
}

#[test]
fn every_small_game() {
    check_games_up_to(40);
}

#[test]
fn the_largest_games() {
    check_game(1_000_000_000, 1);
    check_game(1_000_000_000, 1_000_000_000);
}

#[test]
fn the_interactor_rejects_bad_play() {
    let reason = |guesses| replies(7, 4, guesses).unwrap_err();
    assert_eq!(reason("1\n2\n3\n4\n"), "4 was not found in 3 guesses");
    assert_eq!(reason(""), "4 was not found in 3 guesses");
    assert_eq!(reason("8\n"), r#""8" is not a number in 1..=7"#);
    assert_eq!(reason("four\n"), r#""four" is not a number in 1..=7"#);
}

#[test]
#[ignore = "slow: run `just prove`"]
fn prove_small_games_and_random_ones() {
    check_games_up_to(300);
    let mut random = Random::new(1);
    for _ in 0..10_000 {
        let n = random.int(1..=1_000_000_000);
        check_game(n, random.int(1..=n));
    }
}
