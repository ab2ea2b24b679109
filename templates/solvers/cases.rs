use kit::{Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let cases: usize = input.read();
    for _ in 0..cases {
        solve_case(input, out);
    }
}

fn solve_case(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    out.line(n);
}
