//! Works back from K, where parity decides the move: an even K is halved, and an odd K first steps
//! to either neighbour. Walking all the way is the only other choice.
//!
//! K halves at each of at most 17 levels, which makes a few thousand calls at worst.

use kit::{Input, Output};

use crate::backward::fewest_steps;

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k) = input.read();
    out.line(fewest_steps::<2>(n, k));
}
