use ac_library::{Additive, Segtree};

fn main() {
    let mut tree = Segtree::<Additive<u64>>::from(vec![3, 1, 4, 1, 5]);
    tree.set(1, 9);
    println!("{} {}", tree.prod(1..4), tree.max_right(0, |&sum| sum < 17));
}
