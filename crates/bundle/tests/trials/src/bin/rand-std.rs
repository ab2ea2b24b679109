use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

fn main() {
    let mut rng = StdRng::seed_from_u64(42);
    let mut a: Vec<u32> = (0..8).map(|_| rng.random_range(0..100)).collect();
    a.shuffle(&mut rng);
    println!("{a:?} {} {}", rng.random::<f64>(), rng.random_bool(0.5));
}
