//! Breadth-first search over positions. No fastest route doubles to K + 2 or beyond, because one
//! step back before doubling saves two after it. So the line ends there, or just past N.
//!
//! Time and memory are O(max(N, K)).

use kit::{search, Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k): (usize, usize) = input.read();
    let routes = search::breadth_first(n.max(k) + 2, [n], |x| [x.wrapping_sub(1), x + 1, 2 * x]);
    out.line(routes.cost(k).expect("walking reaches every position"));
}
