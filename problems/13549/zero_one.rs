//! 0-1 search: free moves join the front of a deque and paid ones the back, so positions leave it
//! in order of cost. A position is settled when it leaves. Settling it when it is queued would
//! answer 2 for `4 6`, by reaching 6 through 5 before 3 is doubled.
//!
//! No best route passes max(N, K + 1), so time and memory are O(max(N, K)).

use kit::{search, Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let (n, k): (usize, usize) = input.read();
    let moves = |x: usize| [(2 * x, 0), (x + 1, 1), (x.wrapping_sub(1), 1)];
    let routes = search::zero_one(n.max(k) + 2, [n], moves);
    out.line(routes.cost(k).expect("walking reaches every position"));
}
