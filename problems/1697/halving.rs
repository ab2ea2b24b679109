//! Works back from K: an even K is halved, an odd K first steps to either neighbour, and walking
//! all the way is the only other choice. The 17 levels make a few thousand calls at worst.

use kit::{Input, Output};

use crate::backward::fewest_steps;

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k) = input.read();
    out.line(fewest_steps::<2>(n, k));
}
