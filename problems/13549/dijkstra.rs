//! Dijkstra's search on a binary heap, which is right because no move has a negative cost.
//!
//! No best route passes M = max(N, K + 1), so it takes O(M log M) time and O(M) memory.

use kit::{search, Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k): (usize, usize) = input.read();
    let moves = |x: usize| [(x.wrapping_sub(1), 1), (x + 1, 1), (2 * x, 0)];
    let routes = search::dijkstra(n.max(k) + 2, [n], moves);
    out.line(routes.cost(k).expect("walking reaches every position"));
}
