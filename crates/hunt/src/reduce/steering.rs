//! Leads a generator to an input that is known to fail.
//!
//! No small edit of the choices takes a vertex out of a random tree, but an edit of the text does.
//! That text may not be valid, so it is only a goal. The generator must print it, or one like it.

use std::collections::HashMap;

use fastrand::Rng;

use super::choices::{Choice, Generate, Generated};
use super::{Attempt, Tried, tokens};

const MOST_STEPS: u64 = 6000;
/// The chance of taking a step that makes the distance larger by one. It gets out of dead ends.
const DETOUR: f64 = 0.3;

/// For the first tokens of each line and the length of that line: how many lines have them.
type LineStarts<'t> = HashMap<(Vec<&'t [u8]>, usize), i64>;

/// A failing input of the generator with fewer tokens than `from`, found on the way to `goal`.
pub fn steer(
    from: &Generated,
    goal: &[u8],
    generate: Generate,
    attempt: &mut dyn Attempt,
) -> Option<Generated> {
    let (most_tokens, goal_tokens) = (tokens(&from.input).count(), tokens(goal).count());
    if goal_tokens >= most_tokens {
        return None;
    }
    let (mut rng, mut tried) = (Rng::with_seed(0), Tried::new(attempt));
    let (mut choices, mut left) = (from.choices.clone(), distance(&from.input, goal));
    for seed in 0..MOST_STEPS {
        if tried.is_over() || choices.is_empty() || left == 0 {
            break;
        }
        let Some(next) = generate(&changed(&choices, &mut rng), seed) else {
            continue;
        };
        let then_left = distance(&next.input, goal);
        if rng.f64() >= DETOUR.powi(then_left as i32 - left as i32) {
            continue;
        }
        let is_promising =
            then_left <= goal_tokens / 2 && tokens(&next.input).count() < most_tokens;
        if is_promising && tried.fails(&next.input) {
            return Some(next);
        }
        (choices, left) = (next.choices, then_left);
    }
    None
}

/// The values of the choices, with one to three of them drawn again.
fn changed(choices: &[Choice], rng: &mut Rng) -> Vec<u64> {
    /// A reduced input seldom has larger values.
    const SMALL: u64 = 9;
    let mut values = Vec::from_iter(choices.iter().map(|choice| choice.value));
    for _ in 0..rng.usize(0..=3).max(1) {
        let at = rng.usize(..values.len());
        let bound = if rng.bool() { SMALL } else { u64::MAX };
        values[at] = rng.u64(..=choices[at].most.min(bound));
    }
    values
}

/// The order of the lines does not count, because a generator may sort or shuffle them.
fn distance(text: &[u8], goal: &[u8]) -> usize {
    let mut starts = LineStarts::new();
    for (text, sign) in [(text, 1), (goal, -1)] {
        for line in text.split(|&byte| byte == b'\n') {
            let line = Vec::from_iter(tokens(line));
            for len in 1..=line.len() {
                *starts
                    .entry((line[..len].to_vec(), line.len()))
                    .or_default() += sign;
            }
        }
    }
    starts
        .values()
        .map(|count| count.unsigned_abs() as usize)
        .sum()
}
