use num_traits::{pow, One, PrimInt, Zero};

fn bits<T: PrimInt>(x: T) -> u32 {
    x.count_ones()
}

fn main() {
    println!(
        "{} {}",
        bits(255u8),
        pow(3u64, 20) + u64::one() + u64::zero()
    );
}
