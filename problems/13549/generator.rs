use kit::random::Random;

pub fn main() {
    let mut random = Random::from_args();
    let n = random.sized(0..=100_000);
    let k = random.sized(0..=100_000);
    println!("{n} {k}");
}
