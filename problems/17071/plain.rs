//! Breadth-first search over (parity of the second, position), one level a second. Stepping away
//! and back takes two seconds, so whoever has been somewhere at an even second can be there at
//! every later even one, and likewise for odd ones.
//!
//! Each of the million states is visited once at most.

use kit::{Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k) = input.read();
    out.line(first_meeting(n, k, 500_000).map_or(-1, |second| second as i64));
}

/// The first second at which the two can meet on the line `0..=last`.
pub fn first_meeting(n: usize, k: usize, last: usize) -> Option<usize> {
    let mut seen = vec![[false; 2]; last + 1];
    seen[n][0] = true;
    let mut level = vec![n];
    let (mut second, mut target) = (0, k);
    while target <= last {
        if seen[target][second % 2] {
            return Some(second);
        }
        second += 1;
        target += second;
        for from in std::mem::take(&mut level) {
            for to in [from.wrapping_sub(1), from + 1, 2 * from] {
                if to <= last && !seen[to][second % 2] {
                    seen[to][second % 2] = true;
                    level.push(to);
                }
            }
        }
    }
    None
}
