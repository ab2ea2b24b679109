use num::integer::{gcd, lcm};

fn main() {
    println!("{} {}", gcd(84u64, 36), lcm(-4i64, 6));
}
