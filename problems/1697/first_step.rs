//! Unless N is K, a fastest route starts with one of three moves and goes on by a fastest route
//! from there. This tries each, and finishes by halving.
//!
//! It costs three times what halving does.

use kit::{Input, Output};

use crate::backward::fewest_steps;

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k): (usize, usize) = input.read();
    if n == k {
        return out.line(0);
    }
    let moves = [n.checked_sub(1), Some(n + 1), Some(2 * n)];
    let rest = moves.into_iter().flatten().map(|x| fewest_steps::<2>(x, k));
    out.line(1 + rest.min().expect("there is always a move"));
}
