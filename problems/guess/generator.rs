use kit::random::Random;

pub fn main() {
    let mut random = Random::from_args();
    let n = random.sized(1..=1_000_000_000);
    println!("{n} {}", random.int(1..=n));
}
