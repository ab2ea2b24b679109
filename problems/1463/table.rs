//! Every step makes the number smaller, so a table filled upward from 1 already holds the answer
//! for wherever a step leads. All three steps must be tried: dividing greedily takes four from 10,
//! where 10, 9, 3, 1 takes three.
//!
//! It takes O(N) time and N bytes.

use kit::{Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let n = input.read();
    out.line(steps_up_to(n)[n]);
}

/// The fewest steps from each number up to `n`. Halving alone needs two for each binary digit at
/// most, so a byte holds them.
pub fn steps_up_to(n: usize) -> Vec<u8> {
    let mut steps = vec![0; n + 1];
    for x in 2..=n {
        let mut best = steps[x - 1];
        for divisor in [2, 3] {
            if x % divisor == 0 {
                best = best.min(steps[x / divisor]);
            }
        }
        steps[x] = best + 1;
    }
    steps
}
