use ac_library::FenwickTree;

fn main() {
    let mut tree = FenwickTree::new(8, 0i64);
    for i in 0..8 {
        tree.add(i, (i * i) as i64);
    }
    println!("{} {}", tree.sum(2..5), tree.sum(..));
}
