use ac_library::{convolution, ModInt998244353 as Mint};

fn main() {
    let a: Vec<Mint> = (1..100).map(|i| Mint::new(i * 1_000_003)).collect();
    for c in convolution(&a, &a) {
        println!("{c}");
    }
}
