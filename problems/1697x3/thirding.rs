//! Works back from K: it steps to the multiple of 3 on either side and divides, or walks all the
//! way. A lone step to a neighbour needs no branch of its own, since both ways include it.
//!
//! K shrinks to a third at each of at most 11 levels, which makes a few thousand calls at worst.

use kit::{Input, Output};

use crate::backward::fewest_steps;

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k) = input.read();
    out.line(fewest_steps::<3>(n, k));
}
