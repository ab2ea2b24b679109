use kit::{Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    let mut sum = 0.0;
    for _ in 0..n {
        sum += input.read::<f64>();
    }
    out.line(sum.to_bits());
}
