use itertools::{iproduct, Itertools};

fn main() {
    let a = [3, 1, 4, 1, 5];
    println!("{}", a.iter().sorted().dedup().join(" "));
    println!(
        "{:?}",
        a.iter().tuple_windows().map(|(x, y)| y - x).collect_vec()
    );
    println!("{:?}", a.iter().combinations(2).nth(4));
    println!("{:?}", (0..3).permutations(3).last());
    println!("{}", iproduct!(0..3, 0..4).count());
}
