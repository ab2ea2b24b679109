//! Breadth-first search from N. Every step costs the same, so the first route to reach 1 is a
//! shortest one.
//!
//! Time and memory are O(N).

use kit::{search, Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    let routes = search::breadth_first(n + 1, [n], |x| {
        let divided = |divisor| (x % divisor == 0).then_some(x / divisor);
        [x.checked_sub(1), divided(2), divided(3)]
            .into_iter()
            .flatten()
    });
    out.line(routes.cost(1).expect("subtracting reaches 1"));
}
