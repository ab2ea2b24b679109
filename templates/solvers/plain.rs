use kit::{Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    out.line(n);
}
