use kit::{Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    let mut sum = 0i64;
    for _ in 0..n {
        sum = sum.wrapping_add(input.read());
    }
    out.line(sum);
}
