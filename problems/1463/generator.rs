use kit::random::Random;

pub fn main() {
    println!("{}", Random::from_args().sized(1..=1_000_000));
}
