use kit::{Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    let mut sum = 0;
    for _ in 0..n {
        sum += u64::from(input.read::<u32>());
    }
    out.line(sum);
}
