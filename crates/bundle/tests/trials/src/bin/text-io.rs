use text_io::read;

fn main() {
    let n: usize = read!();
    let a: Vec<i64> = (0..n).map(|_| read!()).collect();
    println!("{a:?}");
}
