//! The A+B workload as a beginner writes it, against which start-up is measured.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = text.split_whitespace().skip(1);
    let sum: u64 = numbers.map(|token| token.parse::<u64>().unwrap()).sum();
    println!("{sum}");
}
