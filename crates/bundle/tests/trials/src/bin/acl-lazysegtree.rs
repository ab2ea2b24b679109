use ac_library::{LazySegtree, MapMonoid, Max};

struct AddMax;

impl MapMonoid for AddMax {
    type M = Max<i64>;
    type F = i64;
    fn identity_map() -> i64 {
        0
    }
    fn mapping(f: &i64, x: &i64) -> i64 {
        x.saturating_add(*f)
    }
    fn composition(f: &i64, g: &i64) -> i64 {
        f + g
    }
}

fn main() {
    let mut tree = LazySegtree::<AddMax>::from(vec![1, 5, 2, 4, 3]);
    tree.apply_range(2..4, 10);
    println!("{} {}", tree.prod(0..3), tree.prod(..));
}
