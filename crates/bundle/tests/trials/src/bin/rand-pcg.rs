use rand::Rng;
use rand_pcg::Pcg64Mcg;

fn main() {
    let mut rng = Pcg64Mcg::new(42);
    println!("{} {}", rng.random_range(0..1000usize), rng.random::<f64>());
}
