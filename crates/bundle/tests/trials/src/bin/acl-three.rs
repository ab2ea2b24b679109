use ac_library::{Dsu, Max, ModInt998244353 as Mint, Segtree};

fn main() {
    let mut dsu = Dsu::new(5);
    let mut largest = Segtree::<Max<usize>>::new(5);
    let mut product = Mint::new(1);
    for (a, b) in [(0, 1), (3, 4), (1, 3)] {
        let leader = dsu.merge(a, b);
        largest.set(leader, dsu.size(leader));
        product *= Mint::new(largest.prod(..)).pow(100) + 1;
    }
    println!("{product}");
}
