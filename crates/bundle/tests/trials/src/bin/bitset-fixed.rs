use bitset_fixed::BitSet;

fn main() {
    let mut sums = BitSet::new(200);
    sums.set(0, true);
    for weight in [3, 50, 70] {
        sums |= &(&sums << weight);
    }
    println!("{} {} {}", sums.count_ones(), sums[123], sums[124]);
}
