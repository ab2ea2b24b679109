use rustc_hash::FxHashMap;

fn main() {
    let mut counts = FxHashMap::default();
    for word in "to be or not to be".split(' ') {
        *counts.entry(word).or_insert(0) += 1;
    }
    println!("{counts:?}");
}
