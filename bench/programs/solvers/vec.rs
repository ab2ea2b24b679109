use kit::{Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let values: Vec<u32> = input.vec(input.read());
    out.line(values.iter().step_by(1000).fold(0, |a, b| a ^ b));
}
