//! The target stands in at most a thousand places, so this asks of each, working backward, whether
//! the seeker can be there at just that second. Spare seconds can be wasted in pairs, by stepping
//! away and back, so a route must be short enough and of the right parity.
//!
//! The fewest steps, parity aside, rule out nearly every place at once, and no table is needed.

use kit::{Input, Output};

use crate::backward::fewest_steps;

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k) = input.read();
    out.line(first_meeting(n, k, 500_000).map_or(-1, |second| second as i64));
}

/// The first second at which the two can meet on the line `0..=last`.
pub fn first_meeting(n: usize, k: usize, last: usize) -> Option<usize> {
    let target = |second: usize| k + second * (second + 1) / 2;
    (0..)
        .take_while(|&second| target(second) <= last)
        .find(|&second| can_arrive(n, target(second), second, last))
}

/// Whether a route of exactly `seconds` moves leads from `n` to `goal`.
fn can_arrive(n: usize, goal: usize, seconds: usize, last: usize) -> bool {
    if fewest_steps::<2>(n, goal) > seconds {
        return false;
    }
    let walk = n.abs_diff(goal);
    if walk <= seconds && walk % 2 == seconds % 2 {
        return true;
    }
    // The last doubling lands within three of the goal: two steps before it do the work of four
    // after it, and leave the parity as it was.
    (goal.saturating_sub(2) / 2..=last.min(goal + 3) / 2).any(|half| {
        let ending = 1 + goal.abs_diff(2 * half);
        ending <= seconds && can_arrive(n, half, seconds - ending, last)
    })
}
