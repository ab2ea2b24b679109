//! Breadth-first search that remembers where each position was first reached from, and follows
//! those links back from K. No fastest route passes max(N, K + 1).
//!
//! Time and memory are O(max(N, K)).

use kit::{search, Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k): (usize, usize) = input.read();
    let routes = search::breadth_first(n.max(k) + 2, [n], |x| [x.wrapping_sub(1), x + 1, 2 * x]);
    let route = routes.route(k).expect("walking reaches every position");
    out.line(route.len() - 1);
    out.join(route, " ");
}
