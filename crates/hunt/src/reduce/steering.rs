//! Leads a generator to an input that is known to fail.
//!
//! No small edit of the choices takes a vertex out of a random tree, but an edit of the text does.
//! That text may not be valid, so it is only a goal. The generator must print it, or one like it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;

use super::choices::{Choice, Generate, Generated};
use super::{Attempt, Tried, tokens};

const MOST_STEPS: u64 = 6000;
/// If so many steps give no shorter input, the generator is probably at its least size.
const PATIENCE: u64 = 500;
/// The chance of taking a step that makes the distance larger by one. It gets out of dead ends.
const DETOUR: f64 = 0.3;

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
    let mut steps = PATIENCE;
    for step in 0.. {
        if tried.is_over() || choices.is_empty() || left == 0 || step == steps {
            break;
        }
        let is_small = |next: &Generated| tokens(&next.input).nth(2 * most_tokens).is_none();
        let Some(next) = generate(&changed(&choices, &mut rng), step).filter(is_small) else {
            continue;
        };
        let is_shorter = tokens(&next.input).count() < most_tokens;
        if is_shorter {
            steps = MOST_STEPS;
        }
        let then_left = distance(&next.input, goal);
        if rng.f64() >= DETOUR.powi(then_left as i32 - left as i32) {
            continue;
        }
        if is_shorter && then_left <= goal_tokens / 2 && tried.fails(&next.input) {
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
    const LARGE: u64 = 200;
    const COUNTS: [usize; 4] = [1, 1, 2, 3];
    let mut values = Vec::from_iter(choices.iter().map(|choice| choice.value));
    for _ in 0..COUNTS[rng.usize(..COUNTS.len())] {
        let at = rng.usize(..values.len());
        // The choice may be a size, and a large input would take long to generate.
        let bound = if rng.bool() {
            SMALL
        } else {
            values[at].saturating_mul(2).max(LARGE)
        };
        values[at] = rng.u64(..=choices[at].most.min(bound));
    }
    values
}

/// Counts the starts of lines that only one text has. The order of the lines does not count, because
/// a generator may sort or shuffle them.
fn distance(text: &[u8], goal: &[u8]) -> usize {
    let mut starts = HashMap::<u64, i64>::new();
    for (text, sign) in [(text, 1), (goal, -1)] {
        for line in text.split(|&byte| byte == b'\n') {
            let mut start = DefaultHasher::new();
            tokens(line).count().hash(&mut start);
            for token in tokens(line) {
                token.hash(&mut start);
                *starts.entry(start.finish()).or_default() += sign;
            }
        }
    }
    starts
        .values()
        .map(|count| count.unsigned_abs() as usize)
        .sum()
}
