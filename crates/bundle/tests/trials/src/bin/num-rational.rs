use num_rational::Ratio;

fn main() {
    let sum: Ratio<i64> = (1..=10).map(|k| Ratio::new(1, k)).sum();
    println!(
        "{sum} {} {}",
        (sum * 3 - Ratio::new(1, 2)).floor(),
        sum < Ratio::from(3)
    );
}
