//! Prints one random input, for `solder stress`.

use kit::random::Random;

pub fn main() {
    let mut random = Random::from_args();
    // `sized` stays small at first, so that the failing input is one that you can read.
    let n = random.sized(1..=200_000);
    println!("{n}");
    for _ in 0..n {
        println!("{}", random.sized(1..=1_000_000_000));
    }
}
