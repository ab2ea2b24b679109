use indexmap::IndexMap;

fn main() {
    let mut counts = IndexMap::new();
    for letter in "abracadabra".chars() {
        *counts.entry(letter).or_insert(0) += 1;
    }
    println!("{counts:?} {:?}", counts.get_index_of(&'c'));
}
