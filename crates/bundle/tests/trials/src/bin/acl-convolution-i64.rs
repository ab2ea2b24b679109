use ac_library::convolution_i64;

fn main() {
    let a: Vec<i64> = (-50..50).map(|i| i * 1_000_003).collect();
    println!("{:?}", convolution_i64(&a, &a));
}
