//! What the tests hold solvers against. It shares no code with them or with `kit::search`.

use std::collections::VecDeque;

use kit::random::Random;
use kit::{Input, Output};

pub type Solver = fn(&mut Input, &mut Output);

/// What `solver` prints for `input`, less the last line break.
pub fn answer(solver: Solver, input: &str) -> String {
    // `kit::output_of` would start a thread for each of many thousand inputs.
    let text = Output::capture(|out| solver(&mut Input::from(input), out));
    text.trim_end().to_owned()
}

/// Checks that every solver turns each input into its output.
pub fn check_cases(solvers: &[Solver], cases: &[(&str, &str)]) {
    for (index, &solver) in solvers.iter().enumerate() {
        for &(input, output) in cases {
            assert_eq!(answer(solver, input), output, "solver {index} on {input}");
        }
    }
}

/// The least cost of each position in `0..size`. A position is queued again whenever it gets
/// cheaper, so the order of the moves cannot matter.
pub fn costs(start: usize, size: usize, moves: impl Fn(usize) -> [(usize, u32); 3]) -> Vec<u32> {
    let mut costs = vec![u32::MAX; size];
    costs[start] = 0;
    let mut queue = VecDeque::from([start]);
    while let Some(from) = queue.pop_front() {
        for (to, price) in moves(from) {
            if to < size && costs[from] + price < costs[to] {
                costs[to] = costs[from] + price;
                queue.push_back(to);
            }
        }
    }
    costs
}

/// The least cost from `n` to each of `0..=last`, where a step either way costs one and
/// multiplying by `factor` costs `price`. The line runs on well past `last`, so that a solver which
/// needs more room than it allows itself is caught.
pub fn line_costs(n: usize, last: usize, factor: usize, price: u32) -> Vec<u32> {
    let moves = |x: usize| [(x.saturating_sub(1), 1), (x + 1, 1), (x * factor, price)];
    let mut costs = costs(n, last + 200, moves);
    costs.truncate(last + 1);
    costs
}

/// Holds `solver` against [`line_costs`] from each of `starts` to every goal up to `last`.
pub fn check_pairs(
    starts: impl IntoIterator<Item = usize>,
    last: usize,
    factor: usize,
    price: u32,
    solver: impl Fn(usize, usize) -> usize,
) {
    for n in starts {
        for (k, cost) in line_costs(n, last, factor, price).into_iter().enumerate() {
            assert_eq!(solver(n, k), cost as usize, "from {n} to {k}");
        }
    }
}

/// A position in `0..=last`. Each number of digits is about as likely as the next, because a
/// small start is what makes a route long in multiplications.
pub fn any_magnitude(random: &mut Random, last: usize) -> usize {
    random.int(0..=last) >> random.int(0..=last.ilog2())
}
