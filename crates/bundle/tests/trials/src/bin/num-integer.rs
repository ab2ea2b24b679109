use num_integer::{binomial, Integer, Roots};

fn main() {
    println!("{} {:?}", 84u64.gcd(&36), (-7i64).div_mod_floor(&2));
    println!("{} {}", 1_000_000_007u64.sqrt(), binomial(30u64, 12));
}
