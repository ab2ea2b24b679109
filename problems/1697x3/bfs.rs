//! Breadth-first search over positions. No fastest route triples to K + 3 or beyond, because one
//! step back before tripling saves three after it. So the line ends there, or just past N.
//!
//! Time and memory are O(max(N, K)).

use kit::{search, Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k): (usize, usize) = input.read();
    let routes = search::breadth_first(n.max(k) + 3, [n], |x| [x.wrapping_sub(1), x + 1, 3 * x]);
    out.line(routes.cost(k).expect("walking reaches every position"));
}
