use ac_library::{crt, floor_sum, inv_mod, pow_mod};

fn main() {
    println!("{} {}", pow_mod(2, 100, 1_000_000_007), inv_mod(3, 11));
    println!("{:?} {}", crt(&[2, 3], &[5, 7]), floor_sum(10, 7, 3, 4));
}
