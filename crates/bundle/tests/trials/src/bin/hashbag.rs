use hashbag::HashBag;

fn main() {
    let mut bag: HashBag<u32> = [1, 2, 2, 3, 2].into_iter().collect();
    bag.remove(&2);
    println!("{} {} {}", bag.len(), bag.set_len(), bag.contains(&2));
}
