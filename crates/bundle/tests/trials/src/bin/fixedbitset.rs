use fixedbitset::FixedBitSet;

fn main() {
    let mut a = FixedBitSet::with_capacity(300);
    a.insert_range(100..140);
    let b: FixedBitSet = (0..300).step_by(7).collect();
    a.intersect_with(&b);
    println!("{} {:?}", a.count_ones(..), a.ones().collect::<Vec<_>>());
}
